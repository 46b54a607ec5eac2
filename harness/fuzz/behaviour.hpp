// Coverage for an engine that we cannot see into: which constructs and flags have met, and with
// what outcome.
#pragma once

#include <cstdint>
#include <span>

#include "oracles/adapters/adapter.hpp"

namespace harness {

// Sets one counter for each thing that the case shows of the engine.
void record_behaviour(const Query& query, const Reply& reply, std::span<uint8_t> counters);

}  // namespace harness
