#include "generators/flag_targets.hpp"

#include <vector>

namespace harness {

std::span<const Construct> constructs_changed_by(std::string_view flag) {
  using enum Construct;
  // A row is for every flag whose name starts with its own.
  static const std::vector<std::pair<std::string_view, std::vector<Construct>>> rows{
      {"ignore-case", {kBackreference, kRange, kNotClass, kPosix, kCategory, kHexEscape}},
      {"multiline", {kStart, kEnd}},
      {"dotall", {kDot}},
      {"ucp", {kWord, kNotWord, kNotDigit, kSpace, kBoundary, kNotBoundary, kPosix, kNotPosix}},
      {"extended", {kClass, kRange, kComment, kQuoted, kEscapedLiteral}},
      {"newline-", {kStart, kEnd, kLastLineEnd, kDot, kNotNewline}},
      {"crlf", {kStart, kEnd, kDot}},
      {"bsr-", {kLineBreak}},
      {"alt-circumflex", {kStart}},
      {"not-bol", {kStart}},
      {"not-eol", {kEnd, kLastLineEnd}},
      {"dollar-endonly", {kEnd}},
      {"not-empty", {kLazyRepeat, kAlternation, kKeep, kAccept}},
      {"ungreedy", {kRepeat, kLazyRepeat, kPossessiveRepeat}},
      {"dupnames", {kNamedBackreference, kNamedBackreference, kIfName, kNamedCall}},
      {"no-auto-capture", {kCapture, kNamedCapture}},
      {"match-unset-backref", {kBackreference, kNamedBackreference}},
      {"invalid-utf", {kDot, kNotClass, kNotWord, kGrapheme, kBoundary, kLookbehind}},
  };
  for (const auto& [start, constructs] : rows) {
    if (flag.starts_with(start)) return constructs;
  }
  return {};
}

}  // namespace harness
