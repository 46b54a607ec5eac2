// Picking findings out of a saved report.
#pragma once

#include "harness/reports/report.hpp"

namespace harness {

// The report named on the command line, cut down to the findings and suites named there, if any
// are.
Report read_selected(const Options& options);

}  // namespace harness
