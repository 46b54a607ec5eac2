// Text made from a pattern: witnesses that should match it, and near misses, overlaps and repeats
// of those. Random text would almost never reach the end of a pattern.
#pragma once

#include <string>
#include <vector>

#include "generators/alphabet.hpp"

namespace harness {

constexpr size_t kSubjectsPerCase = 8;

// Subjects for a regex engine, or a few small files for a search tool.
std::vector<Text> make_texts(Dice& dice, const DialectPair& dialects, const Query& query,
                             const Alphabet& alphabet);

}  // namespace harness
