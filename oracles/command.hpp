// The adapter for a grep-like command line, with an optional indexing step.
#pragma once

#include "oracles/adapter.hpp"

namespace harness {

// The engine must outlive the adapter.
std::unique_ptr<Adapter> open_command(const Engine& engine, const Venue& venue);

}  // namespace harness
