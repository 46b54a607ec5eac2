// A pattern as a tree. Nodes keep their spelling, and a raw node holds whatever is malformed or
// unknown, so that any bytes can be a tree and be printed back exactly.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "model/pattern/construct.hpp"

namespace harness {

constexpr uint32_t kUnbounded = std::numeric_limits<uint32_t>::max();

// How a repeat writes its count: `*` or `{2}`; always both bounds; `{,2}`.
enum CountSpelling : uint8_t { kShortCount, kFullCount, kOpenCount };

// Shape says what `value`, `limit`, `text` and `children` hold. A default node is the empty
// pattern.
struct Node {
  Construct construct = Construct::kSequence;
  uint8_t spelling = 0;  // which of the dialect's spellings of the construct
  uint32_t value = 0;
  uint32_t limit = 0;
  std::string text{};
  std::vector<Node> children{};

  bool operator==(const Node&) const = default;
  [[nodiscard]] Shape shape() const { return harness::shape(construct); }
  [[nodiscard]] bool is(Construct other) const { return construct == other; }
  [[nodiscard]] bool is(Shape other) const { return shape() == other; }
  [[nodiscard]] bool empty() const { return is(Construct::kSequence) && children.empty(); }
  [[nodiscard]] bool captures() const {
    return is(Construct::kCapture) || is(Construct::kNamedCapture);
  }
  [[nodiscard]] bool refers_by_number() const {
    return is(Construct::kBackreference) || is(Construct::kCall) || is(Construct::kIfGroup);
  }
  [[nodiscard]] bool refers_by_name() const {
    return is(Construct::kNamedBackreference) || is(Construct::kNamedCall) ||
           is(Construct::kIfName);
  }
  [[nodiscard]] bool calls() const {
    return is(Construct::kCall) || is(Construct::kNamedCall) || is(Construct::kRecursion);
  }
  [[nodiscard]] bool sets_flags() const {
    return is(Construct::kFlagSetting) || is(Construct::kFlagGroup);
  }
  // Whether a repeat is written with braces.
  [[nodiscard]] bool is_counted() const {
    return spelling != kShortCount || value > 1 ||
           (limit != kUnbounded && (limit != 1 || value != 0));
  }
  [[nodiscard]] const Node& body() const { return children.front(); }
  Node& body() { return children.front(); }
};

inline Node literal(char32_t character) {
  return {.construct = Construct::kLiteral, .value = character};
}
// The pattern that matches exactly these bytes.
Node literals(std::string_view bytes);
Node repeat(Construct kind, Node body, uint32_t least, uint32_t most);

template <typename... Children>
Node make(Construct construct, Children&&... children) {
  Node node{.construct = construct};
  node.children.reserve(sizeof...(children));
  (node.children.push_back(std::forward<Children>(children)), ...);
  return node;
}

// Visits parents before their children.
template <typename Tree, typename Visit>
void walk(Tree& node, const Visit& visit) {
  visit(node);
  for (auto& child : node.children) walk(child, visit);
}

template <typename Test>
bool any_node(const Node& node, const Test& test) {
  return test(node) || std::ranges::any_of(
                           node.children, [&](const Node& child) { return any_node(child, test); });
}

// How many characters a match can span. References and unknown constructs can span any number.
struct Width {
  uint32_t least = 0;
  uint32_t most = 0;
};
Width width(const Node& node);

// The capture that `reference` refers to, if there is one.
const Node* target(const Node& root, const Node& reference);

// After an edit, restores what the parser guarantees: lists are flat, a `wrapper` group stands
// wherever precedence needs one, and captures are numbered in order, with references following
// them.
void tidy(Node& root, Construct wrapper);

}  // namespace harness
