// The adapter for a grep-like command line, with an optional indexing step.
#pragma once

#include "oracles/adapters/adapter.hpp"

namespace harness {

// Runs the program with its `version` arguments.
Build ask_version(const Engine& engine);

// The engine must outlive the adapter.
std::unique_ptr<Adapter> open_command(const Engine& engine, const Workspace& workspace);

}  // namespace harness
