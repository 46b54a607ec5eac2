// POSIX's rule for groups. Given the whole match, each part of the pattern, from left to right and
// from the outside in, takes the longest text that still lets the rest match.
#include <map>

#include "oracles/spec/matcher.hpp"

namespace harness::spec {
namespace {

using enum Construct;
using Positions = std::set<size_t, std::greater<>>;

class Divider {
 public:
  Divider(const Subject& subject, Captures& captures, Doubts& doubts, Budget& budget)
      : subject_(subject), captures_(captures), doubts_(doubts), budget_(budget) {}

  // The term is known to match exactly this span.
  void divide(const Term& term, Extent span) {
    if (term.is(kCapture)) captures_[term.value] = span;
    if (term.is(kSequence)) return divide_sequence(term.children, span);
    if (term.is(Shape::kRepeat)) return divide_repeat(term, span);
    const Captures before = captures_;
    for (const Term& branch : term.children) {
      if (!ends(branch, span.start).contains(span.end)) continue;
      divide(branch, span);
      // In `a|(a)` the first branch comes first, and yet a group that is set is the longer.
      if (captures_ != before || &branch == &term.children.back() ||
          !doubts_.either("POSIX does not say which of two equally long branches is taken", &term))
        return;
    }
  }

 private:
  void divide_sequence(std::span<const Term> terms, Extent span) {
    for (; !terms.empty(); terms = terms.subspan(1)) {
      const size_t end = longest(terms[0], span.start, [&](size_t from) {
        return after_sequence(terms.subspan(1), from).contains(span.end);
      });
      divide(terms[0], {span.start, end});
      span.start = end;
    }
  }

  // A group reports the last iteration. An empty match counts as longer than none, so `(a*)*`
  // iterates once on "b"; any other empty iteration is there only to make up the least count.
  void divide_repeat(const Term& term, Extent span) {
    const bool once = term.limit > 0 && ends(term.body(), span.start).contains(span.start);
    for (uint32_t count = 1; span.start < span.end || count <= term.value || (count == 1 && once);
         ++count) {
      const size_t end = longest(term.body(), span.start, [&](size_t from) {
        return after_repeat(term, count, from).contains(span.end);
      });
      for (const uint32_t group : term.groups) captures_[group].reset();
      divide(term.body(), {span.start, end});
      span.start = end;
    }
  }

  template <typename Test>
  size_t longest(const Term& term, size_t start, const Test& rest_matches) {
    for (const size_t end : ends(term, start)) {
      if (rest_matches(end)) return end;
    }
    abstain("POSIX's rule for groups does not cover this pattern");
  }

  Positions step(const Term& term, const Positions& starts) {
    Positions reached;
    for (const size_t start : starts) {
      for (const size_t end : ends(term, start)) {
        budget_.spend();
        budget_.abstain_if_exhausted();
        reached.insert(end);
      }
    }
    return reached;
  }

  Positions after_sequence(std::span<const Term> terms, size_t start) {
    Positions reached{start};
    for (const Term& term : terms) reached = step(term, reached);
    return reached;
  }

  // Where the repeat can end, having iterated `count` times by `start`.
  Positions after_repeat(const Term& term, uint32_t count, size_t start) {
    Positions front{start};
    for (; count < term.value; ++count) front = step(term.body(), front);
    Positions reached = front;
    for (; count < term.limit && !front.empty(); ++count) {
      front = step(term.body(), front);
      std::erase_if(front, [&](size_t end) { return !reached.insert(end).second; });
    }
    return reached;
  }

  // Every position at which a match of the term from `start` can end, the furthest first.
  const Positions& ends(const Term& term, size_t start) {
    budget_.spend();
    budget_.abstain_if_exhausted();
    if (const auto known = ends_.find({&term, start}); known != ends_.end()) return known->second;
    Positions reached;
    if (term.is_single()) {
      if (subject_.matches(term, start)) reached = {start + 1};
    } else if (term.is(Shape::kAssertion)) {
      if (subject_.satisfies(term, start)) reached = {start};
    } else if (term.is(kRepeat)) {
      reached = after_repeat(term, 0, start);
    } else if (term.is(kAlternation)) {
      for (const Term& branch : term.children) reached.merge(step(branch, {start}));
    } else if (term.is(kSequence) || term.is(kCapture) || term.is(kGroup)) {
      reached = after_sequence(term.children, start);
    } else {
      abstain("POSIX's rule for groups does not cover this pattern");
    }
    return ends_[{&term, start}] = std::move(reached);
  }

  const Subject& subject_;
  Captures& captures_;
  Doubts& doubts_;
  Budget& budget_;
  std::map<std::pair<const Term*, size_t>, Positions> ends_;
};

}  // namespace

Captures posix_captures(const Pattern& pattern, const Subject& subject, Extent whole,
                        Doubts& doubts, Budget& budget) {
  Captures captures(pattern.groups + 1);
  captures[0] = whole;
  Divider(subject, captures, doubts, budget).divide(pattern.root, whole);
  return captures;
}

}  // namespace harness::spec
