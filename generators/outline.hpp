// The structure of a case, composed from RapidCheck's combinators: its operation, its flags, and
// how many patterns it has, of what style and size. A generator is slow to build and quick to run,
// so build these once and keep them. To give cases a new part, add a field to Outline and its
// generator to `outlines`.
#pragma once

#include <rapidcheck/Gen.h>

#include <vector>

#include "generators/dice.hpp"
#include "model/dialect/dialect_pair.hpp"

namespace harness {

enum class Origin : uint8_t { kGrammar, kSeeds, kCorpus, kHistory };

enum class Style : uint8_t {
  kFree,         // any constructs of the grammar
  kSpelling,     // one token in an unusual spelling
  kBulk,         // tens or hundreds of copies of one part
  kMutant,       // a given pattern, with a few edits
  kTerm,         // a fixed string cut from the corpus
  kGeneralised,  // such a string, with parts of it widened into a regex
};

struct Outline {
  Query query;  // with no patterns yet
  Style style;
  std::vector<uint32_t> sizes;  // the nodes of each pattern, where the grammar makes them
  Dice dice;                    // for filling in the patterns and the texts
};

// RapidCheck's size bounds the number of nodes. The dialects must outlive the generators.
rc::Gen<Outline> outlines(const DialectPair& dialects, const Operations& operations, Style style);
// Outlines in the mix of styles that suits the origin.
rc::Gen<Outline> outlines(const DialectPair& dialects, const Operations& operations, Origin origin);

}  // namespace harness
