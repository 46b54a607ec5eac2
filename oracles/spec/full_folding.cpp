// Full case folding, in which one character may equal several: `ß` and `ss`, or `ﬁ` and `fi`. The
// matcher comes here only for a subject that holds either form.
#include "oracles/spec/matcher.hpp"

namespace harness::spec {

using enum Construct;

constexpr const char* kSplitFold =
    "the manual does not say whether one character can match across several terms";

// Adjacent literals are folded as one string, so `ss` matches `ß`.
Matcher::Exit Matcher::folded_literals(std::span<const Term> literals, size_t at,
                                       const Scope& scope, Next next) {
  if (scope.backwards) abstain("full case folding is not modelled from right to left");
  const Characters& characters = subject_.characters();
  std::u32string wanted;
  std::set<size_t> boundaries;
  for (const Term& literal : literals)
    boundaries.insert((wanted += characters.folded(literal.value)).size());
  const auto [text, end] = subject_.folded_from(at, wanted.size());
  if (text == wanted) {
    // `ßs` and `sß` fold alike, though no character of one equals any part of the other.
    for (size_t size = 0; at < end; ++at) {
      const size_t part = characters.folded(subject_[at]).size();
      if (part > 1 &&
          (!boundaries.contains(size + part) || (size > 0 && !boundaries.contains(size))))
        abstain(kSplitFold);
      size += part;
    }
    return next(end);
  }
  // The literals end inside a character. The rest of the pattern may go on there, as in `s(?:s)`.
  const bool alone =
      &pattern_.root == literals.data() ||
      (pattern_.root.is(kSequence) && pattern_.root.children.size() == literals.size() &&
       pattern_.root.children.data() == literals.data());
  if (text.starts_with(wanted) && !alone) abstain(kSplitFold);
  return {};
}

// A set matches one character, or the several that one of its members folds to.
Matcher::Exit Matcher::folded_set(const Term& set, size_t at, const Scope& scope, Next next) {
  if (scope.backwards) abstain("full case folding is not modelled from right to left");
  const Characters& characters = subject_.characters();
  const auto& members = set.node->children;
  // An engine may take `[s]` for the literal `s`.
  if (set.is(kClass) && &set != &pattern_.root && at < subject_.size() && members.size() <= 2) {
    const std::u32string text = characters.folded(subject_[at]);
    if (text.size() > 1 && characters.matches(set, text[0]) && !subject_.matches(set, at))
      abstain(kSplitFold);
  }
  std::set<size_t> ends;
  if (subject_.matches(set, at)) ends.insert(at + 1);
  for (const auto& [character, end] : subject_.long_folds_at(at)) {
    const bool listed =
        set.is(kClass) && std::ranges::any_of(members, [&, one = character](const Node& member) {
          const Node& first = member.is(kRange) ? member.children[0] : member;
          return first.is(Shape::kCharacter) && first.value == one &&
                 (!member.is(kRange) || member.children[1].value == one);
        });
    // A dialect that folds a class as a whole may expand what a range or a property holds, too.
    if (listed ||
        (!ends.contains(end) && !stances_.folded_posix.empty() &&
         (set.is(kClass) || set.is(kCategory) || set.is(kProperty)) &&
         characters.matches(set, character) &&
         doubts_.either("the manual does not say whether this set matches several characters", &set,
                        end - at)))
      ends.insert(end);
  }
  std::vector<size_t> order(ends.begin(), ends.end());
  if (order.size() > 2) doubts_.admit_others();
  if (order.size() > 1 &&
      doubts_.either("the manual does not say which length a set tries first", &set))
    std::ranges::reverse(order);
  for (const size_t end : order) {
    if (const Exit exit = next(end); !exit.failed()) return exit;
  }
  return {};
}

}  // namespace harness::spec
