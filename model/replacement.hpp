// The template of a replace call, as a list of tokens that any dialect can spell in its own way.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "model/pattern/syntax.hpp"

namespace harness {

struct ReplacementToken {
  // In order of plainness.
  enum Type : uint8_t {
    kText,    // the character `value`
    kEscape,  // the same, spelt as an escape
    kWhole,
    kGroup,  // numbered `value`
    kName,   // the group named `text`
    kBefore,
    kAfter,
    kUpper,  // up to kEndCase
    kLower,
    kEndCase,
    kUpperNext,  // one character
    kLowerNext,
    kIfSet,    // what follows if group `value` is set, up to kElse or kEnd
    kDefault,  // group `value`, or if that is unset what follows, up to kEnd
    kElse,
    kEnd,
    kRaw,  // a special character that starts no known token
  };
  static constexpr std::array<std::string_view, kRaw + 1> kNames{
      "text",   "escape",  "whole", "group",    "name",       "before",
      "after",  "upper",   "lower", "end-case", "upper-next", "lower-next",
      "if-set", "default", "else",  "end",      "raw"};

  Type type = kText;
  uint32_t value = 0;
  std::string text{};
  uint8_t spelling = 0;

  [[nodiscard]] bool is_character() const { return type <= kEscape; }
  [[nodiscard]] bool has_number() const {
    return type == kGroup || type == kIfSet || type == kDefault;
  }
  bool operator==(const ReplacementToken&) const = default;
};
using Replacement = std::vector<ReplacementToken>;

struct ReplacementSyntax {
  std::array<std::vector<Spelling>, ReplacementToken::kNames.size()> spellings;
  std::map<std::string, std::string> escapes;  // from a character to its spelling
  std::string special;                         // characters that do not stand for themselves
  bool operator==(const ReplacementSyntax&) const = default;
};

// Nothing if the syntax cannot write one of the tokens.
std::optional<std::string> print(const Replacement& replacement, const ReplacementSyntax& syntax);
// Accepts any bytes, and printing the result gives them back.
Replacement parse(std::string_view text, const ReplacementSyntax& syntax);

// Whether the printed template is well formed, and is sure to be read as these tokens. `$1` before
// `0` is not.
bool is_unambiguous(const Replacement& replacement, const ReplacementSyntax& syntax);

// Whether the pattern has each group that the template refers to.
bool has_its_groups(const Replacement& replacement, const Node& pattern);
// Call this after an edit to the pattern, and before `tidy` renumbers its groups.
void follow_groups(Replacement& replacement, const Node& edited);

}  // namespace harness
