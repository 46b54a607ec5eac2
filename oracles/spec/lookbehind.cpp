// How wide a term is, and which widths a dialect allows in a lookbehind.
#include "model/pattern/charset.hpp"
#include "model/pattern/quirks.hpp"
#include "oracles/spec/following.hpp"
#include "oracles/spec/term.hpp"

namespace harness::spec {
namespace {

using enum Construct;

Width measure(const Term& term, const Pattern& pattern, Following<uint32_t>& followed) {
  followed.step();
  if (term.is_single()) return {1, 1};
  if (term.is(Shape::kSet)) return {1, term.is(kLineBreak) ? 2 : kUnbounded};
  if (term.is(Shape::kLook) || term.is(kDefine) || term.is_own("non-atomic-lookahead"))
    return {0, 0};
  if (term.is_own("absent")) return {0, kUnbounded};
  if (term.is(Shape::kReference)) {
    if (term.groups.size() > 1 || has(followed.open, term.groups[0]) || followed.open.size() > 4)
      return {0, kUnbounded};
    followed.open.push_back(term.groups[0]);
    const Width width = measure(pattern.group(term.groups[0]), pattern, followed);
    followed.open.pop_back();
    return width;
  }
  const bool choice = term.is(kAlternation) || term.is(Shape::kCondition);
  Width total{choice ? kUnbounded : 0, 0};
  for (const Term& child : std::span(term.children).subspan(term.is(kIfLook) ? 1 : 0)) {
    const Width part = measure(child, pattern, followed);
    total = choice ? total.either(part) : total.then(part);
  }
  return term.is(Shape::kRepeat) ? total.times(term.value, term.limit) : total;
}

// Whether ignoring case may let the term match several characters, as `[ß]` matches `ss`.
bool may_expand(const Term& term, const Setting& setting) {
  if (!setting.full_folding || !term.modes.ignore_case || !term.is_single() || term.is(kDot))
    return false;
  // `contains` knows these sets only roughly beyond ASCII.
  const auto rough = [](const Node& set) {
    return has(std::array{kProperty, kPosix, kWord}, positive(set.construct));
  };
  return any_node(*term.node, rough) ||
         std::ranges::any_of(setting.language.unicode->expansions(), [&](const auto& expansion) {
           return contains(*term.node, expansion.first);
         });
}

// Whether PCRE2's conditions for a reference in a lookbehind are plainly met.
bool is_plain_reference(const Term& reference, const Term& lookbehind, const Pattern& pattern,
                        const Setting& setting) {
  const Term& group = pattern.group(reference.groups[0]);
  const auto is_intricate = [&](const Term& term) {
    return &term == &lookbehind || term.is(Shape::kReference) || term.is(Shape::kCondition) ||
           term.is(Shape::kDirective) ||
           (term.is(Shape::kRepeat) && (term.value != term.limit || term.limit == 0));
  };
  return setting.stances.lookbehind_references.empty() &&
         (setting.stances.lookbehind.empty() || setting.stances.lookbehind == "bounded") &&
         reference.groups.size() == 1 && !setting.flags.has("match-unset-backref") &&
         find_term(group, is_intricate) == nullptr &&
         find_term(pattern.root, [](const Term& term) { return term.is(kBranchReset); }) == nullptr;
}

// Whether some part surely matches texts of two lengths, whatever the width of the other parts.
bool plainly_varies(const Term& term, const Pattern& pattern) {
  if (term.is(Shape::kLook) || term.is(Shape::kCondition) || term.is(kOwnGroup) ||
      (term.is(Shape::kRepeat) && term.limit == 0))
    return false;
  const auto refers = [](const Term& part) {
    return part.is(Shape::kReference) || part.is(Shape::kCondition);
  };
  if (term.is(Shape::kRepeat) && term.value != term.limit &&
      width_of(term.body(), pattern).least > 0 && find_term(term, refers) == nullptr)
    return true;
  return term.is(kLineBreak) || std::ranges::any_of(term.children, [&](const Term& part) {
           return plainly_varies(part, pattern);
         });
}

}  // namespace

Width width_of(const Term& term, const Pattern& pattern) {
  Following<uint32_t> followed;
  return measure(term, pattern, followed);
}

void check_lookbehind(const Term& lookbehind, const Pattern& pattern, const Setting& setting) {
  const std::string_view stance = setting.stances.lookbehind;
  if (stance == "any") return;
  const Term& body = lookbehind.body();
  const auto varies = [&](const Term& term) {
    const Width width = width_of(term, pattern);
    return width.least != width.most;
  };
  const auto holds = [&](const auto& test) { return find_term(body, test) != nullptr; };
  const bool plain_only = !setting.stances.lookbehind_contents.empty();
  if (plain_only && stance == "fixed-branches" && lookbehind.is(kNotLookbehind) &&
      holds([](const Term& term) { return term.is(kCapture); }))
    refuse("a negative lookbehind holds a capturing group");
  const bool bounded = stance == "bounded" || stance == "up-to-255";
  const bool fixed = !bounded && stance != "undocumented";
  const bool ends_early =
      holds([](const Term& term) { return term.is(kAccept) || term.is(kFail); });
  if (fixed && !ends_early && plainly_varies(body, pattern)) refuse("a lookbehind varies in width");

  if (plain_only && has_quirk(*lookbehind.node, "elaborate lookbehind"))
    abstain("the manual does not say what a lookbehind may hold");
  const auto is_unclear = [&](const Term& term) {
    // A part that varies may leave the whole fixed, as in `(?<=(?:a?){0})`, or `(?<=(?:)?)`.
    if (term.is(Shape::kRepeat))
      return !varies(term) && (term.value != term.limit || varies(term.body()));
    if (term.is(Shape::kReference)) return !is_plain_reference(term, lookbehind, pattern, setting);
    // The tree of `(?<=(?:a|bc))` differs from that of `(?<=a|bc)`; an engine's may not.
    if (term.is(kAlternation)) return stance == "fixed-branches" && &term != &body && varies(term);
    return may_expand(term, setting) || term.is(Shape::kCondition) || term.is_own("absent") ||
           (term.is(kGrapheme) && !stance.empty());
  };
  const uint32_t most = width_of(body, pattern).most;
  if (ends_early || holds(is_unclear) || (most > 255 && most != kUnbounded))
    abstain("the manual does not say how wide this lookbehind is");
  if (stance == "undocumented" && varies(body))
    abstain("the manual does not say whether a lookbehind may vary in width");
  if (bounded && most == kUnbounded) refuse("a lookbehind has no greatest width");
  if (fixed &&
      (stance == "one-width" ? varies(body) : std::ranges::any_of(branches_of(body), varies)))
    refuse("a lookbehind varies in width");
}

}  // namespace harness::spec
