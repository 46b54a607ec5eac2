// The guide behind `harness fuzz`. Each worker runs a libFuzzer of its own over serialised cases,
// and they share what they learn through one corpus folder, which is kept for the next run.
#pragma once

#include <memory>

#include "harness/run/guide.hpp"
#include "harness/suite.hpp"

namespace harness {

// The suite must have a generator, and must outlive the guide.
std::unique_ptr<Guide> make_fuzz_guide(const Suite& suite, const Path& corpus, const Path& scratch,
                                       uint64_t seed);

}  // namespace harness
