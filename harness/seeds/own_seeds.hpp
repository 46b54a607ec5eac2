// The seed files that a suite names: plain lists of patterns, and an engine's own tests.
#pragma once

#include <vector>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

struct OwnSeeds {
  Strings patterns;         // from plain lists
  std::vector<Case> tests;  // as far as both dialects can express them
  Strings notes;            // how much of each file of tests is used
};

// The files that these names stand for. A folder stands for the files of tests in and below it.
Strings seed_files_in(const Strings& names);

// Patterns are read in the engine's spelling. A test whose operation is not among `operations` asks
// for the first match instead. Throws Error for a file that is malformed or holds no test.
OwnSeeds read_own_seeds(const Strings& names, const DialectPair& dialects,
                        const Operations& operations);

}  // namespace harness
