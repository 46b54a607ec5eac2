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
  if (dice_.one_in(2)) {
    mutate(copy);
    return copy;
  }
  Node* leaf = &copy;
  while (!leaf->children.empty() && !leaf->is(Shape::kClass))
    leaf = &leaf->children[dice_.below(leaf->children.size())];
  *leaf = look_alike(std::move(*leaf));
  return copy;
}

Node PatternMaker::look_alike(Node model) {
  const uint32_t kind = dice_.below(6);
  if (kind == 0 && dialects_.has(kFlagGroup) && holds(dialects_.inline_flags, 'i'))
    return {.construct = kFlagGroup, .text = dice_.one_in(3) ? "-i" : "i", .children = {model}};
  if (kind == 1 && dialects_.has(kRepeat)) return repetition(kRepeat, std::move(model));
  if (positive(model.construct) == kClass && dialects_.has(kNotClass)) {
    if (kind < 4) {
      model.children.push_back(member());
    } else {
      model = {.construct = model.is(kClass) ? kNotClass : kClass, .children = model.children};
    }
    return model;
  }
  if (model.is(Shape::kSet) && fits_in_class(model.construct)) {
    // The same set in brackets, or one of its family: `\D` for `\d`, or another category.
    if (kind < 4 && dialects_.has(kNotClass) && has(weighted_, model.construct))
      return make(kind == 2 ? kClass : kNotClass, std::move(model));
    for (const ConstructInfo& info : kConstructs) {
      if (positive(info.construct) == positive(model.construct) && has(weighted_, info.construct) &&
          dice_.one_in(2))
        return set(info.construct);
    }
  }
  if (!model.is(Shape::kCharacter) || !dialects_.has(kClass)) return atom();
  const char32_t value = model.value;
  const char32_t other = other_case(dice_, *dialects_.unicode, value, alphabet_.wide);
  if (kind == 2) return character(other, false);
  Node set = make(kClass, character(value, true));
  if (kind > 2) set.children.push_back(kind == 3 ? member() : character(other, true));
  return set;
}

Node PatternMaker::kindred_branches(uint32_t size) {
  Node stem;
  for (uint32_t left = dice_.between(1, std::min(size - 1, 3U)); left > 0; --left)
    stem.children.push_back(dice_.one_in(6) ? part(2) : atom());
  Node branches = make(kAlternation);
  for (uint32_t left = 1 + dice_.skewed(3); left > 0; --left)
    branches.children.push_back(variation(stem));
  branches.children.insert(branches.children.begin() + dice_.below(branches.children.size() + 1),
                           std::move(stem));
  return branches;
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
  } else {
    node = enclosed(std::move(node));
  }
}

Node PatternMaker::enclosed(Node node) {
  if (wrappers_.size == 0) return node;
  const Construct construct = draw(false);
  if (construct == kAlternation) return make(kAlternation, std::move(node), atom());
  return shape(construct) == Shape::kCondition ? std::move(node)
                                               : around(construct, std::move(node));
}

}  // namespace harness
