#include "harness/reports/merge.hpp"

#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"

namespace harness {

int merge_command(const Options& options) {
  std::vector<NamedReport> shards;
  for (const std::string& file : options.shard_reports) shards.push_back({file, read_report(file)});
  Report whole = merge(std::move(shards));
  std::vector<SuiteReport> suites = std::exchange(whole.suites, {});
  const Project project(options);
  say(fmt::format("seed {}\n", whole.seed));
  Results results(project, std::move(whole));
  for (SuiteReport& suite : suites) results.add({std::move(suite), {}});
  return results.finish();
}

}  // namespace harness
