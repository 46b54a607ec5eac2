#include "model/pattern/pattern.hpp"

#include <utility>

#include "model/pattern/class_algebra.hpp"

namespace harness {
namespace {

uint32_t saturate(uint64_t number) {
  return static_cast<uint32_t>(std::min<uint64_t>(number, kUnbounded));
}

Width list_width(const Node& list) {
  const bool sequence = list.is(Construct::kSequence);
  Width total{sequence ? 0 : kUnbounded, 0};
  for (const Node& child : list.children) {
    const Width part = width(child);
    total = sequence ? total.then(part) : total.either(part);
  }
  return total;
}

// One character, or as many as any string that the class names.
Width class_width(const Node& set) {
  Width total{1, 1};
  walk(set, [&](const Node& part) {
    if (!part.is(Construct::kClassString)) return;
    total = total.either(list_width(part));
  });
  return total;
}

void flatten(Node& list) {
  auto& children = list.children;
  const auto nested = [&](const Node& child) { return child.is(list.construct); };
  if (std::ranges::any_of(children, nested)) {
    std::vector<Node> flat;
    flat.reserve(children.size() + 4);
    for (Node& child : children) {
      if (nested(child)) {
        std::ranges::move(child.children, std::back_inserter(flat));
      } else {
        flat.push_back(std::move(child));
      }
    }
    children = std::move(flat);
  }
  if (children.size() > 1) return;
  Node only = children.empty() ? Node() : std::move(children.front());
  list = std::move(only);
}

// `\1` and then `0` would read as `\10`.
bool runs_into(const Node& left, const Node& right) {
  const Node& first = right.is(Shape::kRepeat) ? right.body() : right;
  return left.is(Construct::kBackreference) && first.is(Construct::kLiteral) &&
         is_digit(first.value);
}

void restructure(Node& node, Construct wrapper) {
  if (node.children.empty() && !node.is(Construct::kAlternation)) return;
  if (node.is(Shape::kClass)) return tidy_class(node);
  for (Node& child : node.children) restructure(child, wrapper);
  const auto wrap = [&](Node& child) { child = make(wrapper, std::move(child)); };
  if (node.is(Shape::kRepeat)) {
    if (node.body().is(Shape::kList) || node.body().is(Shape::kRepeat)) wrap(node.body());
    return;
  }
  if (!node.is(Shape::kList)) return;
  flatten(node);
  if (!node.is(Construct::kSequence)) return;
  for (size_t i = 0; i < node.children.size(); ++i) {
    const bool joined =
        i + 1 < node.children.size() && runs_into(node.children[i], node.children[i + 1]);
    if (joined || node.children[i].is(Construct::kAlternation)) wrap(node.children[i]);
  }
}

void renumber(Node& root) {
  std::vector<uint32_t> old_numbers;
  bool referred = false;
  walk(root, [&](Node& node) {
    referred = referred || node.refers_by_number();
    if (!node.captures()) return;
    old_numbers.push_back(node.value);
    node.value = static_cast<uint32_t>(old_numbers.size());
  });
  if (!referred) return;
  walk(root, [&](Node& node) {
    if (!node.refers_by_number()) return;
    const auto found = std::ranges::find(old_numbers, node.value);
    if (found != old_numbers.end())
      node.value = static_cast<uint32_t>(found - old_numbers.begin()) + 1;
  });
}

}  // namespace

Node literals(std::string_view bytes) {
  Node sequence;
  while (!bytes.empty()) sequence.children.push_back(literal(take_character(bytes)));
  flatten(sequence);
  return sequence;
}

Node repeat(Construct kind, Node body, uint32_t least, uint32_t most) {
  Node node = make(kind, std::move(body));
  node.value = least;
  node.limit = most;
  return node;
}

Width Width::then(Width next) const {
  return {saturate(uint64_t{least} + next.least), saturate(uint64_t{most} + next.most)};
}

Width Width::either(Width other) const {
  return {std::min(least, other.least), std::max(most, other.most)};
}

Width Width::times(uint32_t fewest, uint32_t limit) const {
  return {saturate(uint64_t{least} * fewest), saturate(uint64_t{most} * limit)};
}

Width width(const Node& node) {
  using enum Construct;
  switch (node.shape()) {
    case Shape::kList: return list_width(node);
    case Shape::kCharacter: return {1, 1};
    case Shape::kClass:
    case Shape::kMember: return class_width(node);
    case Shape::kSet:
      if (node.is(kOwnAtom)) return {0, kUnbounded};
      return {1, node.is(kGrapheme) ? kUnbounded : node.is(kLineBreak) ? 2 : 1};
    case Shape::kAssertion:
    case Shape::kDirective:
    case Shape::kLook: return {0, 0};
    case Shape::kRaw:
    case Shape::kReference: return {0, kUnbounded};
    case Shape::kGroup: return node.is(kOwnGroup) ? Width{0, kUnbounded} : width(node.body());
    case Shape::kCondition: {
      const Width body = width(node.body());
      return {node.body().is(kAlternation) && !node.is(kDefine) ? body.least : 0, body.most};
    }
    case Shape::kRepeat: return width(node.body()).times(node.value, node.limit);
  }
  return {};
}

const Node* target(const Node& root, const Node& reference) {
  const Node* found = nullptr;
  any_node(root, [&](const Node& node) {
    const bool same =
        reference.refers_by_name() ? node.text == reference.text : node.value == reference.value;
    if (node.captures() && same) found = &node;
    return found != nullptr;
  });
  return found;
}

void tidy(Node& root, Construct wrapper) {
  restructure(root, wrapper);
  renumber(root);
}

}  // namespace harness
