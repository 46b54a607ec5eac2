#include "shrinkers/edits.hpp"

#include <utility>

#include "model/pattern/class_algebra.hpp"

namespace harness {
namespace {

using enum Construct;

// Without `utf`, `\xe9` in a pattern is the byte E9 in the text.
char32_t meaning_of(const Node& node, bool wide) {
  const bool byte = !wide && !node.is(kLiteral) && node.value >= 0x80 && node.value <= 0xff;
  return byte ? stray(static_cast<unsigned char>(node.value)) : node.value;
}

bool are_copies(const Node& one, const Node& other) {
  return one.construct == other.construct && one.spelling == other.spelling &&
         one.limit == other.limit &&
         (one.captures() || (one.value == other.value && one.text == other.text)) &&
         std::ranges::equal(one.children, other.children, are_copies);
}

// Whether both take two operands, in one kind of class.
bool are_like_operators(Construct one, Construct other) {
  const auto extended = [](Construct sign) { return sign >= kSetOr && sign <= kSetXor; };
  return (is_bracket_operator(one) && is_bracket_operator(other)) ||
         (extended(one) && extended(other));
}

void replace_copies(Node& node, bool in_class, const Place& place, const Node& other) {
  if (in_class == place.in_class && are_copies(node, place.node)) return void(node = other);
  for (Node& child : node.children)
    replace_copies(child, in_class || node.is(Shape::kClass), place, other);
}

class PlaceFinder {
 public:
  PlaceFinder(const Query& query, size_t pattern, const std::function<bool(const Place&)>& visit)
      : query_(query), pattern_(pattern), visit_(visit), vast_(is_vast(query.patterns[pattern])) {}

  bool find(const Node& node, bool in_class) {
    if (vast_) {
      if (std::ranges::any_of(visited_,
                              [&](const Node* other) { return are_copies(node, *other); }))
        return false;
      visited_.push_back(&node);
    }
    Place place{node, in_class, {}};
    place.replaced = [&](Node other) { return replaced(place, std::move(other)); };
    if (visit_(place)) return true;
    for (size_t i = 0; i < node.children.size(); ++i) {
      path_.push_back(i);
      if (find(node.children[i], in_class || node.is(Shape::kClass))) return true;
      path_.pop_back();
    }
    return false;
  }

 private:
  [[nodiscard]] Query replaced(const Place& place, Node other) const {
    Query copy = query_;
    Node* at = &copy.patterns[pattern_];
    if (vast_) {
      replace_copies(*at, false, place, other);
      return copy;
    }
    for (const size_t step : path_) at = &at->children[step];
    *at = std::move(other);
    return copy;
  }

  const Query& query_;
  size_t pattern_;
  const std::function<bool(const Place&)>& visit_;
  bool vast_;
  std::vector<size_t> path_;
  std::vector<const Node*> visited_;
};

}  // namespace

Body::Body(const Case& single, const DialectPair& dialects) : name_(single.text().name) {
  std::string_view rest = single.text().content;
  prefix_ = rest.substr(0, single.query.offset);
  rest.remove_prefix(prefix_.size());
  if (dialects.search() && rest.ends_with('\n')) suffix_ = "\n";
  rest.remove_suffix(suffix_.size());
  characters_ = characters_of(rest, single.query, dialects);
}

Text Body::with(std::u32string_view characters) const {
  return {prefix_ + encode(characters) + suffix_, name_};
}

std::vector<Text> Body::with_parts() const {
  const std::u32string_view whole = characters_;
  std::vector<Text> texts{with(whole)};
  if (whole.size() < 2) return texts;
  if (whole.size() > 12) {
    for (const size_t cut : {size_t{1}, whole.size() / 2}) {
      texts.push_back(with(whole.substr(cut)));
      texts.push_back(with(whole.substr(0, whole.size() - cut)));
    }
    return texts;
  }
  for (size_t i = 0; i < whole.size(); ++i) {
    texts.push_back(with(whole.substr(i, 1)));
    texts.push_back(with(std::u32string(whole).erase(i, 1)));
    if (i > 1) texts.push_back(with(whole.substr(i)));
    if (i > 1) texts.push_back(with(whole.substr(0, i)));
  }
  return texts;
}

std::u32string characters_of(std::string_view bytes, const Query& query,
                             const DialectPair& dialects) {
  if (dialects.wide(query))
    return query.flags.has(kSurrogatesFlag) ? decode_wtf8(bytes) : decode(bytes);
  std::u32string characters;
  for (const unsigned char byte : bytes) characters += byte < 0x80 ? byte : stray(byte);
  return characters;
}

std::u32string narrowed(char32_t character, char32_t plain) {
  return std::u32string(encode({&character, 1}).size(), character < 0x80 ? character : plain);
}

std::u32string alphabet_of(const Case& single, const DialectPair& dialects) {
  std::u32string alphabet;
  const auto add = [&](char32_t character) {
    if (!has(alphabet, character)) alphabet += character;
  };
  const bool wide = dialects.wide(single.query);
  for (const Node& pattern : single.query.patterns) {
    walk(pattern, [&](const Node& node) {
      if (node.is(Shape::kCharacter)) add(meaning_of(node, wide));
    });
  }
  std::ranges::for_each(
      characters_of(single.text().content.substr(0, single.query.offset), single.query, dialects),
      add);
  std::ranges::for_each(Body(single, dialects).characters(), add);
  return alphabet;
}

Case renamed(const Case& single, const DialectPair& dialects, const Renaming& renaming) {
  const auto rename = [&](char32_t character) {
    const auto found = renaming.find(character);
    return found == renaming.end() ? character : found->second;
  };
  const bool wide = dialects.wide(single.query);
  const auto rename_all = [&](std::u32string characters) {
    std::ranges::transform(characters, characters.begin(), rename);
    return characters;
  };
  Case copy = single;
  for (Node& pattern : copy.query.patterns) {
    walk(pattern, [&](Node& node) {
      if (!node.is(Shape::kCharacter)) return;
      const char32_t value = rename(meaning_of(node, wide));
      node.value = is_stray(value) && !node.is(kLiteral) ? value - kFirstStray : value;
    });
  }
  const Body body(single, dialects);
  const size_t offset = std::min<size_t>(single.query.offset, single.text().content.size());
  const std::string prefix = encode(
      rename_all(characters_of(single.text().content.substr(0, offset), single.query, dialects)));
  copy.text() = body.with(rename_all(body.characters()));
  copy.text().content.replace(0, offset, prefix);
  copy.query.offset = prefix.size();
  return copy;
}

Renaming keeping_case(char32_t from, char32_t to, std::u32string_view alphabet,
                      const Unicode& unicode) {
  Renaming renaming{{from, to}};
  const std::u32string_view group = unicode.fold_group(to);
  const auto* other = std::ranges::find_if(group, [&](char32_t member) { return member != to; });
  for (const char32_t member : unicode.fold_group(from)) {
    if (other != group.end() && has(alphabet, member)) renaming.emplace(member, *other);
  }
  return renaming;
}

bool is_vast(const Node& pattern) {
  constexpr size_t kMostNodes = 32;
  size_t nodes = 0;
  return any_node(pattern, [&](const Node& /*node*/) { return ++nodes > kMostNodes; });
}

bool any_place(const Query& query, const std::function<bool(const Place&)>& visit) {
  for (size_t i = 0; i < query.patterns.size(); ++i) {
    if (PlaceFinder(query, i, visit).find(query.patterns[i], false)) return true;
  }
  return false;
}

std::vector<Node> siblings_of(const Node& node, bool in_class) {
  std::vector<Node> siblings;
  for (const auto& [construct, construct_name, kind] : kConstructs) {
    const bool kin =
        kind == node.shape() || (kind == Shape::kSet && positive(node.construct) == kPosix);
    if (construct == kExtendedClass || node.is(kExtendedClass)) continue;
    if (!kin || construct == node.construct || (in_class && !fits_in_class(construct))) continue;
    Node sibling = node;
    sibling.construct = construct;
    if (kind != Shape::kRepeat) sibling.spelling = 0;
    if (positive(construct) != positive(node.construct)) {
      // Some constructs cannot be written without a name, a number or flags, as in `(?<n>a)`.
      const bool needs_more =
          sibling.refers_by_name() || sibling.sets_flags() || kind == Shape::kList ||
          (kind == Shape::kMember && !are_like_operators(construct, node.construct)) ||
          kind == Shape::kDirective || kind == Shape::kCondition || kind == Shape::kReference ||
          has(std::array{kNamedCapture, kOwnAtom, kOwnGroup, kProperty, kNotProperty}, construct);
      if (needs_more) continue;
      sibling.text = positive(construct) == kCategory ? "L" : "";
      if (kind == Shape::kGroup && !sibling.captures()) sibling.value = 0;
    }
    siblings.push_back(std::move(sibling));
  }
  return siblings;
}

}  // namespace harness
