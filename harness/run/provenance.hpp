// What a suite's cases and answers depended on, recorded so that a replay, a merge or a resumed run
// can say what is no longer the same.
#pragma once

#include <vector>

#include "harness/reports/report.hpp"
#include "harness/suite.hpp"

namespace harness {

// The suite's report before anything has been run.
SuiteReport opening_report(const Options& options, const Suite& suite,
                           const std::vector<Entry>& entries, uint64_t seed);

// Compares a replay command's --found-with stamp with this run. Returns a note for each side whose
// version changed, and throws Error if the case number no longer gives the same case.
Strings check_found_with(const std::string& stamp, const SuiteReport& now);

// A note for each thing that is not as it was when the report was made.
Strings changes_since(const Report& stored, const SuiteReport& then, Project& project,
                      const Suite& now);

}  // namespace harness
