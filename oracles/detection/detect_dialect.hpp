// Finding out an engine's dialect by asking it. Every spelling and set that a described dialect
// has is a candidate, and those that pass their tests are kept.
#pragma once

#include "oracles/detection/engine_tester.hpp"

namespace harness {

// What an engine answered, bugs and all.
struct DetectedDialect {
  Dialect dialect;        // the one that fits the answers; it extends `minimal`
  Strings refused_flags;  // flags that keep the adapter from starting if they are listed
  struct Stance {
    std::string topic;
    std::string stance;
    bool shown = false;
    std::string evidence;  // the question and the answer
  };
  std::vector<Stance> stances;                              // every stance that could be tested
  std::map<std::string, std::map<char32_t, bool>> members;  // by set: whether each sample is in it
  // For each property, the spellings that do not take it. \p{sc=%s} takes Greek, but not Any.
  std::map<std::string, std::vector<Spelling>> unfit_spellings;

  // How many of the set's samples the engine and `candidate` disagree on.
  [[nodiscard]] size_t misfits(const std::string& set, const Node& candidate) const;
  // `dialect`, cut down so that every property works in every spelling, as the generator expects.
  // In a conflict it prefers the spellings of `base`, then the properties, then other spellings.
  [[nodiscard]] Dialect consistent_with(const Dialect& base) const;
};

// Only the part of the description that says how to run the engine is used.
DetectedDialect detect_dialect(const Catalog& catalog, const Engine& engine,
                               const Workspace& workspace);

// A flag's effect on its test. kAlways means that the engine acts as if it were always on.
enum class FlagEffect : uint8_t { kNone, kSwitches, kAlways };
FlagEffect effect_of(EngineTester& tester, const CapabilityTests::Row& test);
bool takes_offset(EngineTester& tester);

}  // namespace harness
