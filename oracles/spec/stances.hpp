// The stances that the specification can carry out. An empty one is the default. For each of them,
// docs/specification.md gives its meaning and the passage that it rests on.
#pragma once

#include <string>
#include <string_view>

#include "model/dialect/dialect.hpp"

namespace harness::spec {

// Each field holds the dialect's stance on the topic of that name, if it is a known one.
struct Stances {
  explicit Stances(const Dialect& dialect);

  std::string_view absent_groups, accept_in_lookaround, brackets, byte_literals, byte_spaces,
      call_captures, captures, characters, circumflex, class_operands, counted_suffix, counts,
      dollar, dot, dotless_i, duplicate_names, empty_loops, endless_recursion, extended_blanks,
      extended_syntax, flag_scope, folded_case_classes, folded_categories, folded_operands,
      folded_posix, folded_ranges, folded_sets, folded_ucp_posix, folding, forward_names,
      forward_references, group_names, high_bytes, invalid_text, iteration, keep_in_lookaround,
      last_line_end, line_breaks, lines, locale, lookbehind, lookbehind_contents, lookbehind_order,
      lookbehind_own_groups, lookbehind_references, loop_captures, named_groups, open_count,
      posix_classes, possessive_iterations, preference, ranges, reopened_groups, repeated_anchors,
      repeated_lookarounds, scripts, start_optimisation, unset_references, word_marks;
  // Of operations.
  std::string_view count, ignore_files, missing_groups, numbers_beside_names, partial, region_end,
      replace_iteration, split, split_circumflex, split_empty, split_groups, split_limit,
      text_before;

  // The topics on which the dialect takes any other stance.
  Strings unknown;
};

bool knows_stance(std::string_view topic, std::string_view stance);
// Whether the specification knows what a flag of a query does.
bool knows_flag(std::string_view flag);

}  // namespace harness::spec
