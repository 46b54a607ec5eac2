#include "model/pattern/class_algebra.hpp"

#include <utility>

namespace harness {
namespace {

using enum Construct;

// How tightly a part of an extended class holds together.
int binding(const Node& node) {
  if (node.is(kSetOr) || node.is(kSetMinus) || node.is(kSetXor)) return 0;
  return node.is(kSetAnd) ? 1 : 2;
}

bool is_character(const Node& node) { return node.is(Shape::kCharacter); }

// Outside its brackets, an extended class takes a character only as an escape.
bool is_extended_operand(const Node& node) {
  if (is_character(node)) return !node.is(kLiteral) && !node.is(kQuoted);
  return is_extended_operator(node.construct) || positive(node.construct) == kClass ||
         positive(node.construct) == kPosix ||
         (node.is(Shape::kSet) && fits_in_class(node.construct));
}

bool is_bracket_member(const Node& node) {
  if (node.is(kSequence))
    return !node.empty() && std::ranges::all_of(node.children, is_bracket_member);
  return node.is(kRaw) || (fits_in_class(node.construct) && !is_extended_operator(node.construct));
}

void splice_sequences(std::vector<Node>& members) {
  if (std::ranges::none_of(members, [](const Node& member) { return member.is(kSequence); }))
    return;
  for (Node& member : std::exchange(members, {})) {
    if (member.is(kSequence)) {
      std::ranges::move(member.children, std::back_inserter(members));
    } else {
      members.push_back(std::move(member));
    }
  }
}

}  // namespace

bool has_compound_operand(const Node& node) {
  return is_bracket_operator(node.construct) &&
         std::ranges::any_of(node.children, [&](const Node& operand) {
           return operand.is(kSequence) || operand.is(kRange) ||
                  (is_bracket_operator(operand.construct) && !operand.is(node.construct));
         });
}

bool has_fitting_parts(const Node& node) {
  const std::vector<Node>& parts = node.children;
  if (node.is(kExtendedClass) && parts.size() != 1) return false;
  if (node.is(kExtendedClass) || is_extended_operator(node.construct))
    return std::ranges::all_of(parts, is_extended_operand);
  if (node.is(kClassString)) {
    return std::ranges::all_of(parts, [](const Node& part) {
      return is_character(part) ||
             (part.is(kSequence) && std::ranges::all_of(part.children, is_character));
    });
  }
  return (!is_bracket(node.construct) && !is_bracket_operator(node.construct)) ||
         std::ranges::all_of(parts, is_bracket_member);
}

void tidy_class(Node& node) {
  std::vector<Node>& parts = node.children;
  if (parts.empty()) return;
  std::ranges::for_each(parts, tidy_class);
  const auto wrap = [](Construct wrapper, Node& part) { part = make(wrapper, std::move(part)); };
  if (is_bracket(node.construct) || node.is(kSequence)) {
    splice_sequences(parts);
    for (Node& part : parts) {
      if (parts.size() > 1 && is_bracket_operator(part.construct)) wrap(kNestedClass, part);
    }
    if (node.is(kSequence) && parts.size() == 1) node = Node(std::move(parts.front()));
  } else if (is_bracket_operator(node.construct)) {
    if (is_bracket_operator(parts[1].construct)) wrap(kNestedClass, parts[1]);
  } else if (is_extended_operator(node.construct) && !node.is(kSetGroup)) {
    if (binding(parts[0]) < binding(node)) wrap(kSetGroup, parts[0]);
    if (parts.size() > 1 && binding(parts[1]) <= binding(node)) wrap(kSetGroup, parts[1]);
  }
}

}  // namespace harness
