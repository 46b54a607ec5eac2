// Patterns that are one edit away from another.
#include "generators/patterns.hpp"

namespace harness {

using enum Construct;

Node PatternMaker::variation(const Node& model) {
  Node copy = model;
  // A copy is a new group, so nothing refers to it yet.
  walk(copy, [](Node& node) {
    if (node.captures()) node.value = 0;
  });
  mutate(copy);
  return copy;
}

void PatternMaker::mutate(Node& root) {
  Node* place = &root;
  while (!place->children.empty() && !place->is(Shape::kClass) && !place->is(kIfLook) &&
         !dice_.one_in(4)) {
    place = &place->children[dice_.below(place->children.size())];
  }
  Node& node = *place;
  const uint32_t kind = dice_.below(8);
  if (kind < 2) {
    node = atom();
  } else if (kind < 4) {
    Node added = atom();
    node = kind == 2 ? make(kSequence, std::move(node), std::move(added))
                     : make(kSequence, std::move(added), std::move(node));
  } else if (kind == 4 && node.is(kLiteral) && dialects_.has(kClass)) {
    const char32_t other = other_case(dice_, *dialects_.unicode, node.value, alphabet_.wide);
    node = make(kClass, std::move(node), character(other, true));
  } else if (kind == 5 && node.is(Shape::kRepeat)) {
    node = repetition(node.construct, std::move(node.body()));
  } else if (kind == 5) {
    node = Node();
  } else if (wrappers_.size > 0) {
    const Construct construct = draw(false);
    if (construct == kAlternation) {
      node = make(kAlternation, std::move(node), atom());
    } else if (shape(construct) != Shape::kCondition) {
      node = around(construct, std::move(node));
    }
  }
}

}  // namespace harness
