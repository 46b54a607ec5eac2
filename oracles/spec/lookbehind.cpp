// How wide a term is, and which widths a dialect allows in a lookbehind.
#include "oracles/spec/result.hpp"
#include "oracles/spec/term.hpp"

namespace harness::spec {
namespace {

using enum Construct;

uint32_t capped(uint64_t count) {
  return static_cast<uint32_t>(std::min<uint64_t>(count, kUnbounded));
}

// `followed` holds the groups whose references are being measured, so that a recursion ends.
Width measure(const Term& term, const Pattern& pattern, std::vector<uint32_t>& followed) {
  if (term.is_single()) return {1, 1};
  if (term.is(Shape::kSet)) return {1, term.is(kLineBreak) ? 2 : kUnbounded};
  if (term.is(Shape::kLook) || term.is(kDefine)) return {0, 0};
  if (term.is(Shape::kReference)) {
    if (term.groups.size() > 1 || has(followed, term.groups[0]) || followed.size() > 4)
      return {0, kUnbounded};
    followed.push_back(term.groups[0]);
    const Width width = measure(pattern.group(term.groups[0]), pattern, followed);
    followed.pop_back();
    return width;
  }
  const bool choice = term.is(kAlternation) || term.is(Shape::kCondition);
  Width total{choice ? kUnbounded : 0, 0};
  for (const Term& child : std::span(term.children).subspan(term.is(kIfLook) ? 1 : 0)) {
    const Width part = measure(child, pattern, followed);
    total = choice ? Width{std::min(total.least, part.least), std::max(total.most, part.most)}
                   : Width{capped(uint64_t{total.least} + part.least),
                           capped(uint64_t{total.most} + part.most)};
  }
  if (!term.is(Shape::kRepeat)) return total;
  return {capped(uint64_t{total.least} * term.value), capped(uint64_t{total.most} * term.limit)};
}

}  // namespace

Width width_of(const Term& term, const Pattern& pattern) {
  std::vector<uint32_t> followed;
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
  const auto is_unclear = [&](const Term& term) {
    // A part that varies may leave the whole fixed, as in `(?<=(?:a?){0})`, or `(?<=(?:)?)`.
    const bool hidden = term.is(Shape::kRepeat) && !varies(term) &&
                        (term.value != term.limit || varies(term.body()));
    const bool expands =
        setting.stances.folding == "full" && term.modes.ignore_case && term.is_single() &&
        !term.is(kDot) &&
        (!term.is(kLiteral) || !setting.language.unicode->expansion(term.value).empty());
    return hidden || expands || term.is(Shape::kReference) || term.is(Shape::kCondition) ||
           term.is(kAccept) || term.is(kFail) || (term.is(kGrapheme) && !stance.empty());
  };
  const uint32_t most = width_of(body, pattern).most;
  if (find_term(body, is_unclear) != nullptr || (most > 255 && most != kUnbounded))
    abstain("the manual does not say how wide this lookbehind is");
  if (stance == "undocumented") {
    if (varies(body)) abstain("the manual does not say whether a lookbehind may vary in width");
  } else if (stance == "bounded" || stance == "up-to-255") {
    if (most == kUnbounded) refuse("a lookbehind has no greatest width");
  } else if (stance == "one-width" ? varies(body)
                                   : std::ranges::any_of(branches_of(body), varies)) {
    // The tree of `(?<=(?:a|bc))` differs from that of `(?<=a|bc)`; an engine's may not.
    if (stance == "fixed-branches" &&
        find_term(body, [](const Term& term) { return term.is(kAlternation); }) != nullptr)
      abstain("the manual does not say how wide this lookbehind is");
    refuse("a lookbehind varies in width");
  }
}

}  // namespace harness::spec
