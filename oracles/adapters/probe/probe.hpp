// The adapter for a long-lived process that speaks the probe protocol. A whole batch is sent ahead;
// if the probe dies or hangs, the first request left unanswered is blamed and the rest are sent
// again.
#pragma once

#include "oracles/adapters/adapter.hpp"

namespace harness {

// The engine must outlive the adapter.
std::unique_ptr<Adapter> open_probe(const Engine& engine, Command command);

}  // namespace harness
