// What ignoring case does to characters, sets and classes.
#include <utf8proc.h>

#include "model/pattern/class_algebra.hpp"
#include "oracles/spec/characters.hpp"
#include "oracles/spec/result.hpp"

namespace harness::spec {

using enum Construct;

std::u32string fully_folded(const Unicode& unicode, char32_t character) {
  std::u32string folded(unicode.expansion(character));
  if (folded.empty()) folded += character;
  for (char32_t& part : folded) {
    if (const auto group = unicode.fold_group(part); !group.empty()) part = group.front();
  }
  return folded;
}

std::u32string Characters::folded(char32_t character) const {
  require_settled(character, true);
  return fully_folded(*language_.unicode, character);
}

// ECMA-262's Canonicalize without `u`: the upper case, unless that is several characters, or is
// ASCII when the character is not.
static char32_t single_upper_case(const Unicode& unicode, char32_t character) {
  const auto upper =
      static_cast<char32_t>(utf8proc_toupper(static_cast<utf8proc_int32_t>(character)));
  const bool kept = !unicode.expansion(character).empty() || (character >= 0x80 && upper < 0x80);
  return kept ? character : upper;
}

// The characters that may fold with this one, itself included.
std::u32string Characters::cases_of(char32_t character) const {
  std::u32string cases{character};
  const bool latin = stances_.high_bytes == "latin-1";
  const char32_t last = stances_.folding == "ascii" ? 0x7f
                        : setting_.wide             ? kFirstStray
                        : setting_.ucp || latin     ? 0xff
                                                    : 0x7f;
  if (character > last) return cases;
  const bool by_upper = stances_.folding == "to-upper";
  require_settled(character, true);
  if (by_upper) require_settled(character);
  const Unicode& unicode = *language_.unicode;
  for (const char32_t other : unicode.fold_group(character)) {
    if (by_upper && single_upper_case(unicode, other) != single_upper_case(unicode, character))
      continue;
    if (other != character && other <= last) cases += other;
  }
  constexpr std::u32string_view kTurkish = U"iIıİ";
  if ((stances_.dotless_i.empty() && stances_.posix_classes != "locale") || !setting_.wide ||
      !has(kTurkish, character))
    return cases;
  cases += character < 0x80 ? U"ıİ" : kTurkish;
  return cases;
}

// For a character of the pattern and one of the subject that `cases_of` joins. Only some ways of
// folding join `ς` with `σ`.
bool Characters::settle_fold(char32_t one, char32_t other) const {
  const Unicode& unicode = *language_.unicode;
  if (one == other || std::max(one, other) < 0x80) return true;
  const bool by_locale = stances_.folding == "upper-case" || stances_.folding == "either-case" ||
                         stances_.posix_classes == "locale";
  const bool unclear = !has(unicode.fold_group(one), other) ||
                       (by_locale && (unicode.folds_oddly(one) || unicode.folds_oddly(other))) ||
                       (!setting_.wide && stances_.high_bytes == "latin-1");
  return !unclear ||
         doubts_.either("the manual does not say whether these characters fold together", nullptr,
                        uint64_t{one} << 32U | other);
}

bool Characters::equal(char32_t wanted, char32_t character, bool ignore_case) const {
  if (!ignore_case || wanted == character) return wanted == character;
  if (wanted < 0x80 && character < 0x80) {
    return tolower(static_cast<int>(wanted)) == tolower(static_cast<int>(character));
  }
  const bool forwards = has(cases_of(wanted), character);
  const bool backwards = has(cases_of(character), wanted);
  return (forwards || backwards) && settle_fold(wanted, character);
}

bool Characters::is_word(char32_t character, bool ignore_case) const {
  if (stances_.word_marks == "after-a-base" && category(character) == "Mn")
    return doubts_.either("the manual does not say whether a mark is part of a word", nullptr,
                          character);
  if (in_declared("boundary", character)) return true;
  return ignore_case && !stances_.folded_sets.empty() &&
         std::ranges::any_of(cases_of(character),
                             [&](char32_t other) { return in_declared("boundary", other); }) &&
         doubts_.either("the manual does not say how ignoring case widens this set", nullptr,
                        character);
}

Characters::Widening Characters::widening(const Node& set, bool in_class) const {
  const Construct kind = positive(set.construct);
  if (set.is(Shape::kCharacter) || kind == kRange) return Widening::kBeforeNegating;
  // Such a dialect folds a class as a whole, and its manual does not say how.
  if (in_class && !stances_.folded_posix.empty()) return Widening::kUnclear;
  if (kind == kCategory || kind == kProperty) {
    const std::string_view stance = stances_.folded_categories;
    if (stance == "yes") return Widening::kBeforeNegating;
    if (stance == "after-negating") return Widening::kAfterNegating;
    if (stance == "in-classes") return Widening::kUnclear;
    return stance == "cased-letters" ? Widening::kCasedLetters : Widening::kNone;
  }
  if (!stances_.folded_sets.empty()) return Widening::kBeforeNegating;
  if (kind != kPosix) return Widening::kNone;
  if (!setting_.ucp) return Widening::kUnclear;
  return stances_.folded_ucp_posix.empty() && stances_.folded_categories.empty()
             ? Widening::kNone
             : Widening::kUnclear;
}

bool Characters::in_member(const Node& set, char32_t character, bool ignore_case,
                           bool in_class) const {
  const Construct kind = positive(set.construct);
  const bool negated = kind != set.construct;
  const bool plain = in_plain(set, character);
  if (!ignore_case) return plain != negated;
  const Widening how = widening(set, in_class);
  if (how == Widening::kNone) return plain != negated;
  const std::u32string cases = cases_of(character);
  const auto some_case_is = [&](bool inside) {
    return plain == inside || std::ranges::any_of(cases, [&](char32_t other) {
             return in_plain(set, other) == inside && settle_fold(other, character);
           });
  };
  const bool cased = has(std::array{"Lu", "Ll", "Lt", "upper", "lower"}, set.text);
  switch (how) {
    case Widening::kNone:
    case Widening::kBeforeNegating: return some_case_is(true) != negated;
    case Widening::kAfterNegating: return some_case_is(!negated);
    case Widening::kCasedLetters:
      if (cased && in_property("L&", character)) return !negated;
      // Some engines widen it to all that Unicode calls cased, such as `ª`.
      if (!cased ||
          !(in_posix_by_property("upper", character) || in_posix_by_property("lower", character)))
        return plain != negated;
      break;
    case Widening::kUnclear: {
      // Every way of widening keeps the members, and gives a class of one case the other case.
      const bool negated_first = negated && !stances_.folded_posix.empty();
      const bool gains = cased && !plain && (kind == kPosix || in_class) &&
                         std::ranges::any_of(cases, [&](char32_t other) {
                           return (other < 0x80) == (character < 0x80) && in_plain(set, other) &&
                                  settle_fold(other, character);
                         });
      if ((plain || gains) && !negated_first) return !negated;
      // A class of one case may also gain letters that have no other case.
      const bool may_gain =
          cased && !plain && (kind != kPosix || in_posix("alpha", character)) &&
          (!stances_.folded_case_classes.empty() || in_property("L&", character) ||
           in_posix_by_property("upper", character) || in_posix_by_property("lower", character));
      if (!some_case_is(!plain) && !may_gain) return plain != negated;
      break;
    }
  }
  return doubts_.either("the manual does not say how ignoring case widens this set", &set,
                        character);
}

bool Characters::matches(const Term& term, char32_t character) const {
  const bool ignore_case = term.modes.ignore_case;
  if (term.is(kLiteral)) return equal(term.value, character, ignore_case);
  if (!term.is(Shape::kClass)) return in_member(*term.node, character, ignore_case, false);
  const Node& set = *term.node;
  const auto in_class = [&](char32_t which, bool folding) {
    return class_holds(set,
                       [&](const Node& member) { return in_member(member, which, folding, true); });
  };
  const bool inside = in_class(character, ignore_case);
  if (!ignore_case || stances_.folded_operands == "first" || !has_class_algebra(set)) return inside;
  // `[a&&A]` holds both letters if each operand is folded, and neither if only the result is.
  const bool negated = set.is(kNotClass);
  const bool in_result = std::ranges::any_of(cases_of(character), [&](char32_t other) {
    return in_class(other, false) != negated && settle_fold(other, character);
  });
  return inside == (in_result != negated)
             ? inside
             : doubts_.either(
                   "the manual does not say whether a class's parts are folded, or the whole", &set,
                   character);
}

}  // namespace harness::spec
