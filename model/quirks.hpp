// Corners of syntax on which dialects part ways. They are features like any other, but only rules
// speak of them: each is there so that a rule need be no wider than its reason.
#pragma once

#include <span>
#include <string_view>

#include "model/pattern.hpp"

namespace harness {

struct Quirk {
  std::string_view name;
  bool (*holds)(const Node& node, const Node& root);
};

std::span<const Quirk> quirks();

}  // namespace harness
