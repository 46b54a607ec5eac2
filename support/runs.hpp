// A long text as runs of a short one, for storing and showing it compactly.
#pragma once

#include "support/text.hpp"

namespace harness {

struct Run {
  std::string text;
  size_t times = 1;
};

// The runs, joined, give back the bytes. A text with no long run is one run of itself.
std::vector<Run> runs_of(std::string_view bytes);

}  // namespace harness
