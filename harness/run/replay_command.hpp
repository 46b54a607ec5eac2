#pragma once

#include "harness/options.hpp"
#include "harness/reports/report.hpp"

namespace harness {

// The command line that shows a finding again.
std::string replay_command(const Finding& finding, const SuiteReport& report,
                           const Options& options);

}  // namespace harness
