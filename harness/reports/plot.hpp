// Causes found against cases run. A line that is still climbing says that a longer run would pay.
#pragma once

#include <string>

#include "harness/reports/report.hpp"

namespace harness {

// An SVG element; empty if the suite generated no cases.
std::string discovery_plot(const SuiteReport& suite);

}  // namespace harness
