// A stand-in for coverage when the engine is not instrumented: which constructs and flags have
// occurred together, and with what outcome.
#pragma once

#include <cstdint>
#include <span>

#include "oracles/adapters/adapter.hpp"

namespace harness {

// Sets a counter for each such pair in the query, or one for the error message if it failed.
void record_behaviour(const Query& query, const Reply& reply, std::span<uint8_t> counters);

}  // namespace harness
