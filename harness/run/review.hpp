// The last look at new findings, each in fresh processes: does it repeat, and what do others say?
#pragma once

#include <vector>

#include "harness/finding.hpp"
#include "harness/suite.hpp"

namespace harness {

// Forms whose difference does not repeat become flaky, and keep what was seen.
void confirm(const Suite& suite, const Venue& venue, std::vector<Form>& forms);

// Asks every other installed engine that can answer a finding's case which side it takes.
void gather_opinions(Project& project, const Suite& suite, std::vector<Finding>& findings);

}  // namespace harness
