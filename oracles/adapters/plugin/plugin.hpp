// The adapter that calls a plugin in this process. It is fast, but a crash or a hang takes the
// worker with it. The supervisor watches the heartbeat, and reruns the cases in plugin-host.
#pragma once

#include "oracles/adapters/adapter.hpp"

namespace harness {

std::unique_ptr<Adapter> open_plugin(const Engine& engine, const Strings& command,
                                     Heartbeat& heartbeat);

}  // namespace harness
