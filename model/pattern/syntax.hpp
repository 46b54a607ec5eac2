// How one dialect writes patterns. A spelling is a template with at most one slot, such as
// `(?P<%s>` or `\x{%x}`; the printer fills it and the parser reads it, so both follow one table.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/pattern/pattern.hpp"

namespace harness {

enum class Slot : uint8_t {
  kNone,
  kNumber,        // %d
  kName,          // %s
  kCategory,      // %g   a general category
  kInitial,       // %1g  a one-letter general category
  kFlags,         // %f
  kNote,          // %t   any text up to the closing bracket
  kCharacter,     // %c
  kEscapable,     // %p   punctuation that may be escaped though it need not be
  kEscapeLetter,  // %e   n, t, r or f
  kControl,       // %^
  kHex,           // %x
  kHexAscii,      // %a   two digits, below 80
  kHex2,          // %2x
  kHex4,          // %4x
  kHex8,          // %8x
  kOctal,         // %o
  kOctal3,        // %3o  three digits, below 200
};

struct Spelling {
  std::string prefix;
  Slot slot = Slot::kNone;
  std::string suffix;

  // Gives nothing for an unknown slot. `%%` is a percent sign.
  static std::optional<Spelling> from(std::string_view text);
  bool operator==(const Spelling&) const = default;
};

// A construct that a dialect adds to the vocabulary, such as Ruby's `(?~...)`.
struct OwnConstruct {
  std::string spelling;
  bool group = false;
  bool operator==(const OwnConstruct&) const = default;
};

struct Syntax {
  // A group's spelling is its opening. A repeat's is what follows the count.
  std::array<std::vector<Spelling>, kConstructs.size()> spellings;
  std::map<std::string, OwnConstruct> own;
  std::map<std::string, std::string> inline_flags;  // PCRE's letter to this dialect's
  std::string special;                              // escaped to be literal
  std::string class_special;
  std::string escapable;

  bool operator==(const Syntax&) const = default;
  [[nodiscard]] const std::vector<Spelling>& of(Construct construct) const {
    return spellings[index(construct)];
  }
  [[nodiscard]] bool has(Construct construct) const;

  // Appends the node's own token. False, with nothing appended, if this spelling cannot express it.
  bool write(const Spelling& spelling, const Node& node, bool in_class, std::string& out) const;
  // Whether any of the dialect's spellings can express the node.
  [[nodiscard]] bool can_write(const Node& node, bool in_class) const;
  // Fills `node` from the start of `text`, and gives the length read, or 0.
  size_t read(const Spelling& spelling, std::string_view text, Node& node) const;
};

// What ends an extended class. If its opening ends with a blank, as `(?[ ` does, this starts with
// one.
std::string_view closing_of(const Node& extended_class, const Syntax& syntax);

void print(const Node& root, const Syntax& syntax, std::string& out);
std::string print(const Node& root, const Syntax& syntax);

constexpr size_t kDeepestNesting = 250;
constexpr size_t kLongestPattern = 65536;

// Accepts any bytes within the two limits, and printing the result gives them back.
Node parse(std::string_view pattern, const Syntax& syntax);

}  // namespace harness
