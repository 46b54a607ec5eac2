#include "causes/variants.hpp"

#include "shrinkers/edits.hpp"
#include "shrinkers/order.hpp"

namespace harness {
namespace {

constexpr std::u32string_view kKindsOfCharacter = U"qQ7+ _\n\r\t\x01éÉ\u2126×\xa0٣\u0301あ€😀";
constexpr size_t kMostVariants = 60;

bool can_hold(char32_t character, const Case& single, const DialectPair& dialects) {
  return (character != '\n' || !dialects.search()) &&
         (character < 0x80 || dialects.wide(single.query));
}

std::vector<Node> kin_of(const Place& place) {
  using enum Construct;
  const Node& node = place.node;
  // The only relative of a plain group is a capture: `(a)` for `(?:a)`.
  if (node.is(kGroup)) return {make(kCapture, node.body())};
  std::vector<Node> kin = siblings_of(node, place.in_class);
  if (node.is(kRepeat) && !node.is_counted() && node.limit == 1)
    kin.push_back(make(kAlternation, node.body(), Node()));
  if (node.is(kCall)) kin.push_back(make(kRecursion));
  if (node.is(kRaw) && isalpha(static_cast<unsigned char>(node.text.back())) != 0)
    kin.emplace_back(node).text.back() ^= 0x20;
  return kin;
}

// Parts that can match empty. Some hold anywhere in a text that has `own` and lacks `other`.
std::vector<Node> stand_ins(char32_t own, char32_t other) {
  using enum Construct;
  std::vector<Node> parts{make(kLookahead, Node()),
                          make(kNotLookahead, literal(own)),
                          make(kNotLookahead, literal(other)),
                          make(kLookbehind, literal(own)),
                          make(kLookbehind, Node()),
                          make(kNotLookbehind, literal(other)),
                          make(kAtomic, Node()),
                          repeat(kLazyRepeat, literal(other), 0, 1),
                          repeat(kPossessiveRepeat, literal(other), 0, 1)};
  // No other group has this number, so `tidy` keeps the backreference pointing at this capture.
  constexpr uint32_t kFresh = 9999;
  parts.push_back(make(kSequence,
                       Node{.construct = kCapture, .value = kFresh, .children = {Node()}},
                       Node{.construct = kBackreference, .value = kFresh}));
  for (const Construct anchor : {kStart, kEnd, kBoundary, kNotBoundary})
    parts.push_back(make(anchor));
  return parts;
}

}  // namespace

std::vector<Variant> with_kindred_constructs(const Case& single, const DialectPair& /*dialects*/) {
  std::vector<Variant> variants;
  any_place(single.query, [&](const Place& place) {
    if (place.node.is(Construct::kLiteral)) return false;
    for (Node& other : kin_of(place))
      variants.push_back({{place.replaced(std::move(other)), single.own_texts}});
    return variants.size() > kMostVariants;
  });
  return variants;
}

std::vector<Variant> with_other_members(const Case& single, const DialectPair& dialects) {
  const std::vector<Text> texts = texts_around(single, dialects);
  std::vector<Variant> variants;
  any_place(single.query, [&](const Place& place) {
    const Node& node = place.node;
    if (!node.is(Shape::kClass) || node.children.size() < 2) return false;
    for (Node& other : siblings_of(node, false))
      variants.push_back({{place.replaced(std::move(other)), texts}});
    for (size_t i = 0; i < node.children.size(); ++i) {
      for (Node& member : node.children[i].is(Shape::kCharacter)
                              ? std::vector<Node>()
                              : siblings_of(node.children[i], true)) {
        Node changed = node;
        changed.children[i] = member;
        Case control{{{make(node.construct, std::move(member))},
                      single.query.flags,
                      single.query.offset,
                      single.query.law},
                     texts};
        variants.push_back({{place.replaced(std::move(changed)), texts}, std::move(control)});
      }
    }
    return variants.size() > kMostVariants;
  });
  return variants;
}

std::vector<Variant> with_stand_ins(const Case& single, const DialectPair& dialects) {
  const std::u32string alphabet = alphabet_of(single, dialects);
  const char32_t own = !alphabet.empty() && alphabet[0] < 0x80 ? alphabet[0] : U'a';
  std::vector<Variant> variants;
  any_place(single.query, [&](const Place& place) {
    const Node& node = place.node;
    // One construct at a time, so that the rest of the cause stays.
    const auto plain = [](const Node& child) {
      return child.empty() || child.is(Construct::kLiteral);
    };
    if (place.in_class || node.is(Shape::kList) || node.is(Construct::kRaw) ||
        width(node).least > 0 || !std::ranges::all_of(node.children, plain))
      return false;
    for (const Node& part : stand_ins(own, has(alphabet, U'q') ? U'z' : U'q')) {
      if (part.construct == node.construct) continue;
      variants.push_back({{place.replaced(part), single.own_texts},
                          Case{{{part}, dialects.forced, single.query.offset, single.query.law},
                               single.own_texts}});
    }
    return variants.size() > kMostVariants;
  });
  return variants;
}

std::vector<Variant> with_other_flags(const Case& single, const DialectPair& dialects) {
  std::vector<Variant> variants;
  const Flags options = single.query.options();
  for (const std::string& flag : options.names()) {
    for (const std::string& other : dialects.flags) {
      if (dialects.forced.has(flag) || options.has(other)) continue;
      Query& query = variants.emplace_back(Variant{single}).single.query;
      query.turn_off(flag);
      query.turn_on(other);
    }
  }
  return variants;
}

std::vector<Variant> with_other_characters(const Case& single, const DialectPair& dialects) {
  const std::u32string alphabet = alphabet_of(single, dialects);
  if (alphabet.empty()) return {};
  const Unicode& unicode = *dialects.unicode;
  const char32_t from = std::ranges::max(alphabet, {}, rank_of);
  std::u32string others(kKindsOfCharacter);
  // If an unusual ASCII character survived shrinking, also try every other one of its kind.
  for (char32_t other = 0; other < 0x80 && from < 0x80 && !has(kPlainCharacters, from); ++other) {
    if (character_class(other, unicode) == character_class(from, unicode) && !has(others, other))
      others += other;
  }
  std::vector<Variant> variants;
  for (const char32_t to : others) {
    if (has(alphabet, to) || !can_hold(to, single, dialects)) continue;
    variants.push_back(
        {renamed(single, dialects, keeping_case(from, to, alphabet, unicode)), {}, to});
  }
  return variants;
}

std::vector<Variant> with_letters_for_bytes(const Case& single, const DialectPair& dialects) {
  const std::u32string alphabet = alphabet_of(single, dialects);
  const auto letters = [&](char32_t character) {
    return narrowed(character, static_cast<char32_t>('a' + alphabet.find(character) % 6));
  };
  const Body body(single, dialects);
  std::u32string text;
  for (const char32_t character : body.characters()) text += letters(character);
  Case narrow{single.query, {body.with(text)}};
  for (Node& pattern : narrow.query.patterns) {
    if (any_node(pattern, [](const Node& node) { return node.is(Shape::kClass); })) continue;
    walk(pattern, [&](Node& node) {
      if (node.is(Construct::kLiteral) && node.value >= 0x80)
        node = literals(encode(letters(node.value)));
    });
  }
  return narrow == single ? std::vector<Variant>() : std::vector<Variant>{{std::move(narrow)}};
}

std::vector<Variant> with_other_folds(const Case& single, const DialectPair& dialects) {
  constexpr auto kPairs = std::to_array<std::u32string_view>(
      {U"ſs", U"ſS", U"\u212ak", U"\u212aK", U"ςσ", U"\u00b5\u03bc", U"\u212bå", U"Ⱥⱥ"});
  const Unicode& unicode = *dialects.unicode;
  const std::u32string alphabet = alphabet_of(single, dialects);
  const auto odd = std::ranges::find_if(alphabet, [&](char32_t character) {
    return unicode.folds_oddly(character) && unicode.expansion(character).empty();
  });
  if (odd == alphabet.end()) return {};
  const auto partner = std::ranges::find_if(alphabet, [&](char32_t character) {
    return character != *odd && has(unicode.fold_group(*odd), character);
  });
  std::vector<Variant> variants;
  for (const std::u32string_view pair : kPairs) {
    for (size_t first = 0; first < 2 && partner != alphabet.end(); ++first)
      variants.push_back(
          {renamed(single, dialects, {{*odd, pair[first]}, {*partner, pair[1 - first]}})});
  }
  return variants;
}

std::vector<Text> texts_around(const Case& single, const DialectPair& dialects) {
  const Body body(single, dialects);
  std::u32string own = alphabet_of(single, dialects).substr(0, 3) + U'q';
  for (const char32_t character : std::u32string(own)) {
    if (character < 0x80 && isalpha(static_cast<int>(character)) != 0) own += character ^ 0x20U;
  }
  std::vector<std::u32string> words{body.characters(), U""};
  for (const char32_t first : own + std::u32string(kKindsOfCharacter) + U"\v\f") {
    if (!can_hold(first, single, dialects)) continue;
    words.insert(words.end(),
                 {{first}, {first, first}, first + body.characters(), body.characters() + first});
  }
  std::vector<Text> texts;
  for (const std::u32string& word : words) {
    if (Text text = body.with(word); !has(texts, text)) texts.push_back(std::move(text));
  }
  return texts;
}

}  // namespace harness
