// Patterns that are deep, or that an engine must enter more than once. Such patterns show whether
// it restores its state. Splitting a size at random makes few of them.
#include "generators/patterns.hpp"

namespace harness {

using enum Construct;

Node PatternMaker::in_either_order(Construct list, Node one, Node other) {
  if (dice_.one_in(2)) std::swap(one, other);
  return make(list, std::move(one), std::move(other));
}

Node PatternMaker::tower(uint32_t height) {
  Node node = atom();
  bool has_loop = false;
  for (; height > 0; --height) {
    const Construct construct = draw(false);
    if (construct == kAlternation) {
      node = in_either_order(kAlternation, std::move(node), dice_.one_in(2) ? Node() : atom());
    } else if (shape(construct) == Shape::kCondition) {
      node = condition_around(construct, std::move(node), 1);
    } else if (shape(construct) == Shape::kRepeat && std::exchange(has_loop, true)) {
      // Loops in loops soon do nothing but reach the engines' limits.
      node = repeat(construct, std::move(node), 0, 1);
    } else if (positive(construct) != kLookbehind || width(node).least == width(node).most) {
      node = around(construct, std::move(node));
    }
    if (dice_.one_in(3)) node = in_either_order(kSequence, std::move(node), atom());
  }
  return node;
}

Node PatternMaker::perhaps_retried(Node pattern) {
  // Nothing backtracks into these, so an engine needs other code to undo what they have captured.
  const bool seals_a_capture = any_node(pattern, [](const Node& outer) {
    return (outer.is(Shape::kLook) || outer.is(kAtomic) || outer.is(kPossessiveRepeat)) &&
           any_node(outer, [](const Node& inner) { return inner.captures(); });
  });
  if (!dialects_.has(kRepeat) || !dice_.one_in(seals_a_capture ? 2 : 12)) return pattern;
  Node step = dialects_.has(kDot) && dice_.one_in(2)
                  ? make(kDot)
                  : character(dice_.pick(alphabet_.pattern), false);
  const Construct loop = dialects_.has(kLazyRepeat) && dice_.one_in(3) ? kLazyRepeat : kRepeat;
  Node before = repeat(loop, std::move(step), 0, dice_.one_in(4) ? 1 : kUnbounded);
  return make(kSequence, std::move(before), std::move(pattern), atom());
}

Node PatternMaker::of_width(uint32_t characters, uint32_t size) {
  if (size <= 1 || wrappers_.size == 0) {
    Node run;
    for (; characters > 0; --characters) {
      Node one = atom();
      const bool fits = width(one).least == 1 && width(one).most == 1;
      run.children.push_back(fits ? std::move(one)
                                  : character(dice_.pick(alphabet_.pattern), false));
    }
    return run;
  }
  const Construct construct = draw(false);
  if (shape(construct) == Shape::kGroup) return around(construct, of_width(characters, size - 1));
  if (shape(construct) == Shape::kRepeat && characters > 1)
    return repeat(construct, of_width(1, size - 1), characters, characters);
  const uint32_t share = dice_.between(1, size - 1);
  if (shape(construct) == Shape::kLook) {
    Node look = build(construct, share + 1);
    return in_either_order(kSequence, std::move(look), of_width(characters, size - share));
  }
  const bool branches = construct == kAlternation;
  const uint32_t first = branches ? characters : dice_.below(characters + 1);
  Node one = of_width(first, share);
  return make(branches ? kAlternation : kSequence, std::move(one),
              of_width(branches ? characters : characters - first, size - share));
}

}  // namespace harness
