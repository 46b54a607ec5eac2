// The adapter for a long-lived process that speaks the probe protocol. A batch is sent all at once.
// If the probe dies or hangs, the first unanswered request is blamed, and the rest are resent.
#pragma once

#include "oracles/adapters/adapter.hpp"

namespace harness {

// The engine must outlive the adapter.
std::unique_ptr<Adapter> open_probe(const Engine& engine, Command command);

}  // namespace harness
