// The part of a worker that takes its cases from a guide.
#include "harness/run/guide.hpp"
#include "harness/run/worker.hpp"

namespace harness {

void Worker::follow(const Task& task, uint64_t begin, uint64_t end) {
  Guide& guide = *plan_.suite.guide;
  Pair& pair = checker(task.careful).pair;
  const auto triage = [&](uint64_t number, const Case& question, const Comparison& comparison) {
    const uint64_t exploring = state_.exploring.exchange(0);
    examine(task, number, question, comparison);
    state_.exploring = exploring;
  };
  if (task.careful) {
    if (begin != task.begin) return;
    cases_ = guide.left_behind(begin);
    if (cases_.empty()) throw Error("a fuzzing worker died ({}) outside any engine", task.death);
    numbers_.assign(cases_.size(), begin);
    for (const Case& question : cases_) {
      const Comparison comparison = pair.run(question, Patience::kExploring);
      result_.tally.count(question.query, comparison);
      triage(begin, question, comparison);
    }
    return;
  }
  // Skip likely repeats of a known crash. Each crash reloads the whole corpus, and a guide would
  // keep returning to a common one.
  const auto worth_running = [&](const Case& question) {
    const auto may_crash = [&](const Text& text) {
      return expects(Kind::kCrash, question.query, text);
    };
    if (std::ranges::none_of(question.own_texts, may_crash)) return wanted(question);
    result_.tally.count(
        question.query,
        {.skips = {{"the case has all that a known crash needs", question.own_texts.size()}}});
    return false;
  };
  state_.exploring = 1;
  guide.explore({begin, end, plan_.last_start, begin == task.begin, pair, result_.tally,
                 worth_running, triage});
  state_.exploring = 0;
}

}  // namespace harness
