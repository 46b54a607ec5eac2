#include "oracles/spec/matcher.hpp"

#include <utility>

namespace harness::spec {

using enum Construct;

// Each level takes a few stack frames, which are large in a build with sanitizers.
constexpr size_t kDeepestMatch = 2500;

// Runs what follows an atomic group or a lookaround, which cannot see the marks that were set in
// it.
template <typename Marks, typename Rest>
static auto with_first_marks(Marks& marks, size_t count, const Rest& rest) {
  if (marks.size() == count) return rest();
  const Marks all = marks;
  marks.resize(count);
  const auto exit = rest();
  marks = all;
  return exit;
}

Captures Matcher::search(size_t from, bool not_empty_at_start) {
  search_start_ = from;
  visited_.clear();
  marks_.clear();
  Captures best;
  for (size_t start = from; start <= subject_.size(); ++start) {
    const bool tried = subject_.may_start_at(start, start == from);
    const Exit exit = tried ? attempt(start, from, not_empty_at_start, best) : Exit{};
    if (too_deep_) abstain("the specification ran out of depth");
    budget_.abstain_if_exhausted();
    if (!best.empty() || (setting_.anchored && tried) ||
        (setting_.first_line && subject_.newline_at(start) > 0))
      break;
    if (exit.kind != Exit::kCommit && exit.kind != Exit::kSkip) continue;
    // An optimiser may never try a start that cannot match, and then meets no verb there.
    if (stances_.start_optimisation != "none" &&
        doubts_.either("what a verb does depends on which starts an optimiser skips", nullptr,
                       start))
      continue;
    if (exit.kind == Exit::kCommit && !subject_.is_valid())
      abstain("the manual does not say whether (*COMMIT) reaches past invalid UTF-8");
    if (exit.kind == Exit::kCommit) break;
    if (setting_.first_line)
      abstain("the manual does not say whether (*SKIP) can leave the first line");
    start = std::max(start + 1, skip_to_) - 1;
  }
  if (best.size() > 1 && setting_.longest && stances_.captures == "posix" &&
      !pattern_.has_references)
    return posix_captures(pattern_, subject_, *best[0], doubts_, budget_);
  return best;
}

std::set<size_t> Matcher::ends() {
  ends_.emplace();
  search(0, false);
  return *std::exchange(ends_, {});
}

Matcher::Exit Matcher::attempt(size_t start, size_t from, bool not_empty_at_start, Captures& best) {
  if (start > 0 && (setting_.whole_line || (setting_.whole_word && subject_.word_at(start - 1))))
    return {};
  captures_.assign(pattern_.groups + 1, std::nullopt);
  attempt_start_ = match_start_ = start;
  const auto finish = [&](size_t end) -> Exit {
    if (end == match_start_ && (setting_.not_empty || (not_empty_at_start && end == from)))
      return {};
    if (end < subject_.size() && (setting_.whole_line || setting_.end_anchored)) return {};
    if (setting_.whole_word && subject_.word_at(end)) return {};
    if (end + setting_.out_of_reach > subject_.size()) return {};
    if (ends_) return ends_->insert(end), Exit();
    captures_[0] = Extent{match_start_, end};
    if (best.empty() || end > best[0]->end) {
      best = captures_;
    } else if (end == best[0]->end && best != captures_ && pattern_.has_references) {
      abstain("POSIX's rule for groups is not modelled beside a backreference");
    }
    // The longest match is known only when every path has been tried.
    return {setting_.longest ? Exit::kFailed : Exit::kMatched};
  };
  const auto accept = [&](size_t end) {
    const Exit exit = finish(end);
    if (exit.failed()) abstain("the manual does not say what follows if a flag rejects (*ACCEPT)");
    return exit;
  };
  return match(pattern_.root, start, {accept}, finish);
}

Matcher::Exit Matcher::match(const Term& term, size_t at, const Scope& scope, Next next) {
  budget_.spend();
  too_deep_ |= depth_ == kDeepestMatch;
  // A cut that nothing catches, and `search` then abstains. Throwing from here would take longer
  // than all the matching.
  if (too_deep_ || budget_.exhausted()) return {Exit::kCut, &too_deep_};
  ++depth_;
  const Exit exit = dispatch(term, at, scope, next);
  --depth_;
  return exit;
}

Matcher::Exit Matcher::dispatch(const Term& term, size_t at, const Scope& scope, Next next) {
  if (folds_fully(term))
    return term.is(kLiteral) ? folded_literals({&term, 1}, at, scope, next)
                             : folded_set(term, at, scope, next);
  if (term.is_single()) {
    if (scope.backwards) return at > 0 && subject_.matches(term, at - 1) ? next(at - 1) : Exit{};
    return subject_.matches(term, at) ? next(at + 1) : Exit{};
  }
  const auto fail = [](size_t /*at*/) { return Exit{}; };
  switch (term.construct) {
    case kSequence: return sequence(term.children, at, scope, next);
    case kAlternation: return alternation(term, at, scope, next);
    case kCapture: return capture(term, at, scope, next);
    case kAtomic: return atomic(term, at, scope, next);
    case kOwnGroup: return own_group(term, at, scope, next);
    case kLineBreak:
    case kGrapheme: {
      if (scope.backwards) abstain("\\R and \\X are not modelled from right to left");
      const size_t size =
          term.is(kGrapheme) ? subject_.grapheme_at(at) : subject_.line_break_at(at);
      const Exit exit = size > 0 ? next(at + size) : Exit{};
      const bool gives_back = term.is(kLineBreak) && size == 2 && !stances_.line_breaks.empty();
      return gives_back && exit.failed() ? next(at + 1) : exit;
    }
    case kSearchStart:
      if (at > 0 && is_stray(subject_[at - 1])) abstain("\\G follows invalid UTF-8");
      return at == search_start_ ? next(at) : Exit{};
    case kFlagSetting: return next(at);
    case kFail: return {};
    case kAccept: return scope.accept(at);
    case kVerb: return verb(term, at, scope, next);
    case kKeep: {
      const size_t before = std::exchange(match_start_, at);
      const Exit exit = next(at);
      match_start_ = before;
      return exit;
    }
    default: break;
  }
  switch (shape(term.construct)) {
    case Shape::kAssertion: return subject_.satisfies(term, at) ? next(at) : Exit{};
    case Shape::kLook: return look(term, at, scope, false, next, fail);
    case Shape::kCondition: return condition(term, at, scope, next);
    case Shape::kReference:
      return term.node->calls() ? call(term, at, scope, next)
                                : backreference(term, at, scope, next);
    case Shape::kRepeat:
      return term.body().is_single() && !automaton_ && !folds_fully(term.body())
                 ? run_of_characters(term, at, scope, next)
                 : loop(term, 0, at, scope, next);
    default: return match(term.body(), at, scope, next);
  }
}

Matcher::Exit Matcher::sequence(std::span<const Term> terms, size_t at, const Scope& scope,
                                Next next) {
  // A single character leaves nothing to backtrack into, so it needs no level of recursion.
  for (; !scope.backwards && !terms.empty() && terms[0].is_single() && !folds_fully(terms[0]);
       terms = terms.subspan(1)) {
    budget_.spend();
    if (!subject_.matches(terms[0], at++)) return {};
  }
  if (terms.empty()) return next(at);
  size_t run = 0;
  while (run < terms.size() && folds_fully(terms[run]) && terms[run].is(kLiteral)) ++run;
  if (run > 1) {
    return folded_literals(terms.first(run), at, scope, [&](size_t end) {
      return sequence(terms.subspan(run), end, scope, next);
    });
  }
  const auto rest = terms.subspan(scope.backwards ? 0 : 1, terms.size() - 1);
  return match(scope.backwards ? terms.back() : terms.front(), at, scope,
               [&](size_t end) { return sequence(rest, end, scope, next); });
}

Matcher::Exit Matcher::alternation(const Term& term, size_t at, const Scope& scope, Next next) {
  if (!first_visit(term, scope.copy, at)) return {};
  Scope inner = scope;
  inner.branch = &inner;
  for (const Term& branch : term.children) {
    const Exit exit = match(branch, at, inner, next).caught_by(&inner);
    if (!exit.failed()) return exit;
  }
  return {};
}

Matcher::Exit Matcher::capture(const Term& term, size_t at, const Scope& scope, Next next) {
  const auto close = [&](size_t end, Next then) {
    const auto before =
        std::exchange(captures_[term.value], Extent{std::min(at, end), std::max(at, end)});
    const Exit exit = then(end);
    captures_[term.value] = before;
    return exit;
  };
  const auto accept = [&](size_t end) { return close(end, scope.accept); };
  Scope inner = scope;
  inner.accept = accept;
  return match(term.body(), at, inner, [&](size_t end) { return close(end, next); });
}

Matcher::Exit Matcher::atomic(const Term& term, size_t at, const Scope& scope, Next next) {
  if (stances_.start_optimisation == "undocumented" &&
      find_term(term, [](const Term& part) { return part.is(kVerb); }) != nullptr)
    abstain("the manual does not say exactly what a verb does");
  Exit rest;
  const size_t marks = marks_.size();
  const auto once = [&](size_t end) {
    rest = with_first_marks(marks_, marks, [&] { return next(end); });
    return Exit{Exit::kCut, &rest};
  };
  const Exit exit = match(term.body(), at, scope, once);
  return exit.target == &rest ? rest : exit;
}

// Tests a lookaround, then calls `holds` or `fails`. Captures are kept only if the body matched,
// and a negative lookaround keeps them only when it is a condition's test.
Matcher::Exit Matcher::look(const Term& term, size_t at, const Scope& scope, bool as_condition,
                            Next holds, Next fails) {
  const bool negative = is_negated(term.construct);
  Exit rest;
  const size_t marks = marks_.size();
  const auto once = [&](size_t /*end*/) {
    rest = with_first_marks(marks_, marks, [&] { return negative ? fails(at) : holds(at); });
    return Exit{Exit::kCut, &rest};
  };
  Scope inner{once, &inner, negative || as_condition ? &inner : scope.barrier, scope.call};
  inner.backwards = positive(term.construct) == kLookbehind && !stances_.lookbehind_order.empty();
  const Exit exit = positive(term.construct) == kLookahead || inner.backwards
                        ? match(term.body(), at, inner, once)
                        : behind(term, at, inner, once);
  if (exit.target == &rest) return rest;
  if (!exit.caught_by(&inner).failed()) return exit;
  return negative ? holds(at) : fails(at);
}

// Each branch starts as far back as it is wide, and must end where the lookbehind stands.
Matcher::Exit Matcher::behind(const Term& term, size_t at, const Scope& scope, Next next) {
  const auto arrive = [&](size_t end) { return end == at ? next(at) : Exit{}; };
  const Width whole = width_of(term.body(), pattern_);
  // Ignoring case, `(?<=ss)` may hold after the one character `ß`.
  if (find_term(term, [&](const Term& inner) { return folds_fully(inner); }) != nullptr)
    subject_.require_one_to_one(at - std::min<size_t>(whole.most, at), at);
  const bool open = whole.least != whole.most && !stances_.lookbehind.empty();
  const auto either = [&](int question) {
    return open && doubts_.either("the manual does not say which width a lookbehind tries first",
                                  &term, question);
  };
  const bool shortest_first = either(0);
  for (const Term& branch : either(1) ? std::span(&term.body(), 1) : branches_of(term.body())) {
    const Width width = width_of(branch, pattern_);
    const size_t most = std::min<size_t>(width.most, at);
    Scope inner = scope;
    inner.branch = &inner;
    for (size_t i = width.least; i <= most; ++i) {
      const size_t back = shortest_first ? i : most - (i - width.least);
      const Exit exit = match(branch, at - back, inner, arrive).caught_by(&inner);
      if (!exit.failed()) return exit;
    }
  }
  return {};
}

// Of several groups with one name, the first that is set.
std::optional<Extent> Matcher::referred(const Term& reference) {
  for (const uint32_t group : reference.groups) {
    if (!captures_[group]) continue;
    if (reference.in_own_group && !stances_.reopened_groups.empty())
      abstain("the manual does not say what a group holds while it is open again");
    return captures_[group];
  }
  return std::nullopt;
}

Matcher::Exit Matcher::condition(const Term& term, size_t at, const Scope& scope, Next next) {
  const auto outcomes = std::span(term.children).last(2);
  const auto yes = [&](size_t from) { return match(outcomes[0], from, scope, next); };
  const auto no = [&](size_t from) { return match(outcomes[1], from, scope, next); };
  if (term.is(kIfLook)) return look(term.body(), at, scope, true, yes, no);
  return referred(term) ? yes(at) : no(at);
}

Matcher::Exit Matcher::backreference(const Term& term, size_t at, const Scope& scope, Next next) {
  const std::optional<Extent> span = referred(term);
  if (!span) {
    const bool empty =
        stances_.unset_references == "empty" || setting_.flags.has("match-unset-backref") ||
        (!stances_.unset_references.empty() &&
         doubts_.either("the manual does not say what a reference to an unset group matches",
                        &term));
    return empty ? next(at) : Exit{};
  }
  const size_t size = span->end - span->start;
  const size_t room = scope.backwards ? at : subject_.size() - at;
  const size_t first = scope.backwards ? at - size : at;
  if (term.modes.ignore_case && setting_.full_folding)
    subject_.require_one_to_one(0, subject_.size());
  if (size > room) return {};
  for (size_t i = 0; i < size; ++i) {
    budget_.spend();
    if (!subject_.characters().equal(subject_[span->start + i], subject_[first + i],
                                     term.modes.ignore_case))
      return {};
  }
  return next(scope.backwards ? first : at + size);
}

Matcher::Exit Matcher::with_captures(Captures captures, size_t at, Next next) {
  std::swap(captures_, captures);
  const Exit exit = next(at);
  std::swap(captures_, captures);
  return exit;
}

// A verb inside the called group fails the call and no more.
Matcher::Exit Matcher::call(const Term& term, size_t at, const Scope& scope, Next next) {
  const Term& group = pattern_.group(term.groups[0]);
  for (const Call* call = scope.call; call != nullptr && call->at == at; call = call->caller) {
    if (call->group == &group) abstain("a recursion consumes nothing");
  }
  const Call call{&group, at, scope.call};
  const Captures before = captures_;
  const auto back = [&](size_t end) {
    return stances_.call_captures == "kept" ? next(end) : with_captures(before, end, next);
  };
  const auto accept = [&](size_t end) {
    const Exit exit = back(end);
    const bool last =
        exit.failed() &&
        doubts_.either(
            "the manual does not say whether a call can be entered again after (*ACCEPT)");
    return last ? Exit{Exit::kCut, &call} : exit;
  };
  const Scope inner{accept, &call, &call, &call, scope.backwards};
  const bool sets_group = term.groups[0] == 0 || stances_.call_captures == "kept";
  return match(sets_group ? group : group.body(), at, inner, back).caught_by(&call);
}

Matcher::Exit Matcher::own_group(const Term& term, size_t at, const Scope& scope, Next next) {
  if (scope.backwards) abstain("the dialect's own groups are not modelled from right to left");
  if (term.is_own("non-atomic-lookahead"))
    return match(term.body(), at, scope, [&](size_t /*end*/) { return next(at); });
  if (term.is_own("script-run")) {
    return match(term.body(), at, scope,
                 [&](size_t end) { return subject_.is_script_run(at, end) ? next(end) : Exit{}; });
  }
  // An absent group takes the longest text that holds no match of its body, and then less.
  const auto irregular = [](const Term& part) {
    return part.is(Shape::kAssertion) || part.is(Shape::kLook) || part.is(Shape::kReference) ||
           part.is(Shape::kCondition) || part.is(kAtomic) || part.is(kCapture) ||
           part.is(kOwnGroup) || part.is(kGrapheme);
  };
  if (find_term(term.body(), irregular) != nullptr)
    abstain("the manual defines an absent group only for a regular language, with no captures");
  size_t too_far = subject_.size() + 1;
  for (size_t start = at; start < too_far; ++start) {
    const auto found = [&](size_t end) {
      too_far = std::min(too_far, stances_.absent_groups == "stop-before" ? start + 1 : end);
      return Exit{};
    };
    if (const Exit exit = match(term.body(), start, scope, found); !exit.failed()) return exit;
  }
  for (size_t end = too_far; end-- > at;) {
    if (const Exit exit = next(end); !exit.failed()) return exit;
  }
  return {};
}

// A verb acts when backtracking reaches it.
Matcher::Exit Matcher::verb(const Term& term, size_t at, const Scope& scope, Next next) {
  const std::string_view text = term.node->text;
  const std::string_view verb = text.substr(0, text.find(':'));
  const std::string_view mark = text.substr(verb.size());
  if (verb == "MARK") marks_.emplace_back(mark, at);
  const Exit exit = next(at);
  if (verb == "MARK") marks_.pop_back();
  if (!exit.failed() || verb == "MARK") return exit;
  if (stances_.start_optimisation == "undocumented")
    abstain("the manual does not say exactly what a verb does");
  if (verb == "THEN") return {Exit::kCut, scope.branch};
  skip_to_ = at;
  // pcre2pattern(3): (*SKIP:NAME) goes to the latest (*MARK:NAME) on the path, and is ignored if
  // there is none. The names of other verbs do not count.
  if (verb == "SKIP" && !mark.empty()) {
    const auto latest = std::ranges::find_last(marks_, mark, &Mark::first);
    if (latest.empty()) return exit;
    if (scope.barrier != nullptr) abstain("the manual does not say exactly what a verb does");
    skip_to_ = latest.front().second;
  }
  return {verb == "COMMIT" ? Exit::kCommit
          : verb == "SKIP" ? Exit::kSkip
                           : Exit::kCut,
          scope.barrier};
}

}  // namespace harness::spec
