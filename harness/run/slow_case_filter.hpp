// An engine that hangs or hits a limit on one case in a few hundred spends nearly all its time on
// those. So a --time run skips most cases with a feature that they share, until they take under
// half the time. The report names the feature, and no case is ever ruled out.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "generators/generator.hpp"
#include "support/process.hpp"

namespace harness {

// A case on which a side hung or met a limit, and the time that it took.
struct SlowCase {
  std::vector<Feature> features;
  double seconds = 0;
};

// Maps a feature to N, where only one in N cases with that feature is run.
using Odds = std::map<Feature, uint64_t>;

std::vector<Feature> slow_case_features(const DialectPair& dialects, const Case& question);
uint64_t odds_against(const Odds& odds, const std::vector<Feature>& features);
std::string describe(const Odds& odds);

class SlowCaseFilter {
 public:
  SlowCaseFilter(const DialectPair& dialects, const Generator& generator)
      : dialects_(dialects), generator_(generator) {}

  // `taken` is the total exploring time of the task that met these slow cases.
  void add(std::vector<SlowCase> slow_cases, Seconds taken);
  [[nodiscard]] const Odds& odds() const { return odds_; }

 private:
  void make_rarer();

  const DialectPair& dialects_;
  const Generator& generator_;
  Odds odds_;
  std::vector<std::vector<Feature>> sample_;  // the features of ordinary cases
  uint64_t draws_ = 0;                        // cases generated so far to fill `sample_`
  std::deque<SlowCase> slow_cases_;           // the most recent ones
  // The slow cases and the time since the last decision.
  struct Window {
    size_t slow_cases = 0;
    double stalled = 0;
    double taken = 0;
  } window_;
  double taken_ = 0;  // the time before the window
};

}  // namespace harness
