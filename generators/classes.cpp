// Generates sets such as `\p{L}`, and bracketed classes.
#include "generators/patterns.hpp"
#include "model/pattern/class_algebra.hpp"

namespace harness {

using enum Construct;

Node PatternMaker::set(Construct construct) {
  Node node = spelt(construct);
  if (positive(construct) == kCategory) {
    const std::string_view own = category(dice_.pick(alphabet_.text));
    node.text = dice_.one_in(2) || !has(kCategories, own)
                    ? kCategories[dice_.skewed(kCategories.size())]
                    : own.substr(0, dice_.between(1, 2));
    if (!has(kCategories, node.text)) node.text = own;
    if (node.text.size() > 1) node.spelling = 0;
  } else if (positive(construct) == kProperty) {
    node.text = dice_.pick(dialects_.properties);
  } else if (positive(construct) == kPosix) {
    node.text = dice_.pick(kPosixClasses);
  } else if (construct == kOwnAtom || construct == kOwnGroup) {
    uint32_t seen = 0;
    for (const auto& [own_name, own] : dialects_.engine.syntax.own) {
      if (own.group == (construct == kOwnGroup) &&
          dialects_.reference.syntax.own.contains(own_name) && dice_.one_in(++seen))
        node.text = own_name;
    }
  }
  return node;
}

Node PatternMaker::member() {
  const char32_t first = dice_.pick(alphabet_.pattern);
  if (members_.size == 0 || dice_.below(5) < (dense_ ? 1 : 2)) return character(first, true);
  const Construct construct = members_.items[dice_.below(members_.size)];
  if (is_class_algebra(construct)) return compound_member(construct);
  if (construct != kRange) return set(construct);
  char32_t last = dice_.one_in(2) ? dice_.pick(alphabet_.pattern) : first + dice_.skewed(40);
  if (category(last)[0] == 'C' || (!alphabet_.wide && last > 0xff)) last = first;
  Node low = character(std::min(first, last), true);
  return make(kRange, std::move(low), character(std::max(first, last), true));
}

Node PatternMaker::bracket(Construct construct) {
  Node node = spelt(construct);
  // Engines look up a long class differently, and it may overflow a bitmap or a one-byte length.
  const bool many = dice_.one_in(40) && class_depth_ == 0;
  const uint32_t count = many ? dice_.between(6, 40) : 1 + dice_.skewed(4);
  node.children.reserve(count);
  for (uint32_t i = 0; i < count; ++i) {
    if (many && !dice_.one_in(4)) {
      node.children.push_back(character(draw_character(dice_, dialects_, alphabet_.wide), true));
    } else if (i > 0 && node.children.back().is(kLiteral) && dice_.one_in(4)) {
      node.children.push_back(character(
          other_case(dice_, *dialects_.unicode, node.children.back().value, alphabet_.wide), true));
    } else {
      node.children.push_back(member());
      // Among other members, an operation is put in brackets of its own. Often it stands alone.
      if (i == 0 && is_bracket_operator(node.body().construct) && dice_.one_in(2)) break;
    }
  }
  return node;
}

}  // namespace harness
