#include "causes/variants.hpp"

#include "shrinkers/edits.hpp"
#include "shrinkers/order.hpp"
#include "shrinkers/shrinker.hpp"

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

void add_other_constructs(const Case& single, std::vector<Case>& variants) {
  any_place(single.query, [&](const Place& place) {
    if (place.node.is(Construct::kLiteral)) return false;
    for (Node& other : kin_of(place))
      variants.push_back({place.replaced(std::move(other)), single.own_texts});
    return variants.size() > kMostVariants;
  });
}

void add_other_flags(const Case& single, const DialectPair& dialects, std::vector<Case>& variants) {
  const Flags options = single.query.options();
  for (const std::string& flag : options.names()) {
    for (const std::string& other : dialects.flags) {
      if (dialects.forced.has(flag) || options.has(other)) continue;
      Query& query = variants.emplace_back(single).query;
      query.turn_off(flag);
      query.turn_on(other);
    }
  }
}

// Replaces the least plain character, the likeliest to be needed, with one of each kind.
void add_other_characters(const Case& single, const DialectPair& dialects,
                          std::vector<Case>& variants) {
  const std::u32string alphabet = alphabet_of(single, dialects);
  const char32_t from = alphabet.empty() ? U'a' : std::ranges::max(alphabet, {}, rank_of);
  for (const char32_t to : rank_of(from) > rank_of('z') ? kKindsOfCharacter : U"") {
    if (!has(alphabet, to) && can_hold(to, single, dialects))
      variants.push_back(
          renamed(single, dialects, keeping_case(from, to, alphabet, *dialects.unicode)));
  }
}

}  // namespace

std::vector<Case> variants_of(const Case& single, const DialectPair& dialects) {
  std::vector<Case> variants;
  add_other_constructs(single, variants);
  add_other_flags(single, dialects, variants);
  add_other_characters(single, dialects, variants);
  std::erase_if(variants, [&](Case& variant) { return !make_runnable(variant.query, dialects); });
  return variants;
}

std::vector<Case> one_step_larger(const Case& single, const DialectPair& dialects) {
  const Body body(single, dialects);
  const std::u32string& own = body.characters();
  std::vector<Case> larger;
  for (const char32_t more : std::u32string_view(U"b-")) {
    larger.push_back({single.query, {body.with(own + more)}});
    larger.push_back({single.query, {body.with(more + own)}});
  }
  if (has(own, U'0')) larger.push_back(renamed(single, dialects, {{'0', '1'}}));
  any_place(single.query, [&](const Place& place) {
    const Node& node = place.node;
    if (!node.is(Shape::kRepeat) || !node.is_counted() || node.limit == 0 || own.empty())
      return false;
    Query query = place.replaced(repeat(node.construct, node.body(), node.value + 1,
                                        node.limit == kUnbounded ? kUnbounded : node.limit + 1));
    if (make_runnable(query, dialects)) larger.push_back({query, {body.with(own.front() + own)}});
    return true;
  });
  return larger;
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
