// What a dialect refuses, or its manual leaves open, in one part of a pattern. Each check returns
// if the part is allowed, and otherwise refuses or abstains by throwing.
#pragma once

#include "oracles/spec/term.hpp"

namespace harness::spec {

// Whether the node is a comment, or a blank that extended mode skips.
bool is_skipped(const Node& node, const Modes& modes, const Stances& stances);

// For a class too.
void check_set(const Node& set, const Modes& modes, const Setting& setting);
void check_directive(const Node& node, bool in_group, bool in_lookaround, const Stances& stances);
void check_own_group(const Node& group);
// `body` is the repeat's operand as it was read.
void check_operand(const Node& repeat, const Term& body, const Setting& setting);
void check_count(const Node& repeat, const Stances& stances);

}  // namespace harness::spec
