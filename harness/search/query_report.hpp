// The queries on a corpus in a report.
#pragma once

#include "harness/reports/report.hpp"
#include "harness/suite.hpp"

namespace harness {

// Adds a known finding for each query marked `known` that differs, and a note for each that has
// stopped differing and for the lines that no limit let be checked.
void account_for_queries(const Suite& suite, const Shard& shard, SuiteReport& report);

// Sample lines of the queries that differ, and then a table of them all.
std::string queries_markdown(const SuiteReport& suite);

}  // namespace harness
