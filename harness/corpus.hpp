// Reading a folder of real files. Nothing in it is ever written or run.
#pragma once

#include <cstdint>
#include <string>

#include "model/case.hpp"

namespace harness {

constexpr uint64_t kLargestCorpusFile = uint64_t{64} << 20U;

// Every regular file in and below `folder`, except under .git. Links are not followed, as no search
// tool follows them by default. Throws Error if there is no text in it.
Corpus load_corpus(const Path& folder);

// A digest of the names and contents, by which a report can tell that its corpus has changed.
uint64_t digest_of(const Corpus& corpus);

}  // namespace harness
