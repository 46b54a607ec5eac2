// Parts of one run: whether two belong together, and joining shards into the whole.
#pragma once

#include <string>
#include <vector>

#include "harness/reports/report.hpp"

namespace harness {

// How `other`'s run differs from `model`'s, as in "its seed is 8, not 7"; empty if it does not.
std::string mismatch(const Report& model, const Report& other);
std::string mismatch(const SuiteReport& model, const SuiteReport& other);

struct NamedReport {
  std::string file;
  Report report;
};

// What the run would have reported without shards. Throws Error unless it is given each shard of
// one run exactly once.
Report merge(std::vector<NamedReport> shards);

}  // namespace harness
