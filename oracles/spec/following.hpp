// The state of a walk that follows references into their groups. With n references, five levels
// are n^5 paths, so the walk has a budget.
#pragma once

#include <vector>

#include "oracles/spec/result.hpp"

namespace harness::spec {

template <typename Group>
struct Following {
  std::vector<Group> open{};  // the groups that are being followed, so that a recursion ends
  int steps_left = 4000;

  void step() {
    if (--steps_left < 0) abstain("the pattern's references take too long to follow");
  }
};

}  // namespace harness::spec
