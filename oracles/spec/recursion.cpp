// Recursions that cannot end, for the dialects that refuse them.
#include "oracles/spec/following.hpp"
#include "oracles/spec/term.hpp"

namespace harness::spec {
namespace {

using enum Construct;

// Which paths lead back to a group that is still being matched: some path on which nothing has been
// consumed, or every path.
enum class Path : uint8_t { kLeftmost, kEvery };

// A reference, a condition, an own group or a `{0}` makes that hard to tell. If `surely`, they
// count against it.
bool recurses(const Term& term, Path path, bool surely, const Pattern& pattern,
              Following<const Term*>& followed) {
  followed.step();
  std::vector<const Term*>& open = followed.open;
  const auto inside = [&](const Term& part) {
    return recurses(part, path, surely, pattern, followed);
  };
  if (term.is(Shape::kReference) && term.node->calls()) {
    const Term& group = pattern.group(term.groups[0]);
    if (has(open, &group)) return true;
    if (open.size() > 5) abstain("calls nest too deeply to tell whether they recurse");
    open.push_back(&group);
    const bool found = inside(group);
    open.pop_back();
    return found;
  }
  const auto obscures = [](const Term& part) {
    return part.is(Shape::kCondition) || part.is(kOwnGroup) ||
           (part.is(Shape::kReference) && !part.node->calls()) ||
           (part.is(Shape::kRepeat) && part.limit == 0);
  };
  if (surely && obscures(term)) return false;
  if (path == Path::kEvery) {
    if (term.is(kAlternation)) return std::ranges::all_of(term.children, inside);
    return (!term.is(Shape::kRepeat) || term.value > 0) &&
           std::ranges::any_of(term.children, inside);
  }
  for (const Term& part : term.children) {
    if (inside(part)) return true;
    if (!term.is(kSequence)) continue;
    if (find_term(part, obscures) != nullptr && !part.is(Shape::kLook)
            ? surely
            : width_of(part, pattern).least > 0)
      break;
  }
  return false;
}

}  // namespace

void check_recursion(const Term& call, const Pattern& pattern) {
  Following<const Term*> followed;
  const auto endless = [&](bool surely) {
    return recurses(call, Path::kLeftmost, surely, pattern, followed) ||
           recurses(call, Path::kEvery, surely, pattern, followed);
  };
  const auto drops_call = [&](const Term& term) {
    return term.is(Shape::kRepeat) && term.limit == 0 &&
           find_term(term, [&](const Term& part) { return &part == &call; }) != nullptr;
  };
  if (endless(true) && find_term(pattern.root, drops_call) == nullptr)
    refuse("a recursion cannot end");
  if (endless(false)) abstain("the manual does not say whether this recursion counts as endless");
}

}  // namespace harness::spec
