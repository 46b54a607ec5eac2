// Histories: edits to a small tree of plain words, with searches between them. The names are few,
// so that they are used again, and the words are few, so that a stale index shows in most searches.
#pragma once

#include "model/dialect/dialect_pair.hpp"

namespace harness {

constexpr uint64_t kSearchesPerHistory = 8;

// Each search of a history is a case, with all the steps before it. So consecutive numbers extend
// one another, and can be put to one running engine.
Case history_case(const DialectPair& dialects, uint64_t seed, uint64_t number);

}  // namespace harness
