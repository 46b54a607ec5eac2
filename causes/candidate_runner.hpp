// Runs the cases that triage tries, and remembers their outcomes, since small candidates recur from
// one shrink to the next.
#pragma once

#include <string>
#include <unordered_map>

#include "model/comparison.hpp"
#include "shrinkers/shrinker.hpp"

namespace harness {

class CandidateRunner {
 public:
  CandidateRunner(const DialectPair& dialects, RunCases run)
      : dialects_(dialects), run_(std::move(run)) {}

  // Runs the case whether or not its outcome is remembered.
  const Comparison& run_now(const Case& question, Patience patience = Patience::kShort) {
    return run_({&question, 1}, patience).front();
  }

  // After Ctrl-C nothing differs, so a shrinker keeps its best so far. With `spare_reference`, a
  // difference in which the engine is right may go unseen.
  std::vector<Differences> run(std::span<const Case> candidates, bool spare_reference = false);
  // The same, with the differences that only a rule excuses.
  std::vector<Differences> run_ignoring_rules(std::span<const Case> candidates,
                                              bool spare_reference = false);
  // Runs the case with a longer deadline, and returns its first difference.
  std::optional<Difference> difference_within(Patience patience, const Case& single);
  // The first crash since the last call that did not come again when its case was run again.
  std::optional<RawDifference> take_flaky_crash();

 private:
  void note_crash(const Case& candidate, Differences& differences);
  const DialectPair& dialects_;
  RunCases run_;
  std::unordered_map<std::string, Differences> outcomes_;
  size_t remembered_bytes_ = 0;
  std::unordered_map<std::string, Difference> long_hangs_;
  std::optional<RawDifference> flaky_crash_;
  bool crash_repeated_ = false;
};

}  // namespace harness
