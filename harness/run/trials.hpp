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
  bool still_hangs(const Case& single, Patience patience);

 private:
  Pair& pair_;
  std::unordered_map<std::string, Differences> outcomes_;
  size_t remembered_bytes_ = 0;
  Strings long_hangs_;
};

}  // namespace harness
