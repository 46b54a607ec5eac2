// The adapter that calls a plugin in this process. It is the fast path, and survives nothing: a
// supervisor watches the heartbeat, and has the cases run again through plugin-host if the process
// dies.
#pragma once

#include "oracles/adapters/adapter.hpp"

namespace harness {

std::unique_ptr<Adapter> open_plugin(const Engine& engine, const Strings& command,
                                     Heartbeat& heartbeat);

}  // namespace harness
