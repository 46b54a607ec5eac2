// The ways in which a detected dialect departs from a known one.
#pragma once

#include <string>
#include <vector>

#include "oracles/detection/detect_dialect.hpp"

namespace harness {

// One departure, as the TOML that would declare it in a dialect that extends the known one.
struct Departure {
  enum class Of : uint8_t { kConstruct, kSpelling, kFlag, kProperty, kSet, kTopic };
  Of of;
  std::string key;    // a list such as `without`, or a dotted key such as `topics.dollar`
  std::string value;  // in TOML: an item of that list, or the key's value
  std::string evidence;
};

// Only what a test showed counts: a stance or a property that has no test is taken on trust.
std::vector<Departure> departures_from(const Dialect& known, const DetectedDialect& found,
                                       const CapabilityTests& tests, const Syntax& notation);

// A construct's spellings as a TOML value.
std::string toml_spellings(const std::vector<Spelling>& spellings);

}  // namespace harness
