// What every command that runs suites does with the results: print them, write the reports and the
// ledger, and choose the exit status.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "harness/run/campaign.hpp"

namespace harness {

// Writes to stdout at once. Throws Error if that fails.
void say(std::string_view text);

// Creates the file's folder, and throws Error unless the file could be written.
void require_writable(const Path& file);

// Throws Error unless the checkpoint and each report can be written, and would replace no input.
void prepare_reports(const Project& project);

class Results {
 public:
  // Fails now, and not after an hour's run, if a report could not be written.
  Results(const Project& project, uint64_t seed);
  // Starts from a report that has no suites yet.
  Results(const Project& project, Report opening);

  void add(SuiteRun run);
  void note(std::string text) { report_.notes.push_back(std::move(text)); }
  // `once_saved` is called when the reports and the ledger of a whole run have been written.
  int finish(const std::function<void()>& once_saved = {});

 private:
  // Applies --save, --accept and --update. Returns whether no finding still fails the run.
  bool write_ledger();

  const Options& options_;
  Path ledger_folder_;
  bool ledger_is_named_;
  Report report_;
  std::vector<std::vector<EntryResult>> entries_;
};

}  // namespace harness
