#include "model/pattern/charset.hpp"

#include <array>
#include <cctype>

#include "model/pattern/class_algebra.hpp"
#include "model/unicode.hpp"

namespace harness {
namespace {

bool in_posix_class(std::string_view posix, char32_t character) {
  // The C library's tests, in the order of kPosixClasses. The program never leaves the C locale.
  constexpr std::array<int (*)(int), kPosixClasses.size()> kTests{
      isalpha, isdigit, isupper, islower, isspace, ispunct,
      isalnum, isblank, iscntrl, isgraph, isprint, isxdigit};
  const auto* found = std::ranges::find(kPosixClasses, posix);
  return character < 0x80 && found != kPosixClasses.end() &&
         kTests[static_cast<size_t>(found - kPosixClasses.begin())](static_cast<int>(character)) !=
             0;
}

// Approximates each script by its main block, since utf8proc has no script data.
bool in_script(std::string_view script, char32_t character) {
  if (script == "Greek") return character >= 0x391 && character <= 0x3c9;
  if (script == "Cyrillic") return character >= 0x400 && character <= 0x45f;
  if (script == "Han") return character >= 0x4e00 && character <= 0x9fff;
  if (script == "Hiragana") return character >= 0x3041 && character <= 0x3096;
  return character < 0x250 && category(character)[0] == 'L';
}

bool in_positive(const Node& set, char32_t character) {
  using enum Construct;
  if (set.is(Shape::kCharacter)) return set.value == character;
  switch (positive(set.construct)) {
    case kDigit: return is_digit(character);
    case kWord:
      return character == '_' || (character < 0x80 && isalnum(static_cast<int>(character)) != 0);
    case kSpace: return character == ' ' || (character >= '\t' && character <= '\r');
    case kHspace: return character == '\t' || category(character) == "Zs" || character == 0x180e;
    case kLineBreak:
    case kVspace:
      return holds("\n\v\f\r", character) || character == 0x85 || (character | 1U) == 0x2029;
    case kCategory: return !is_stray(character) && category(character).starts_with(set.text);
    case kProperty: return in_script(set.text, character);
    case kPosix: return in_posix_class(set.text, character);
    case kRange: return set.children[0].value <= character && character <= set.children[1].value;
    case kDot:
    case kNotNewline: return character != '\n';
    default: return set.is(Shape::kSet);
  }
}

}  // namespace

bool contains(const Node& set, char32_t character) {
  return class_holds(set, [&](const Node& member) {
    return in_positive(member, character) == (!is_negated(member.construct));
  });
}

}  // namespace harness
