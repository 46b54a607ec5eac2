// One suite, from its sources and ledger entries to its part of the report.
#pragma once

#include <vector>

#include "harness/ledger/ledger.hpp"
#include "harness/reports/report.hpp"
#include "harness/run/checkpoint.hpp"
#include "harness/suite.hpp"

namespace harness {

struct SuiteRun {
  SuiteReport report;
  std::vector<EntryResult> entries;
};

SuiteRun run_suite(Project& project, const Suite& suite, std::vector<Entry> entries, uint64_t seed,
                   Checkpoint* checkpoint = nullptr);

// The ledger's entries that belong to the suite.
std::vector<Entry> entries_for(const std::vector<Entry>& ledger, const Suite& suite);

}  // namespace harness
