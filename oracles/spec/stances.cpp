#include "oracles/spec/stances.hpp"

namespace harness::spec {
namespace {

struct Topic {
  std::string_view name;
  std::string_view Stances::* field;
  std::string_view known;  // the stances, with a space between them
};

constexpr std::array kTopics{
    Topic{"absent-groups", &Stances::absent_groups, "stop-before"},
    Topic{"accept-in-lookaround", &Stances::accept_in_lookaround, "ends-the-match"},
    Topic{"brackets", &Stances::brackets, "posix"},
    Topic{"byte-literals", &Stances::byte_literals, "whole"},
    Topic{"byte-spaces", &Stances::byte_spaces, "ascii"},
    Topic{"call-captures", &Stances::call_captures, "kept"},
    Topic{"captures", &Stances::captures, "posix"},
    Topic{"characters", &Stances::characters, "code-units"},
    Topic{"circumflex", &Stances::circumflex, "after-any-newline never-at-the-end"},
    Topic{"class-operands", &Stances::class_operands, "single"},
    Topic{"count", &Stances::count, "matches"},
    Topic{"counted-suffix", &Stances::counted_suffix, "stacks"},
    Topic{"counts", &Stances::counts, "255 1000"},
    Topic{"dollar", &Stances::dollar, "very-end"},
    Topic{"dot", &Stances::dot, "posix"},
    Topic{"dotless-i", &Stances::dotless_i, "folds either-case"},
    Topic{"duplicate-names", &Stances::duplicate_names, "allowed"},
    Topic{"empty-loops", &Stances::empty_loops,
          "automaton ecmascript posix ends-the-loop checks-captures undocumented"},
    Topic{"endless-recursion", &Stances::endless_recursion, "refused"},
    Topic{"extended-blanks", &Stances::extended_blanks, "ascii unicode no-vertical-tab"},
    Topic{"extended-syntax", &Stances::extended_syntax, "everywhere"},
    Topic{"flag-scope", &Stances::flag_scope, "whole-pattern groups-the-rest"},
    Topic{"folded-case-classes", &Stances::folded_case_classes, "alpha"},
    Topic{"folded-categories", &Stances::folded_categories,
          "yes after-negating cased-letters in-classes"},
    Topic{"folded-operands", &Stances::folded_operands, "first undocumented"},
    Topic{"folded-posix", &Stances::folded_posix, "after-negating"},
    Topic{"folded-ranges", &Stances::folded_ranges, "by-their-ends"},
    Topic{"folded-sets", &Stances::folded_sets, "yes"},
    Topic{"folded-ucp-posix", &Stances::folded_ucp_posix, "yes"},
    Topic{"folding", &Stances::folding, "full upper-case either-case ascii to-upper"},
    Topic{"forward-names", &Stances::forward_names, "refused"},
    Topic{"forward-references", &Stances::forward_references, "refused same-branch undocumented"},
    Topic{"group-names", &Stances::group_names, "alphanumeric"},
    Topic{"high-bytes", &Stances::high_bytes, "latin-1"},
    Topic{"ignore-files", &Stances::ignore_files, "from-the-start"},
    Topic{"invalid-text", &Stances::invalid_text, "replaced skipped"},
    Topic{"iteration", &Stances::iteration, "retries skips-adjacent by-code-unit"},
    Topic{"keep-in-lookaround", &Stances::keep_in_lookaround, "allowed"},
    Topic{"last-line-end", &Stances::last_line_end, "any-newlines"},
    Topic{"line-breaks", &Stances::line_breaks, "backtrack"},
    Topic{"lines", &Stances::lines, "sets-cross-them"},
    Topic{"locale", &Stances::locale, "C.UTF-8"},
    Topic{"lookbehind", &Stances::lookbehind,
          "any bounded up-to-255 one-width fixed-branches undocumented"},
    Topic{"lookbehind-contents", &Stances::lookbehind_contents, "plain"},
    Topic{"lookbehind-order", &Stances::lookbehind_order, "backwards"},
    Topic{"lookbehind-own-groups", &Stances::lookbehind_own_groups, "refused"},
    Topic{"lookbehind-references", &Stances::lookbehind_references, "refused"},
    Topic{"loop-captures", &Stances::loop_captures, "reset reset-if-optional"},
    Topic{"missing-groups", &Stances::missing_groups, "empty numbers-empty"},
    Topic{"named-groups", &Stances::named_groups, "stop-plain-captures"},
    Topic{"numbers-beside-names", &Stances::numbers_beside_names, "empty"},
    Topic{"open-count", &Stances::open_count, "yes refused"},
    Topic{"partial", &Stances::partial, "overestimates"},
    Topic{"posix-classes", &Stances::posix_classes, "ascii locale unicode categories-and-digits"},
    Topic{"possessive-iterations", &Stances::possessive_iterations, "undocumented"},
    Topic{"preference", &Stances::preference, "longest"},
    Topic{"ranges", &Stances::ranges, "collation signed-bytes"},
    Topic{"region-end", &Stances::region_end, "seen-past"},
    Topic{"reopened-groups", &Stances::reopened_groups, "unset"},
    Topic{"repeated-anchors", &Stances::repeated_anchors,
          "allowed refused except-counts not-even-grouped"},
    Topic{"repeated-lookarounds", &Stances::repeated_lookarounds, "refused lookahead-only"},
    Topic{"replace-iteration", &Stances::replace_iteration, "skips-adjacent"},
    Topic{"scripts", &Stances::scripts, "with-extensions with-extensions-16"},
    Topic{"split", &Stances::split,
          "not-at-the-start not-at-the-ends not-after-a-separator only-inside"},
    Topic{"split-circumflex", &Stances::split_circumflex, "multiline-if-alone"},
    Topic{"split-empty", &Stances::split_empty, "no-pieces none-if-it-matches undocumented"},
    Topic{"split-groups", &Stances::split_groups, "all set"},
    Topic{"split-limit", &Stances::split_limit, "truncates"},
    Topic{"start-optimisation", &Stances::start_optimisation, "none skips-starts undocumented"},
    Topic{"text-before", &Stances::text_before, "since-the-last-match"},
    Topic{"unset-references", &Stances::unset_references, "empty undocumented"},
    Topic{"word-marks", &Stances::word_marks, "locale after-a-base"},
};

constexpr std::string_view kKnownFlags =
    "ignore-case multiline dotall extended extended-more utf ucp invalid-utf anchored end-anchored "
    "firstline dupnames ungreedy longest dollar-endonly alt-circumflex match-unset-backref "
    "no-auto-capture not-bol not-eol not-empty not-empty-at-start newline-cr newline-crlf "
    "newline-anycrlf newline-any bsr-anycrlf fixed word line invert crlf strip-bom "
    "newline-lf lone-surrogates canonical-equivalence c-locale across-lines max-count "
    "pattern-file no-patterns stdin utf-16 big-endian";

// The stance's first word, if it is a known one. Further words only tell two dialects apart, as in
// "undocumented mine".
std::string_view known_word(const Topic* row, std::string_view stance) {
  if (row == kTopics.end()) return {};
  const auto known = split(row->known, " ");
  const auto found = std::ranges::find(known, stance.substr(0, stance.find(' ')));
  return found == known.end() ? "" : *found;
}

const Topic* row_of(std::string_view topic) {
  return std::ranges::find(kTopics, topic, &Topic::name);
}

}  // namespace

Stances::Stances(const Dialect& dialect) {
  for (const auto& [topic, stance] : dialect.topics) {
    if (const std::string_view word = known_word(row_of(topic), stance); !word.empty()) {
      this->*row_of(topic)->field = word;
    } else if (!stance.empty()) {
      unknown.push_back(topic);
    }
  }
}

bool knows_stance(std::string_view topic, std::string_view stance) {
  return row_of(topic) != kTopics.end() &&
         (stance.empty() || !known_word(row_of(topic), stance).empty());
}

bool knows_flag(std::string_view flag) {
  static const auto kNames = split(kKnownFlags, " ");
  return has(kNames, flag);
}

}  // namespace harness::spec
