#include "shrinkers/order.hpp"

#include "model/operations/search.hpp"
#include "model/pattern/laws.hpp"

namespace harness {
namespace {

constexpr uint32_t computed_rank(char32_t character) {
  const auto in = [&](char32_t first, char32_t last) {
    return first <= character && character <= last;
  };
  const uint32_t band = in('a', 'z')          ? 0
                        : in('A', 'Z')        ? 1
                        : in('0', '9')        ? 2
                        : in(' ', '~')        ? 3
                        : character < 0x80    ? 4
                        : is_stray(character) ? 6
                                              : 5;
  const size_t plain = kPlainCharacters.find(character);
  return (band << 22U) +
         (plain != std::u32string_view::npos ? static_cast<uint32_t>(plain) : 64 + character);
}

template <typename List>
void add_word(const std::string& word, const List& known, Size& size) {
  size.push_back(static_cast<uint32_t>(std::ranges::find(known, word) - known.begin()));
  size.push_back(static_cast<uint32_t>(word.size()));
  for (const char32_t character : decode(word)) size.push_back(rank_of(character));
}

// These flags weigh double, so that `^a` is preferred to `a` with `anchored`.
constexpr std::array<std::string_view, 5> kFlagsWithSyntax{"anchored", "end-anchored", "ungreedy",
                                                           "word", "line"};

// What a search has besides its patterns, as one string.
std::string surroundings_of(const Query& query) {
  std::string all = query.formula + query.folder;
  for (const Text& file : query.other_files) {
    all += file.name + file.content;
    // A missing line feed weighs more than one that is there.
    if (!file.content.ends_with('\n')) all += "  ";
  }
  return query.operation == &kFiles ? all + join(query.globs, "") : all;
}

uint32_t nesting_of(const Node& node, uint32_t depth) {
  uint32_t total = node.is(Shape::kList) || node.is(Construct::kLiteral) ? 0 : depth;
  for (const Node& child : node.children)
    total += nesting_of(child, depth + (node.is(Construct::kSequence) ? 0 : 1));
  return total;
}

void add_ranks(const Node& node, Size& size) {
  if (node.is(Construct::kSequence)) return;
  size.push_back(static_cast<uint32_t>(index(node.construct)) * 256 + node.spelling);
  size.push_back(node.is(Shape::kCharacter) ? rank_of(node.value) : node.value);
  if (node.is(Shape::kRepeat)) size.push_back(node.limit);
  if (node.text.empty()) return;
  node.is(Shape::kMember) ? add_word(node.text, kPosixClasses, size)
                          : add_word(node.text, kCategories, size);
}

}  // namespace

uint32_t rank_of(char32_t character) {
  // Each character of each candidate is ranked, and a file may have a quarter of a million.
  static constexpr auto kOfAscii = [] {
    std::array<uint32_t, 0x80> ranks{};
    for (char32_t each = 0; each < ranks.size(); ++each) ranks[each] = computed_rank(each);
    return ranks;
  }();
  return character < kOfAscii.size() ? kOfAscii[character] : computed_rank(character);
}

bool has_wide_character(const Node& pattern) {
  return any_node(
      pattern, [](const Node& node) { return node.is(Shape::kCharacter) && node.value >= 0x80; });
}

uint32_t weight_of(const Node& node) {
  size_t weight = 0;
  walk(node, [&](const Node& part) {
    if (part.is(Construct::kSequence)) return;
    weight += part.is(Construct::kAlternation) ? kNode * (part.children.size() - 1)
              : part.is(Construct::kLiteral)   ? kNode - 1
                                               : kNode;
    if (part.is(Shape::kRaw) || part.sets_flags()) weight += kNode * part.text.size();
    // `(?i)a` must weigh more than `a` with the flag, and `a{1,}` more than `a+`.
    if (part.sets_flags() || (part.is(Shape::kRepeat) && part.is_counted())) weight += kNode;
  });
  return static_cast<uint32_t>(weight);
}

Size size_of(const Query& query, const Text& text) {
  // A file's final line feed is not counted as length: a file is plainer with one than without.
  const bool ended = !text.name.empty() && text.content.ends_with('\n');
  const std::u32string characters =
      decode(std::string_view(text.content).substr(0, text.content.size() - (ended ? 1 : 0)));
  const Flags options = query.options();
  Size size;
  size.reserve(characters.size() + 32);
  size.push_back(kNode * static_cast<uint32_t>(options.names().size() + query.globs.size() +
                                               query.native.size() + 2 * query.patterns.size() +
                                               (query.offset > 0 ? 1 : 0)));
  size.push_back(static_cast<uint32_t>(text.content.size()) - (ended ? 1 : 0));
  // With a non-ASCII pattern, count one byte as two, so `é` on "É" is preferred to `ſ` on "S".
  if (size[1] == 1 && std::ranges::any_of(query.patterns, has_wide_character)) size[1] = 2;
  size.push_back(0);
  for (const std::string& flag : options.names())
    size[0] += has(kFlagsWithSyntax, flag) ? kNode : 0;
  // A complex operation outweighs a plainer one with an option.
  size[0] += kNode * query.operation->complexity * query.operation->complexity +
             (query.limit > 0 ? kNode : 0);
  const std::string surroundings = surroundings_of(query);
  size[0] += static_cast<uint32_t>(surroundings.size());
  for (const ReplacementToken& token : query.replacement)
    size[0] += token.type == ReplacementToken::kText ? kNode - 1 : kNode;
  for (const Node& pattern : query.patterns) {
    size[0] += weight_of(pattern);
    size[2] += nesting_of(pattern, 0);
    walk(pattern, [&](const Node& node) { add_ranks(node, size); });
  }
  size.push_back(ended ? 0 : 1);
  for (const char32_t character : characters) size.push_back(rank_of(character));
  size.push_back(text.name == kPlainFileName ? 0 : static_cast<uint32_t>(text.name.size()));
  size.push_back(static_cast<uint32_t>(query.offset));
  size.push_back(query.law.empty() ? 0
                                   : static_cast<uint32_t>(&law_named(query.law) - laws().data()));
  for (const ReplacementToken& token : query.replacement)
    size.insert(size.end(), {token.type, token.spelling,
                             token.is_character() ? rank_of(token.value) : token.value});
  if (query.limit > 0) size.push_back(static_cast<uint32_t>(query.limit));
  for (const std::string_view flag : kNumberedFlags) {
    if (query.flags.has(flag)) size.push_back(static_cast<uint32_t>(query.flags.number(flag)));
  }
  for (const char32_t character :
       decode(query.operation == &kFiles ? text.name + surroundings : ""))
    size.push_back(rank_of(character));
  return size;
}

}  // namespace harness
