// Corners of syntax on which dialects part ways. They are features like any other, but only rules
// speak of them: each is there so that a rule need be no wider than its reason.
#pragma once

#include <span>
#include <string_view>

#include "model/pattern/pattern.hpp"

namespace harness {

struct Quirk {
  std::string_view name;
  bool (*holds)(const Node& node, const Node& root);
};

std::span<const Quirk> quirks();
// The quirk must be one that a node shows without the rest of its pattern.
bool has_quirk(const Node& node, std::string_view quirk);

// PCRE and Perl take `[.a.]`, `[:a:]` and `[=a=]` for a POSIX name that has lost its outer
// brackets.
bool reads_as_posix_name(const Node& set);

// Without the blanks and comments that extended mode skips, and which a tree holds as characters.
Node without_blanks(Node pattern);

}  // namespace harness
