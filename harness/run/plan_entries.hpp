// What a suite's ledger entries add to its plan: cases to replay, and bugs that are known.
#pragma once

#include "harness/run/task.hpp"

namespace harness {

// Whether `--only` takes in a case with these patterns.
bool is_selected(const Options& options, const Strings& patterns, const std::string& native);

// Gives each entry a cover if it has none, and room for the results of the cases that are replayed.
void plan_entries(Plan& plan, std::vector<EntryResult>& entries);

}  // namespace harness
