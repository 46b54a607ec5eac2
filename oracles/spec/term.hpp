// A pattern as a dialect reads it. Where a Node keeps how something was written, a Term holds what
// it means: flags have reached the terms that they govern, blanks and comments are gone, and groups
// have their final numbers.
#pragma once

#include <list>
#include <vector>

#include "oracles/spec/setting.hpp"

namespace harness::spec {

struct Term {
  // Every character is a kLiteral, every capturing group a kCapture, and every reference is by
  // number. A repeat is greedy or lazy: a possessive one is inside a kAtomic.
  Construct construct = Construct::kSequence;
  const Node* node = nullptr;  // as written; it outlives the term
  Modes modes{};
  uint32_t value = 0;              // a character, a group's number, or a repeat's least count
  uint32_t limit = 0;              // a repeat's greatest count
  std::vector<uint32_t> groups{};  // that a reference may mean, or that a repeat holds
  bool in_own_group = false;       // a reference inside the group that it refers to
  std::vector<Term> children{};    // of a condition: any assertion, then the two outcomes

  [[nodiscard]] bool is(Construct other) const { return construct == other; }
  [[nodiscard]] bool is(Shape other) const { return shape(construct) == other; }
  [[nodiscard]] const Term& body() const { return children.front(); }
  // For a construct that the dialect declares under `own_groups` or `own_atoms`.
  [[nodiscard]] bool is_own(std::string_view own) const {
    return node != nullptr && (node->is(Construct::kOwnGroup) || node->is(Construct::kOwnAtom)) &&
           node->text == own;
  }
  // Whether it always matches exactly one character.
  [[nodiscard]] bool is_single() const {
    return is(Construct::kLiteral) || is(Shape::kClass) ||
           (is(Shape::kSet) && !is(Construct::kLineBreak) && !is(Construct::kGrapheme));
  }
};

struct Pattern {
  Term root;
  uint32_t groups = 0;
  bool has_references = false;
  std::list<Node> own_nodes{};  // for terms that the query's tree does not hold as they are read

  // The first group with this number; the whole pattern for 0.
  [[nodiscard]] const Term& group(uint32_t number) const;
};

// Refuses or abstains by throwing.
Pattern read_pattern(const Node& root, const Setting& setting);

// How many characters a term can span.
Width width_of(const Term& term, const Pattern& pattern);
// Refuses a lookbehind whose width the dialect does not allow.
void check_lookbehind(const Term& lookbehind, const Pattern& pattern, const Setting& setting);
// Refuses a call that leads to a recursion that cannot end.
void check_recursion(const Term& call, const Pattern& pattern);
// The class itself, or an alternation if it holds strings.
Term with_class_strings(Term set, const Setting& setting);
// Takes a bracket expression off the front of `text`, as POSIX reads it.
Node take_posix_bracket(std::string_view& text);

template <typename Test>
const Term* find_term(const Term& term, const Test& test) {
  if (test(term)) return &term;
  for (const Term& child : term.children) {
    if (const Term* found = find_term(child, test)) return found;
  }
  return nullptr;
}

// The branches of an alternation, or else the term itself.
inline std::span<const Term> branches_of(const Term& term) {
  return term.is(Construct::kAlternation) ? std::span(term.children) : std::span(&term, 1);
}

}  // namespace harness::spec
