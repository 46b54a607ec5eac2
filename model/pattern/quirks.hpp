// Corners of syntax on which dialects disagree, such as `\b*`. They are features that only dialect
// rules use, so that a rule can excuse exactly the cases that its reason applies to.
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
// Only for quirks that can be seen in the node alone, without the rest of its pattern.
bool has_quirk(const Node& node, std::string_view quirk);

// PCRE and Perl take `[.a.]`, `[:a:]` and `[=a=]` for a POSIX name that has lost its outer
// brackets. In a dialect that nests classes, any inner one that starts with a colon may be one.
bool reads_as_posix_name(const Node& set);

// Removes the blanks and comments that extended mode skips, which the tree holds as literals.
Node without_blanks(Node pattern);

}  // namespace harness
