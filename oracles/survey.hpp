// Finding out an engine's dialect by asking it. Every spelling and set that a described dialect
// has is a candidate, and those that pass their trials are kept.
#pragma once

#include "oracles/interview.hpp"

namespace harness {

// Of the engine's description, only how to run it is used. The result extends `minimal`.
Dialect survey(const Catalog& catalog, const Engine& engine, const Venue& venue);

// Whether the flag changes the answer to its trial: `always` if it is as if on either way.
enum class FlagEffect : uint8_t { kNone, kSwitches, kAlways };
FlagEffect effect_of(Interview& interview, const TrialSheet::Row& trial);
bool takes_offset(Interview& interview);

}  // namespace harness
