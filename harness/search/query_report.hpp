// The queries on a corpus in a report.
#pragma once

#include "harness/reports/report.hpp"
#include "harness/suite.hpp"

namespace harness {

// Adds a known finding for each query marked `known` that differs. Adds notes for those that no
// longer differ, and for matching lines that went unchecked because of the engine's limits.
void account_for_queries(const Suite& suite, const Shard& shard, SuiteReport& report);

// Sample lines of the queries that differ, and then a table of them all.
std::string queries_markdown(const SuiteReport& suite);

}  // namespace harness
