// A long run's findings so far, in a file that is replaced whole. The file is a report, which
// `replay` and `accept` can read, and it also says which cases have been counted. A resumed run
// starts from its counts and passes over those cases, so nothing is lost or counted twice.
#pragma once

#include <functional>
#include <optional>

#include "harness/reports/report.hpp"
#include "support/interrupt.hpp"

namespace harness {

class Checkpoint {
 public:
  // Reads the file that the options name, if it is there. Throws Error if it is from another run.
  explicit Checkpoint(const Options& options);

  // The seed from --seed, or else that of the run being resumed, or else a fresh one.
  [[nodiscard]] uint64_t seed() const { return report_.seed; }
  // Records the builds that will answer this suite's cases. Call it before `earlier` and `save`.
  void set_builds(const std::string& suite, Fingerprints builds) {
    builds_[suite] = std::move(builds);
  }
  // The suite's saved progress, if any. Throws Error if it was run differently or on other builds.
  [[nodiscard]] std::optional<SuiteReport> earlier(const SuiteReport& suite) const;

  // Throws Error if the file has a suite that is not in `names`, whose findings would be lost.
  void require_suites(const Strings& names) const;

  [[nodiscard]] bool due() const { return Clock::now() > next_; }
  // Writes the file. `snapshot` is a callback so that its time counts towards the save interval.
  void save(const std::function<SuiteReport()>& snapshot);
  // Call once the reports are written. A leftover file would make the next run skip every case.
  void remove() const;

 private:
  Path file_;
  Report report_;
  std::map<std::string, Fingerprints> builds_;  // by suite
  Clock::time_point next_ = Clock::now();
};

}  // namespace harness
