// Matching by backtracking, in the order that Perl's descendants document. Each function matches
// one kind of term and then calls `next` with the position reached, so to backtrack is to return.
// A function that changes the captures puts them back unless the whole match succeeds.
#pragma once

#include <optional>
#include <set>
#include <tuple>

#include "oracles/spec/result.hpp"
#include "oracles/spec/subject.hpp"

namespace harness::spec {

struct Extent {
  size_t start = 0;
  size_t end = 0;
  bool operator==(const Extent&) const = default;
};
// The whole match, and then each group.
using Captures = std::vector<std::optional<Extent>>;

// The work that one subject may take, over all its runs.
class Budget {
 public:
  explicit Budget(size_t steps) : steps_(steps) {}
  void spend() { ++spent_; }
  [[nodiscard]] bool exhausted() const { return spent_ > steps_; }
  void abstain_if_exhausted() const {
    if (exhausted()) abstain("the specification ran out of steps");
  }

 private:
  size_t steps_;
  size_t spent_ = 0;
};

class Matcher {
 public:
  Matcher(const Pattern& pattern, const Subject& subject, const Setting& setting, Doubts& doubts,
          Budget& budget)
      : pattern_(pattern),
        subject_(subject),
        setting_(setting),
        stances_(setting.stances),
        doubts_(doubts),
        budget_(budget) {}

  // The first match from this position on; empty if there is none.
  Captures search(size_t from, bool not_empty_at_start);
  // Where the attempt that found it started, which \K does not move.
  [[nodiscard]] size_t attempt_start() const { return attempt_start_; }
  // Each position at which some match ends.
  std::set<size_t> ends();

 private:
  // How a path ended. A cut fails, and forbids backtracking until it reaches its `target`.
  struct Exit {
    enum Kind : uint8_t { kFailed, kMatched, kCut, kCommit, kSkip } kind = kFailed;
    const void* target = nullptr;  // null for the attempt as a whole
    [[nodiscard]] bool failed() const { return kind == kFailed; }
    [[nodiscard]] bool matched() const { return kind == kMatched; }
    // A cut that has reached its target is a plain failure from there on.
    [[nodiscard]] Exit caught_by(const void* frame) const {
      return target == frame ? Exit{} : *this;
    }
  };

  // The rest of the match: a reference to a callable that takes a position.
  class Next {
   public:
    template <typename Callable>
    Next(const Callable& callable)
        : callable_(&callable), call_([](const void* self, size_t at) -> Exit {
            return (*static_cast<const Callable*>(self))(at);
          }) {}
    Exit operator()(size_t at) const { return call_(callable_, at); }

   private:
    const void* callable_;
    Exit (*call_)(const void*, size_t);
  };

  // A call that has not yet returned.
  struct Call {
    const Term* group;
    size_t at;
    const Call* caller;
  };

  // What surrounds a term.
  struct Scope {
    Next accept;                    // where (*ACCEPT) goes
    const void* branch = nullptr;   // the target of (*THEN)
    const void* barrier = nullptr;  // the target of the other verbs
    const Call* call = nullptr;
    bool backwards = false;
    uint64_t copy = 0;  // which copy of the term this is, once counts are written out
  };

  Exit attempt(size_t start, size_t from, bool not_empty_at_start, Captures& best);
  Exit match(const Term& term, size_t at, const Scope& scope, Next next);
  Exit dispatch(const Term& term, size_t at, const Scope& scope, Next next);
  Exit sequence(std::span<const Term> terms, size_t at, const Scope& scope, Next next);
  Exit alternation(const Term& term, size_t at, const Scope& scope, Next next);
  Exit capture(const Term& term, size_t at, const Scope& scope, Next next);
  Exit atomic(const Term& term, size_t at, const Scope& scope, Next next);
  Exit look(const Term& term, size_t at, const Scope& scope, bool as_condition, Next holds,
            Next fails);
  Exit behind(const Term& term, size_t at, const Scope& scope, Next next);
  Exit condition(const Term& term, size_t at, const Scope& scope, Next next);
  Exit backreference(const Term& term, size_t at, const Scope& scope, Next next);
  Exit call(const Term& term, size_t at, const Scope& scope, Next next);
  Exit verb(const Term& term, size_t at, const Scope& scope, Next next);
  Exit own_group(const Term& term, size_t at, const Scope& scope, Next next);
  Exit with_captures(Captures captures, size_t at, Next next);
  std::optional<Extent> referred(const Term& reference);

  // In full_folding.cpp.
  Exit folded_literals(std::span<const Term> literals, size_t at, const Scope& scope, Next next);
  Exit folded_set(const Term& set, size_t at, const Scope& scope, Next next);
  // Whether the term may match more than one character of this subject, or a part of one.
  [[nodiscard]] bool folds_fully(const Term& term) const {
    return term.modes.ignore_case && setting_.full_folding && term.is_single() &&
           subject_.has_long_fold();
  }

  // In repeats.cpp.
  Exit run_of_characters(const Term& term, size_t at, const Scope& scope, Next next);
  Exit loop(const Term& term, uint32_t count, size_t at, const Scope& scope, Next next);
  Exit iterate(const Term& term, uint32_t count, size_t at, const Scope& scope, Next next);
  Exit after_empty_iteration(const Term& term, uint32_t count, size_t at, const Captures& before,
                             const Scope& scope, Next next);
  bool first_visit(const Term& term, uint64_t copy, size_t at);

  const Pattern& pattern_;
  const Subject& subject_;
  const Setting& setting_;
  const Stances& stances_;
  Doubts& doubts_;
  Budget& budget_;
  // Whether a path ends where an earlier one has been, as the threads of an automaton do.
  bool automaton_ =
      !pattern_.has_references &&
      (stances_.empty_loops == "automaton" || stances_.preference == "longest") &&
      find_term(pattern_.root, [](const Term& term) { return term.is(Shape::kLook); }) == nullptr;
  Captures captures_;
  std::set<std::tuple<const Term*, uint64_t, size_t>> visited_;
  size_t search_start_ = 0;
  size_t attempt_start_ = 0;
  std::optional<std::set<size_t>> ends_;  // if set, every match is noted here and then fails
  size_t match_start_ = 0;                // which \K moves
  size_t skip_to_ = 0;
  using Mark = std::pair<std::string_view, size_t>;
  std::vector<Mark> marks_;  // the name and place of each (*MARK) on the path
  size_t depth_ = 0;
  bool too_deep_ = false;
};

// The groups of a match with this span, by POSIX's rule. The pattern has no references.
Captures posix_captures(const Pattern& pattern, const Subject& subject, Extent whole,
                        Doubts& doubts, Budget& budget);

}  // namespace harness::spec
