// The part of a worker that takes its cases from a guide.
#include "harness/run/guide.hpp"
#include "harness/run/worker.hpp"

namespace harness {

void Worker::follow(const Task& task, uint64_t begin, uint64_t end) {
  Guide& guide = *plan_.suite.guide;
  Pair& pair = bench(task.careful).pair;
  const auto triage = [&](uint64_t number, const Case& question, const Differences& differences) {
    examine(task, number, question, differences);
  };
  if (task.careful) {
    if (begin != task.begin) return;
    cases_ = guide.left_behind(begin);
    if (cases_.empty()) throw Error("a fuzzing worker died ({}) outside any engine", task.death);
    numbers_.assign(cases_.size(), begin);
    for (const Case& question : cases_) {
      const Verdict verdict = pair.run(question);
      result_.tally.count(question.query, verdict);
      triage(begin, question, verdict.differences);
    }
    return;
  }
  bool any_crash = false;
  for (size_t i = 0; i < seen_.size(); ++i) any_crash |= seen_[i].cover.family == Kind::kCrash;
  // After each crash the whole corpus is loaded again, and a guide would keep returning to a common
  // one.
  const auto worth_running = [&](const Case& question) {
    const auto may_crash = [&](const Text& text) {
      return !seen_.suspects(Kind::kCrash, pair.grammar().features(question.query, text)).empty();
    };
    if (!any_crash || std::ranges::none_of(question.own_texts, may_crash)) return wanted(question);
    result_.tally.count(
        question.query,
        {.skips = {{"the case has all that a known crash needs", question.own_texts.size()}}});
    return false;
  };
  guide.explore({begin, end, plan_.last_start, begin == task.begin, pair, result_.tally,
                 worth_running, triage});
}

}  // namespace harness
