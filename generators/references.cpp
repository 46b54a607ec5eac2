// The last step in making a pattern: giving each reference a group to refer to.
#include "generators/patterns.hpp"

namespace harness {
namespace {

using enum Construct;

constexpr std::array<std::string_view, 4> kGroupNames{"n", "m", "a1", "long_name_of_a_group"};

}  // namespace

void PatternMaker::finish(Node& root) {
  tidy(root, dialects_.wrapper);
  resolve_references(root);
  if (!has_references_ || !any_node(root, [](const Node& node) { return node.calls(); })) return;
  // Recursion that consumes nothing first never ends, by design, and takes each engine to its
  // limit. A little is kept, since an engine must survive it.
  const bool tolerated = dice_.one_in(32);
  if (guard_recursion(root, root, {}, tolerated ? 1 : 0) > 0) tidy(root, dialects_.wrapper);
}

// Puts a character before each left-recursive call but the first `spared`, and counts such calls.
// `entered` holds the groups that matching can have entered without consuming anything since.
int PatternMaker::guard_recursion(Node& node, const Node& root, std::vector<const Node*> entered,
                                  int spared) {
  if (&node == &root || node.captures()) entered.push_back(&node);
  if (node.calls()) {
    if (!has(entered, node.is(kRecursion) ? &root : target(root, node))) return 0;
    if (spared <= 0)
      node = make(kSequence, character(dice_.pick(alphabet_.pattern), false), std::move(node));
    return 1;
  }
  int found = 0;
  for (Node& child : node.children) {
    const bool moves = node.is(kSequence) && width(child).least > 0;
    found += guard_recursion(child, root, entered, spared - found);
    if (moves) entered.clear();
  }
  return found;
}

// A second group lets two call each other, or share a name while only one of them is set.
void PatternMaker::add_groups(Node& root) {
  Node groups = make(kCapture, part(dice_.between(1, 3)));
  if (shares_names_ || dice_.one_in(4)) {
    Node second = make(kCapture, part(dice_.between(1, 3)));
    const bool either = dialects_.has(kAlternation) && dice_.one_in(2);
    groups = make(either ? kAlternation : kSequence, std::move(groups), std::move(second));
  }
  // A group that is only to be called is written `(...){0}`.
  if (dialects_.has(kRepeat) && dice_.one_in(4) &&
      any_node(root, [](const Node& node) { return node.calls(); }))
    groups = repeat(kRepeat, std::move(groups), 0, 0);
  root = dice_.one_in(4) ? make(kSequence, std::move(root), std::move(groups))
                         : make(kSequence, std::move(groups), std::move(root));
  tidy(root, dialects_.wrapper);
}

void PatternMaker::resolve_references(Node& root) {
  const auto dangles = [](const Node& node) {
    return (node.refers_by_number() && node.value == 0) ||
           (node.refers_by_name() && node.text.empty());
  };
  const auto captures = [](const Node& node) { return node.captures(); };
  if (has_references_ && any_node(root, dangles) && !any_node(root, captures)) add_groups(root);
  if (!has_references_ && !any_node(root, [](const Node& node) { return node.is(kNamedCapture); }))
    return;

  std::vector<Node*> groups;
  walk(root, [&](Node& node) {
    if (node.captures()) groups.push_back(&node);
  });
  const auto name_group = [&](Node& group) {
    if (!group.is(kNamedCapture)) group.spelling = 0;
    group.construct = kNamedCapture;
    if (!group.text.empty()) return;
    if (shares_names_) {
      group.text = kGroupNames.front();
      return;
    }
    group.text = kGroupNames[dice_.skewed(kGroupNames.size())];
    if (!dialects_.same_dialect || !dice_.one_in(4)) group.text += std::to_string(group.value);
  };
  size_t opened = 0;
  walk(root, [&](Node& node) {
    if (node.captures()) ++opened;
    if (node.is(kNamedCapture)) name_group(node);
    if (!dangles(node)) return;
    // Usually refer to a group that is already open, since many dialects refuse forward references.
    Node& group = *groups[dice_.below(opened == 0 || node.calls() || dice_.one_in(8) ? groups.size()
                                                                                     : opened)];
    if (node.refers_by_name()) {
      name_group(group);
      node.text = group.text;
      if (shares_names_) name_group(*dice_.pick(groups));
    } else {
      node.value = group.value;
    }
  });
}

}  // namespace harness
