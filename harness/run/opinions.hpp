// Second opinions. A difference says that one side is wrong, and the other installed engines hint
// at which.
#pragma once

#include <string>
#include <vector>

#include "harness/reports/report.hpp"
#include "harness/suite.hpp"

namespace harness {

// Asks every other installed engine that can answer a finding's case which side it takes.
void gather_opinions(Project& project, const Suite& suite, std::vector<Finding>& findings);

}  // namespace harness
