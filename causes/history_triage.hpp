// Takes a difference at the end of a history to its form. Each candidate starts an engine, so the
// outcomes are remembered from one difference to the next.
#pragma once

#include <map>

#include "causes/finding.hpp"
#include "model/comparison.hpp"
#include "shrinkers/shrinker.hpp"

namespace harness {

// Whether two histories go wrong in one way, and after the same chief event.
bool are_stale_alike(const Evidence& first, const Evidence& second);

class HistoryTriage {
 public:
  HistoryTriage(const DialectPair& dialects, RunCases run, std::function<bool()> out_of_time)
      : dialects_(dialects), run_(std::move(run)), out_of_time_(std::move(out_of_time)) {}

  // The difference on its file alone, if a fresh index shows it too.
  std::optional<RawDifference> without_steps(const Case& history, const Difference& seen);
  Form examine(const DifferingCase& found);

 private:
  const Differences& outcome_of(const Case& history);
  bool repeats(const DifferingCase& found);

  const DialectPair& dialects_;
  RunCases run_;
  std::function<bool()> out_of_time_;
  std::map<std::string, Differences> outcomes_;
  std::map<std::string, bool> repeated_;
};

}  // namespace harness
