// Runs the cases that triage tries, and remembers their outcomes, since small candidates recur from
// one shrink to the next.
#pragma once

#include <string>
#include <unordered_map>

#include "oracles/pair.hpp"
#include "shrinkers/shrinker.hpp"

namespace harness {

class Trials {
 public:
  explicit Trials(Pair& pair) : pair_(pair) {}

  // After Ctrl-C nothing differs, so a shrinker keeps its best so far.
  std::vector<Differences> run(std::span<const Case> candidates);
  std::optional<Difference> difference_on(const Case& single, Kind kind);
  // The first difference on the case when it is given longer.
  std::optional<Difference> difference_within(Patience patience, const Case& single);
  // The first crash since the last call that did not come again when its case was run again.
  std::optional<Sighting> take_flaky_crash();

 private:
  void note_crash(const Case& candidate, Differences& differences);
  Pair& pair_;
  std::unordered_map<std::string, Differences> outcomes_;
  size_t remembered_bytes_ = 0;
  std::unordered_map<std::string, Difference> long_hangs_;
  std::optional<Sighting> flaky_crash_;
  bool crash_repeated_ = false;
};

}  // namespace harness
