// Repeats: the order in which counts are tried, what an iteration does to the captures of the one
// before, and how a loop ends when an iteration matches nothing.
#include "oracles/spec/matcher.hpp"

namespace harness::spec {

using enum Construct;

// The same as `loop`, without a level of recursion for each character.
Matcher::Exit Matcher::run_of_characters(const Term& term, size_t at, const Scope& scope,
                                         Next next) {
  const auto after = [&](size_t count) { return scope.backwards ? at - count : at + count; };
  const auto extends = [&](size_t count) {
    budget_.spend();
    if (count == term.limit || (scope.backwards && count == at)) return false;
    return subject_.matches(term.body(), after(scope.backwards ? count + 1 : count));
  };
  size_t count = 0;
  if (term.is(kLazyRepeat)) {
    do {
      const Exit exit = count >= term.value ? next(after(count)) : Exit{};
      if (!exit.failed()) return exit;
    } while (extends(count++));
    return {};
  }
  while (extends(count)) ++count;
  for (++count; count-- > term.value;) {
    const Exit exit = next(after(count));
    if (!exit.failed()) return exit;
  }
  return {};
}

bool Matcher::first_visit(const Term& term, uint64_t copy, size_t at) {
  return !automaton_ || visited_.emplace(&term, copy, at).second;
}

// An automaton writes `x{2,}` out as `xx+`, and `x*` as `(?:x+)?`. So from the least count on, the
// iterations of an endless loop are one copy of its body.
static uint64_t copy_for(const Term& loop, uint64_t outer, uint32_t count) {
  const uint32_t last = loop.limit == kUnbounded ? std::max(loop.value, 1U) : loop.limit;
  return outer * (uint64_t{last} + 1) + std::min(count, last);
}

// Goes on after `count` iterations.
Matcher::Exit Matcher::loop(const Term& term, uint32_t count, size_t at, const Scope& scope,
                            Next next) {
  if (count < term.value) return iterate(term, count + 1, at, scope, next);
  const auto leave = [&] {
    // `(?:a(b)?)+` on "aba": some engines unset a group that is repeated no times.
    if (count > 0 || stances_.loop_captures != "reset-if-optional") return next(at);
    Captures fewer = captures_;
    for (const uint32_t group : term.groups) {
      if (fewer[group] &&
          doubts_.either("the manual does not say which captures a loop forgets", &term, group))
        fewer[group].reset();
    }
    return with_captures(std::move(fewer), at, next);
  };
  if (count == term.limit) return leave();
  // Only in an endless loop over a body that can be empty is the first choice apart from the rest.
  const bool one_choice = automaton_ && count == 0 && term.limit == kUnbounded &&
                          width_of(term.body(), pattern_).least > 0;
  if (!first_visit(term, copy_for(term, scope.copy, one_choice ? 1 : count), at)) return {};
  const bool lazy = term.is(kLazyRepeat);
  const Exit exit = lazy ? leave() : iterate(term, count + 1, at, scope, next);
  if (!exit.failed()) return exit;
  return lazy ? iterate(term, count + 1, at, scope, next) : leave();
}

// Matches iteration number `count`.
Matcher::Exit Matcher::iterate(const Term& term, uint32_t count, size_t at, const Scope& scope,
                               Next next) {
  Scope inner = scope;
  inner.copy = copy_for(term, scope.copy, count);
  const bool watch =
      stances_.empty_loops == "undocumented" || stances_.empty_loops == "checks-captures";
  const Captures before = watch ? captures_ : Captures();
  const auto again = [&](size_t end) {
    if (end != at || automaton_) return loop(term, count, end, scope, next);
    return after_empty_iteration(term, count, at, before, scope, next);
  };
  // `(?:a+){2}+` fails on "aa" if the first iteration gives nothing back to the second.
  const bool once =
      !stances_.possessive_iterations.empty() && term.node->is(kPossessiveRepeat) &&
      doubts_.either("the manual does not say whether each iteration is possessive", &term);
  const auto body = [&](size_t from) {
    return once ? atomic(term, from, inner, again) : match(term.body(), from, inner, again);
  };
  if (stances_.loop_captures.empty() || term.groups.empty()) return body(at);
  Captures fewer = captures_;
  for (const uint32_t group : term.groups) {
    const bool whole_body = term.body().is(kCapture) && term.body().value == group;
    if (stances_.loop_captures == "reset" ||
        (fewer[group] && !whole_body &&
         doubts_.either("the manual does not say which captures a loop forgets", &term, group)))
      fewer[group].reset();
  }
  return with_captures(std::move(fewer), at, body);
}

Matcher::Exit Matcher::after_empty_iteration(const Term& term, uint32_t count, size_t at,
                                             const Captures& before, const Scope& scope,
                                             Next next) {
  const std::string_view stance = stances_.empty_loops;
  const bool optional = count > term.value;
  const bool endless = term.limit == kUnbounded;
  const auto either = [&](int question) {
    return doubts_.either("the manual does not say how a loop ends on an empty iteration", &term,
                          question);
  };
  bool goes_on = count < term.value;
  if (stance.empty()) {
    goes_on = goes_on || !endless;
  } else if (stance == "ecmascript") {
    if (optional) return {};
    goes_on = true;
  } else if (stance == "ends-the-loop") {
    goes_on = goes_on || (count < term.limit && !optional && either(0));
  } else {
    doubts_.admit_others();
    bool captured = false;
    bool only_moved = false;  // a group was empty, and is now empty at another place
    for (size_t group = 1; group < before.size(); ++group) {
      if (before[group] == captures_[group]) continue;
      captured = true;
      only_moved |= before[group] && before[group]->start == before[group]->end;
    }
    if (optional && (stance != "checks-captures" || only_moved || pattern_.has_references) &&
        either(1))
      return {};
    goes_on = count < term.limit && (!optional || !endless || captured) && either(goes_on ? 2 : 0);
  }
  return goes_on ? loop(term, count, at, scope, next) : next(at);
}

}  // namespace harness::spec
