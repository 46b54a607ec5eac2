// The vocabulary of patterns. A construct is named for what it means in PCRE; a dialect says
// whether it has one and how it spells it. Within a shape they stand in order of plainness, which
// is the order that the shrinker prefers.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>

#include "support/text.hpp"

namespace harness {

enum class Shape : uint8_t {
  kList,       // any number of children
  kRaw,        // `text` is printed as it is
  kCharacter,  // `value` is the character
  kSet,        // matches one character, or a few; a property is named by `text`
  kClass,      // the children are its members
  kMember,     // only in a class: a range of its two children, the POSIX class `text`, or one of
               // the parts in class_algebra.hpp
  kAssertion,
  kDirective,  // consumes nothing, and cannot be repeated
  kReference,  // to the group numbered `value`, or named `text`
  kGroup,      // one child; a capture holds its number in `value`
  kLook,       // one child
  kCondition,  // one child, whose first two branches are the outcomes
  kRepeat,     // one child, from `value` to `limit` times
};

// clang-format off
#define HARNESS_CONSTRUCTS(X)                                   \
  X(kSequence, "sequence", kList)                               \
  X(kLiteral, "literal", kCharacter)                            \
  X(kAlternation, "alternation", kList)                         \
  X(kNamedEscape, "named-escape", kCharacter)                   \
  X(kEscapedLiteral, "escaped-literal", kCharacter)             \
  X(kHexEscape, "hex-escape", kCharacter)                       \
  X(kOctalEscape, "octal-escape", kCharacter)                   \
  X(kControlEscape, "control-escape", kCharacter)               \
  X(kQuoted, "quoted", kCharacter)                              \
  X(kDot, "dot", kSet)                                          \
  X(kDigit, "digit", kSet)                                      \
  X(kWord, "word", kSet)                                        \
  X(kSpace, "space", kSet)                                      \
  X(kNotDigit, "not-digit", kSet)                               \
  X(kNotWord, "not-word", kSet)                                 \
  X(kNotSpace, "not-space", kSet)                               \
  X(kHspace, "hspace", kSet)                                    \
  X(kVspace, "vspace", kSet)                                    \
  X(kNotHspace, "not-hspace", kSet)                             \
  X(kNotVspace, "not-vspace", kSet)                             \
  X(kCategory, "category", kSet)                                \
  X(kNotCategory, "not-category", kSet)                         \
  X(kProperty, "property", kSet)                                \
  X(kNotProperty, "not-property", kSet)                         \
  X(kNotNewline, "not-newline", kSet)                           \
  X(kLineBreak, "line-break", kSet)                             \
  X(kGrapheme, "grapheme", kSet)                                \
  X(kOwnAtom, "own-atom", kSet)                                 \
  X(kClass, "class", kClass)                                    \
  X(kNotClass, "not-class", kClass)                             \
  X(kExtendedClass, "extended-class", kClass)                   \
  X(kRange, "range", kMember)                                   \
  X(kPosix, "posix", kMember)                                   \
  X(kNotPosix, "not-posix", kMember)                            \
  X(kNestedClass, "nested-class", kMember)                      \
  X(kNotNestedClass, "not-nested-class", kMember)               \
  X(kClassString, "class-string", kMember)                      \
  X(kIntersection, "intersection", kMember)                     \
  X(kDifference, "difference", kMember)                         \
  X(kSymmetricDifference, "symmetric-difference", kMember)      \
  X(kSetOr, "set-or", kMember)                                  \
  X(kSetAnd, "set-and", kMember)                                \
  X(kSetMinus, "set-minus", kMember)                            \
  X(kSetXor, "set-xor", kMember)                                \
  X(kSetNot, "set-not", kMember)                                \
  X(kSetGroup, "set-group", kMember)                            \
  X(kStart, "start", kAssertion)                                \
  X(kEnd, "end", kAssertion)                                    \
  X(kBoundary, "boundary", kAssertion)                          \
  X(kNotBoundary, "not-boundary", kAssertion)                   \
  X(kTextStart, "text-start", kAssertion)                       \
  X(kTextEnd, "text-end", kAssertion)                           \
  X(kLastLineEnd, "last-line-end", kAssertion)                  \
  X(kWordStart, "word-start", kAssertion)                       \
  X(kWordEnd, "word-end", kAssertion)                           \
  X(kSearchStart, "search-start", kAssertion)                   \
  X(kFlagSetting, "flag-setting", kDirective)                   \
  X(kComment, "comment", kDirective)                            \
  X(kKeep, "keep", kDirective)                                  \
  X(kFail, "fail", kDirective)                                  \
  X(kAccept, "accept", kDirective)                              \
  X(kVerb, "verb", kDirective)                                  \
  X(kBackreference, "backreference", kReference)                \
  X(kNamedBackreference, "named-backreference", kReference)     \
  X(kCall, "call", kReference)                                  \
  X(kNamedCall, "named-call", kReference)                       \
  X(kRecursion, "recursion", kReference)                        \
  X(kGroup, "group", kGroup)                                    \
  X(kCapture, "capture", kGroup)                                \
  X(kNamedCapture, "named-capture", kGroup)                     \
  X(kAtomic, "atomic", kGroup)                                  \
  X(kFlagGroup, "flag-group", kGroup)                           \
  X(kBranchReset, "branch-reset", kGroup)                       \
  X(kOwnGroup, "own-group", kGroup)                             \
  X(kLookahead, "lookahead", kLook)                             \
  X(kNotLookahead, "not-lookahead", kLook)                      \
  X(kLookbehind, "lookbehind", kLook)                           \
  X(kNotLookbehind, "not-lookbehind", kLook)                    \
  X(kIfGroup, "if-group", kCondition)                           \
  X(kIfName, "if-name", kCondition)                             \
  X(kIfLook, "if-look", kCondition)                             \
  X(kDefine, "define", kCondition)                              \
  X(kRepeat, "repeat", kRepeat)                                 \
  X(kLazyRepeat, "lazy-repeat", kRepeat)                        \
  X(kPossessiveRepeat, "possessive-repeat", kRepeat)            \
  X(kRaw, "raw", kRaw)
// clang-format on

enum class Construct : uint8_t {
#define HARNESS_ENUMERATOR(id, name, shape) id,
  HARNESS_CONSTRUCTS(HARNESS_ENUMERATOR)
#undef HARNESS_ENUMERATOR
};

struct ConstructInfo {
  Construct construct;
  std::string_view name;
  Shape shape;
};

inline constexpr std::array kConstructs{
#define HARNESS_ROW(id, name, shape) ConstructInfo{Construct::id, name, Shape::shape},
    HARNESS_CONSTRUCTS(HARNESS_ROW)
#undef HARNESS_ROW
};

using ConstructSet = std::bitset<kConstructs.size()>;

constexpr size_t index(Construct construct) { return static_cast<size_t>(construct); }
constexpr std::string_view name(Construct construct) { return kConstructs[index(construct)].name; }
constexpr Shape shape(Construct construct) { return kConstructs[index(construct)].shape; }

constexpr std::optional<Construct> construct_named(std::string_view construct_name) {
  for (const ConstructInfo& info : kConstructs) {
    if (info.name == construct_name) return info.construct;
  }
  return std::nullopt;
}

// Whether it may also stand between the brackets of a class.
constexpr bool fits_in_class(Construct construct) {
  return shape(construct) == Shape::kCharacter || shape(construct) == Shape::kMember ||
         (construct >= Construct::kDigit && construct <= Construct::kNotProperty);
}

// The set that a negated one is the complement of; otherwise the construct itself.
constexpr Construct positive(Construct construct) {
  using enum Construct;
  switch (construct) {
    case kNotDigit: return kDigit;
    case kNotWord: return kWord;
    case kNotSpace: return kSpace;
    case kNotHspace: return kHspace;
    case kNotVspace: return kVspace;
    case kNotCategory: return kCategory;
    case kNotProperty: return kProperty;
    case kNotClass: return kClass;
    case kNotPosix: return kPosix;
    case kNotNestedClass: return kNestedClass;
    case kNotBoundary: return kBoundary;
    case kNotLookahead: return kLookahead;
    case kNotLookbehind: return kLookbehind;
    default: return construct;
  }
}

constexpr bool is_negated(Construct construct) { return positive(construct) != construct; }

inline constexpr std::array<std::string_view, 12> kPosixClasses{
    "alpha", "digit", "upper", "lower", "space", "punct",
    "alnum", "blank", "cntrl", "graph", "print", "xdigit"};

inline constexpr std::array<std::string_view, 22> kCategories{
    "L",  "Ll", "Lu", "N",  "P",  "S",  "Z",  "M",  "Lt", "Lm", "Lo",
    "Nd", "Nl", "No", "Mn", "Pc", "Pd", "Sc", "Sm", "So", "Zs", "Cc"};

// Inline flags by their PCRE letters, and the flag that each one sets for a whole pattern.
struct InlineFlag {
  char letter;
  std::string_view flag;
};
inline constexpr std::array<InlineFlag, 7> kInlineFlags{{{'i', "ignore-case"},
                                                         {'m', "multiline"},
                                                         {'s', "dotall"},
                                                         {'x', "extended"},
                                                         {'U', "ungreedy"},
                                                         {'J', "dupnames"},
                                                         {'n', "no-auto-capture"}}};

}  // namespace harness
