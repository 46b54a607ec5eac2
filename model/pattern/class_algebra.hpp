// Classes that are built from other classes: `[a-z&&[^x]]`, `[\w--\d]`, `[\q{ab|c}]`, and the
// extended class `(?[[a-z]-[x]])`, which has operators of its own.
//
// An operator has two operands, and `!` and `( )` have one. In a bracket, an operator is the only
// child, and an operand of several members is a sequence: `[ab&&c]` is
// class(intersection(sequence(a b) c)). The children of a class-string are its alternatives.
#pragma once

#include "model/pattern/pattern.hpp"

namespace harness {

// `[` or `[^`, whether it stands in another class or not.
constexpr bool is_bracket(Construct construct) {
  return positive(construct) == Construct::kClass || positive(construct) == Construct::kNestedClass;
}
constexpr bool is_bracket_operator(Construct construct) {
  return construct >= Construct::kIntersection && construct <= Construct::kSymmetricDifference;
}
constexpr bool is_extended_operator(Construct construct) {
  return construct >= Construct::kSetOr && construct <= Construct::kSetGroup;
}
// Whether it is one of the constructs that this file is about.
constexpr bool is_class_algebra(Construct construct) {
  return construct == Construct::kExtendedClass ||
         (construct >= Construct::kNestedClass && construct <= Construct::kSetGroup);
}
inline bool has_class_algebra(const Node& set) {
  return any_node(set, [](const Node& node) { return is_class_algebra(node.construct); });
}

// Whether a class holds one character, given a test of whether a plain member does.
template <typename Test>
bool class_holds(const Node& node, const Test& in_member) {
  using enum Construct;
  const auto in = [&](const Node& part) { return class_holds(part, in_member); };
  const std::vector<Node>& parts = node.children;
  switch (node.construct) {
    case kSequence:
    case kClass:
    case kNestedClass:
    case kExtendedClass:
    case kSetGroup:
    case kSetOr: return std::ranges::any_of(parts, in);
    case kNotClass:
    case kNotNestedClass:
    case kSetNot: return std::ranges::none_of(parts, in);
    case kIntersection:
    case kSetAnd: return in(parts[0]) && in(parts[1]);
    case kDifference:
    case kSetMinus: return in(parts[0]) && !in(parts[1]);
    case kSymmetricDifference:
    case kSetXor: return in(parts[0]) != in(parts[1]);
    case kClassString:
      return std::ranges::any_of(
          parts, [&](const Node& part) { return part.is(Shape::kCharacter) && in(part); });
    default: return in_member(node);
  }
}

// Whether the operator has an operand that ECMAScript's grammar lacks: a range, several members, or
// another kind of operation, as in `[a-c&&b]`, `[ab&&b]` and `[a--b&&c]`.
bool has_compound_operand(const Node& node);

// Whether the children of a class, or of a part of one, can be written where they stand.
bool has_fitting_parts(const Node& node);

// The part of `tidy` for a class: brackets stand wherever precedence needs them.
void tidy_class(Node& node);

}  // namespace harness
