// Parts that are drawn together, since what an engine does with each depends on the one beside it.
#include <utility>

#include "generators/patterns.hpp"
#include "model/pattern/class_algebra.hpp"

namespace harness {

using enum Construct;

Node PatternMaker::single() {
  const uint32_t kind = dice_.below(6);
  const auto construct =
      kind == 0 ? (dice_.one_in(2) ? kClass : kNotClass)
                : static_cast<Construct>(dice_.between(index(kDot), index(kLineBreak)));
  if (kind < 4 && has(weighted_, construct)) return build(construct, 1);
  return character(dice_.pick(alphabet_.pattern), false);
}

Node PatternMaker::some_repetition(Node body) {
  const Construct kind = dice_.pick(std::array{kRepeat, kRepeat, kRepeat, kLazyRepeat});
  if (!dialects_.has(kRepeat)) return body;
  return repetition(dialects_.has(kind) ? kind : kRepeat, std::move(body));
}

// Engines merge such a pair, or make the loop possessive if they think that the two are disjoint.
// To decide that, they look through groups and past what may be empty.
Node PatternMaker::loop_and_successor(uint32_t size) {
  Node first = single();
  const uint32_t kinship = dice_.below(5);
  Node second = kinship == 0 ? first : kinship < 3 ? look_alike(first) : single();
  first = some_repetition(std::move(first));
  if (!second.is(Shape::kRepeat) && dice_.one_in(3)) second = some_repetition(std::move(second));
  Node between;
  for (size -= 3; size > 0 && !dice_.one_in(4); --size) {
    switch (dice_.below(4)) {
      case 0: first = enclosed(std::move(first)); break;
      case 1: second = enclosed(std::move(second)); break;
      case 2: second = make(kSequence, std::move(second), atom()); break;
      default: between = dice_.one_in(2) ? atom() : skippable();
    }
  }
  return make(kSequence, std::move(first), std::move(between), std::move(second));
}

Node PatternMaker::skippable() {
  if (!dialects_.has(kRepeat)) return {};
  Node body = single();
  return repeat(kRepeat, std::move(body), 0, dice_.one_in(2) ? 1 : kUnbounded);
}

// A line ending, or for a word boundary a character that no word has. It may be written as a set.
Node PatternMaker::separator(Construct anchor) {
  const Construct wider = dice_.pick(std::array{kSpace, kNotWord});
  if (dialects_.has(wider) && dice_.one_in(3)) return spelt(wider);
  const bool in_line = is_word_anchor(anchor) || dialects_.search();
  return character(in_line ? dice_.pick(std::array{U' ', U'-'}) : U'\n', false);
}

// Between two parts that are drawn freely, as in `a^b`, an anchor can seldom hold. So the side that
// it looks at gets a separator or something that can be skipped, or the anchor gets an alternative.
Node PatternMaker::inner_anchor(Construct anchor, uint32_t size) {
  const bool looks_back = is_word_anchor(anchor)
                              ? dice_.one_in(2)
                              : anchor == kStart || anchor == kTextStart || anchor == kSearchStart;
  const uint32_t share = dice_.between(1, size - 2);
  const uint32_t kind = dice_.below(4);
  Node middle = spelt(anchor);
  Node seen = kind == 0 ? skippable() : part(share);
  if (kind == 1 && dialects_.has(kAlternation)) {
    middle = in_either_order(kAlternation, std::move(middle), separator(anchor));
  } else if (kind > 1) {
    Node gap = separator(anchor);
    if (dice_.one_in(3)) gap = some_repetition(std::move(gap));
    middle = looks_back ? make(kSequence, std::move(gap), std::move(middle))
                        : make(kSequence, std::move(middle), std::move(gap));
  }
  if (dice_.one_in(4)) middle = enclosed(std::move(middle));
  Node other = part(size - 1 - share);
  if (!looks_back) std::swap(seen, other);
  return make(kSequence, std::move(seen), std::move(middle), std::move(other));
}

void PatternMaker::add_blanks(Node& node) {
  if (node.is(kExtendedClass) || node.is(Shape::kCondition)) return;
  if (node.is(Shape::kClass)) {
    // Here dialects differ on whether a blank counts.
    if (dice_.one_in(3) && !has_class_algebra(node))
      node.children.insert(node.children.begin() + dice_.below(node.children.size() + 1),
                           literal(' '));
    return;
  }
  if (node.is(Shape::kRepeat) && (node.body().is(Shape::kCharacter) || node.body().is(kClass))) {
    // This is how `a +` is parsed. The engine must give the quantifier to the `a`.
    if (dice_.one_in(2)) {
      Node operand = std::exchange(node.body(), literal(' '));
      node = make(kSequence, std::move(operand), std::move(node));
    }
    return;
  }
  for (Node& child : node.children) add_blanks(child);
  if (node.is(Shape::kList) || node.is(Shape::kRepeat) || !node.children.empty() ||
      !dice_.one_in(4))
    return;
  constexpr std::array<std::string_view, 6> kBlanks{" ", " ", "  ", "\t", "\n", "#a\n"};
  Node blank = literals(dialects_.search() ? " " : dice_.pick(kBlanks));
  node = in_either_order(kSequence, std::move(node), std::move(blank));
}

}  // namespace harness
