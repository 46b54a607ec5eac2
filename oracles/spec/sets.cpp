// The members of each set, where case matters.
#include <utf8proc.h>

#include "model/pattern/charset.hpp"
#include "model/revisions.hpp"
#include "oracles/spec/characters.hpp"
#include "oracles/spec/result.hpp"

namespace harness::spec {

using enum Construct;

void Characters::require_settled(char32_t character, bool folding) const {
  if (character < 0x80) return;
  if (language_.ascii_tables) abstain("the engine was built without Unicode tables");
  static const Version kCategoriesRelease = parse_version(utf8proc_unicode_version());
  // A tool that does not state its release may be years old.
  static const Version kAssumedRelease{12};
  const Version& release = language_.release.empty() ? kAssumedRelease : language_.release;
  const Version& oldest = folding ? release : std::min(release, kCategoriesRelease);
  if (language_.unicode->newer_than(character, oldest) || revised_after(character, oldest, folding))
    abstain("a character is new or changed since the engine's Unicode, or the specification's");
}

bool Characters::in_declared(const std::string& set, char32_t character) const {
  const Dialect& dialect = language_.dialect;
  const auto& sets =
      setting_.ucp && dialect.ucp_sets.contains(set) ? dialect.ucp_sets : dialect.sets;
  const auto found = sets.find(set);
  if (found == sets.end()) abstain("the dialect does not declare the set `" + set + "`");
  if (character < 0x80) return contains(found->second, character);
  if (!setting_.wide && !setting_.ucp) {
    const bool blank = set == "hspace" || set == "vspace" || set == "line-break";
    if (!blank) return false;
    if (stances_.byte_spaces == "ascii")
      return set == "line-break" && character == 0x85 &&
             doubts_.either("manuals differ on what is in this set");
  }
  const bool word = set == "word" || set == "boundary";
  if (setting_.by_locale && (word || set == "space"))
    return language_.properties->in_locale(word ? "alnum" : "space", character);
  if (any_node(found->second, [](const Node& member) { return member.is(kCategory); }))
    require_settled(character);
  const bool inside = contains(found->second, character);
  // A locale has its own spaces, and its words hold whatever it calls alphabetic.
  if (!inside && stances_.posix_classes == "locale" && (word || set == "space") &&
      in_posix_by_property(word ? "alpha" : "space", character))
    return doubts_.either("the locale decides what is in this set", nullptr, character);
  return inside;
}

bool Characters::in_plain(const Node& set, char32_t character) const {
  if (set.is(Shape::kCharacter) || set.is(kRange)) return contains(set, character);
  switch (positive(set.construct)) {
    case kRaw: return character == '-';  // the reader lets no other through
    case kCategory: require_settled(character); return category(character).starts_with(set.text);
    case kProperty: return in_property(set.text, character);
    case kPosix: return in_posix(set.text, character);
    default: return in_declared(std::string(name(positive(set.construct))), character);
  }
}

bool Characters::in_property(const std::string& name, char32_t character) const {
  if (name == "Any") return true;
  require_settled(character);
  const std::string_view kind = category(character);
  if (name == "L&") return kind == "Lu" || kind == "Ll" || kind == "Lt";
  if (name == "Xan") return in_posix_by_category("alnum", character);
  if (name == "Xsp" || name == "Xwd") {
    const auto set = language_.dialect.ucp_sets.find(name == "Xsp" ? "space" : "word");
    if (set != language_.dialect.ucp_sets.end()) return contains(set->second, character);
  }
  if (name == "Alpha") return in_posix_by_property("alpha", character);
  if (name == "Word") {
    const bool word = in_posix_by_property("alnum", character) || kind[0] == 'M' || kind == "Pc";
    return word || ((kind == "No" || (character | 1U) == 0x200d) &&
                    doubts_.either("manuals differ on what is in this set", nullptr, character));
  }
  const Properties& properties = *language_.properties;
  if (!properties.knows(name)) abstain("a property is not modelled");
  if (properties.holds(name, character)) return true;
  return !stances_.scripts.empty() && properties.holds(name + "-extension", character) &&
         doubts_.either("script extensions change with each release of Unicode", nullptr,
                        character);
}

bool Characters::in_posix(const std::string& name, char32_t character) const {
  if (!has(kPosixClasses, name)) abstain("a POSIX class is not modelled");
  if (character < 0x80) {
    // Unicode's categories leave the symbols out of `punct`, and they apply only to code points.
    const auto declared = language_.dialect.sets.find("posix-" + name);
    return declared != language_.dialect.sets.end() && (setting_.wide || name != "punct")
               ? in_declared(declared->first, character)
               : contains({.construct = kPosix, .text = name}, character);
  }
  const std::string_view stance = stances_.posix_classes;
  const bool by_flag = stance.empty() || stance == "categories-and-digits";
  if (stance == "ascii" || !(by_flag ? setting_.ucp : setting_.wide)) return false;
  if (setting_.by_locale) return language_.properties->in_locale(name, character);
  require_settled(character);
  const std::string_view kind = category(character);
  const bool fullwidth_digit = name == "xdigit" && character >= 0xff10 && character <= 0xff46;
  const bool inside =
      by_flag ? in_posix_by_category(name, character) : in_posix_by_property(name, character);
  bool open = false;
  if (by_flag) {
    // The manual's `punct` has the symbols below 256.
    open = (name == "punct" && character < 0x100 && kind[0] == 'S') || character == 0x180e ||
           (fullwidth_digit && !stance.empty());
  } else if (stance == "locale") {
    open = kind[0] != 'L' || kind == "Lt" || inside != in_posix_by_category(name, character);
  } else if (name == "alpha" || name == "alnum") {
    // From here on, where Onigmo's table of categories departs from the derived properties.
    open = inside && !holds("LM", static_cast<char32_t>(kind[0])) && kind != "Nd";
  } else if (name == "upper" || name == "lower") {
    open = inside != in_posix_by_category(name, character);
  } else {
    open = fullwidth_digit || (name == "cntrl" && kind[0] == 'C' && kind != "Cc") ||
           (name == "print" && (kind == "Zl" || kind == "Zp" || character == 0x85));
  }
  return open ? doubts_.either("manuals differ on what is in this set", &name, character) : inside;
}

// Whether the character is in a POSIX class that is defined by general categories.
bool Characters::in_posix_by_category(std::string_view name, char32_t character) const {
  const std::string_view kind = category(character);
  if (name == "alpha") return kind[0] == 'L';
  if (name == "alnum") return kind[0] == 'L' || kind[0] == 'N';
  if (name == "digit") return kind == "Nd";
  if (name == "upper") return kind == "Lu";
  if (name == "lower") return kind == "Ll";
  if (name == "cntrl") return kind == "Cc";
  if (name == "blank") return kind == "Zs";
  if (name == "space") return kind[0] == 'Z' || character == 0x85;
  if (name == "punct") return kind[0] == 'P';
  if (name == "xdigit") return false;
  const bool invisible = character == 0x61c || (character >= 0x2066 && character <= 0x2069);
  const bool graph = holds("LMNPS", static_cast<char32_t>(kind[0])) || (kind == "Cf" && !invisible);
  return graph || (name == "print" && kind == "Zs");
}

// As Unicode's derived properties define it.
bool Characters::in_posix_by_property(std::string_view name, char32_t character) const {
  const Properties& properties = *language_.properties;
  const std::string_view kind = category(character);
  if (name == "upper") return kind == "Lu" || properties.holds("Other_Uppercase", character);
  if (name == "lower") return kind == "Ll" || properties.holds("Other_Lowercase", character);
  if (name == "alnum") return kind == "Nd" || in_posix_by_property("alpha", character);
  if (name == "alpha")
    return kind[0] == 'L' || kind == "Nl" || properties.holds("Other_Alphabetic", character);
  if (name == "graph") return kind[0] != 'Z' && kind != "Cc" && kind != "Cn";
  if (name == "print") return kind != "Cc" && kind != "Cn";
  return in_posix_by_category(name, character);
}

}  // namespace harness::spec
