// An engine that gives up on one case in a few hundred spends nearly all its time on those. So in a
// run against the clock, a feature that they share is made rarer, until they take under half of it.
// The report says which, and no case is ever ruled out.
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

// For each feature, how rarely a case that has it is run: one time in so many.
using Odds = std::map<Feature, uint64_t>;

std::vector<Feature> slow_case_features(const DialectPair& dialects, const Case& question);
uint64_t odds_against(const Odds& odds, const std::vector<Feature>& features);
std::string describe(const Odds& odds);

class SlowCaseFilter {
 public:
  SlowCaseFilter(const DialectPair& dialects, const Generator& generator)
      : dialects_(dialects), generator_(generator) {}

  // `taken` is all the time that was spent exploring while these were met.
  void add(std::vector<SlowCase> slow_cases, Seconds taken);
  [[nodiscard]] const Odds& odds() const { return odds_; }

 private:
  void make_rarer();

  const DialectPair& dialects_;
  const Generator& generator_;
  Odds odds_;
  std::vector<std::vector<Feature>> sample_;  // the features of ordinary cases
  uint64_t draws_ = 0;                        // made for the sample
  std::deque<SlowCase> slow_cases_;           // the latest
  // The slow cases and the time since the last decision.
  struct Window {
    size_t slow_cases = 0;
    double stalled = 0;
    double taken = 0;
  } window_;
  double taken_ = 0;  // the time before the window
};

}  // namespace harness
