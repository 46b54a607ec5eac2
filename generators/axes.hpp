// The fixed sources of a regex suite. The pattern axes ask many patterns about a few subjects; the
// character axis asks a few patterns about one character of every kind.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

// Named lists of pattern text. The patterns are products of these, never listed one by one.
using AxisLists = std::map<std::string, Strings>;

// The bundled lists with a dialect's own entries added. Throws Error for a name that is not a list.
AxisLists axis_lists(const AxisLists& additions = {});
Strings axis_patterns(const AxisLists& lists);
// Throws Error if a list has lost one of its ends, or a product is not whole.
void check_axis_shape(const AxisLists& lists);

// Each pattern under no flag and under each main flag, as far as both dialects admit it.
std::vector<Case> axis_cases(const DialectPair& dialects, const AxisLists& lists);

struct CharacterCases {
  std::vector<Case> cases;
  size_t held_back = 0;  // newer than one side's Unicode
};
CharacterCases character_cases(const DialectPair& dialects);

}  // namespace harness
