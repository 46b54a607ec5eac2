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
  [[nodiscard]] bool refers_to_group() const { return refers_by_number() || refers_by_name(); }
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
  // Whether a repeat is written with no lower bound, as `{,2}`.
  [[nodiscard]] bool has_open_count() const {
    return spelling == kOpenCount && value == 0 && limit != kUnbounded;
  }
  // The larger of a repeat's two counts, or the only one if it is endless.
  [[nodiscard]] uint32_t largest_count() const { return limit == kUnbounded ? value : limit; }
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

inline bool has_construct(const Node& root, Construct construct) {
  return any_node(root, [construct](const Node& node) { return node.is(construct); });
}

// How many characters a match can span. References and unknown constructs can span any number.
struct Width {
  uint32_t least = 0;
  uint32_t most = 0;

  // Of this and then another, of this or another, and of this so many times over.
  [[nodiscard]] Width then(Width next) const;
  [[nodiscard]] Width either(Width other) const;
  [[nodiscard]] Width times(uint32_t fewest, uint32_t limit) const;
};
Width width(const Node& node);

// The capture that `reference` refers to, if there is one.
const Node* target(const Node& root, const Node& reference);

// After an edit, restores what the parser guarantees: lists are flat, a `wrapper` group stands
// wherever precedence needs one, and captures are numbered in order, with references following
// them.
void tidy(Node& root, Construct wrapper);

}  // namespace harness
