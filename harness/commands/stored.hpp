// Picking findings out of a saved report.
#pragma once

#include "harness/reports/report.hpp"

namespace harness {

// Reads the report named on the command line, keeping only the selected findings and suites.
Report read_selected(const Options& options);

}  // namespace harness
