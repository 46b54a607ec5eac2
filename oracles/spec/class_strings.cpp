// Classes that hold strings, as `[\q{ab|c}d]` does. The rules are those of ECMA-262, under
// MayContainStrings and CompileAtom.
#include "model/pattern/class_algebra.hpp"
#include "oracles/spec/result.hpp"
#include "oracles/spec/term.hpp"

namespace harness::spec {
namespace {

using enum Construct;

// Judged by syntax alone, so `[\q{ab}--\q{ab}]` may.
bool may_hold_strings(const Node& node) {
  if (node.is(kClassString))
    return std::ranges::any_of(node.children, [](const Node& part) { return part.is(kSequence); });
  if (node.is(kIntersection)) return std::ranges::all_of(node.children, may_hold_strings);
  if (node.is(kDifference)) return may_hold_strings(node.body());
  return std::ranges::any_of(node.children, may_hold_strings);
}

}  // namespace

Term with_class_strings(Term set, const Setting& setting) {
  const Node& root = *set.node;
  std::vector<const Node*> strings;
  walk(root, [&](const Node& node) {
    if (is_negated(node.construct) && may_hold_strings(node))
      refuse("a negated class may hold strings");
    if (!node.is(kClassString)) return;
    for (const Node& part : node.children) {
      if (part.is(kSequence)) strings.push_back(&part);
    }
  });
  if (strings.empty()) return set;

  const auto folded = [&](const Node& character) -> char32_t {
    const std::u32string_view group = setting.language.unicode->fold_group(character.value);
    return set.modes.ignore_case && !group.empty() ? group.front() : character.value;
  };
  const auto holds = [&](this const auto& in, const Node& node, const Node& string) -> bool {
    const auto& parts = node.children;
    if (is_negated(node.construct)) return false;
    if (node.is(kIntersection)) return in(parts[0], string) && in(parts[1], string);
    if (node.is(kDifference)) return in(parts[0], string) && !in(parts[1], string);
    if (node.is(kSymmetricDifference)) return in(parts[0], string) != in(parts[1], string);
    return std::ranges::any_of(parts, [&](const Node& part) {
      if (!node.is(kClassString)) return in(part, string);
      return part.is(kSequence) &&
             std::ranges::equal(part.children, string.children, {}, folded, folded);
    });
  };
  std::erase_if(strings, [&](const Node* string) { return !holds(root, *string); });

  // The longest is tried first. So single characters come last, but for the empty string.
  std::ranges::stable_sort(strings, std::greater(),
                           [](const Node* string) { return string->children.size(); });
  Term choice{.construct = kAlternation};
  for (const Node* string : strings) {
    if (string->empty()) break;
    Term& branch = choice.children.emplace_back();
    for (const Node& character : string->children)
      branch.children.push_back({kLiteral, &character, set.modes, character.value});
  }
  choice.children.push_back(std::move(set));
  if (!strings.empty() && strings.back()->empty()) choice.children.emplace_back();
  return choice;
}

}  // namespace harness::spec
