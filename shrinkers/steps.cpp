#include "shrinkers/steps.hpp"

namespace harness {
namespace {

// Each evaluation starts a process.
constexpr uint64_t kBudgetForOneStep = 60;
constexpr size_t kMostStepsShrunk = 4;

class StepShrinker {
 public:
  StepShrinker(DifferingCase start, const DialectPair& dialects, const RunSteps& run,
               const std::function<bool()>& out_of_time)
      : best_(std::move(start)), dialects_(dialects), run_(run), out_of_time_(out_of_time) {}

  DifferingCase shrunk() && {
    drop_calls();
    // Each subject of a step becomes a step of its own.
    Case apart = best_.single;
    apart.earlier.clear();
    for (const Case& step : best_.single.earlier) {
      for (size_t text = 0; text < step.own_texts.size(); ++text)
        apart.earlier.push_back(step.only(text));
    }
    if (const auto difference = run_(apart)) best_ = {std::move(apart), *difference};
    drop_calls();
    const size_t earlier = best_.single.earlier.size();
    for (size_t step = earlier + 1; earlier < kMostStepsShrunk && step-- > 0;) shrink_step(step);
    return std::move(best_);
  }

 private:
  bool take(Case candidate) {
    const auto difference = out_of_time_() ? std::nullopt : run_(candidate);
    if (difference) best_ = {std::move(candidate), *difference};
    return difference.has_value();
  }

  void drop_calls() {
    drop_steps(best_.single, [this](Case fewer) { return take(std::move(fewer)); }, out_of_time_);
  }

  // The last step is the case itself.
  template <typename Whole>
  static auto& call_of(Whole& whole, size_t step) {
    return step < whole.earlier.size() ? whole.earlier[step] : whole;
  }

  // State is often keyed by a pattern, so the steps that shared one with this step change with it.
  [[nodiscard]] Case with_step(size_t step, const Case& changed) const {
    const Query& old = call_of(best_.single, step).query;
    Case whole = best_.single;
    for (size_t i = 0; i <= whole.earlier.size(); ++i) {
      Query& query = call_of(whole, i).query;
      if (query == old) {
        query = changed.query;
      } else if (query.patterns == old.patterns) {
        query.patterns = changed.query.patterns;
      }
    }
    call_of(whole, step).own_texts = changed.own_texts;
    return whole;
  }

  void shrink_step(size_t step) {
    uint64_t runs = 0;
    const auto spent = [&] { return runs >= kBudgetForOneStep || out_of_time_(); };
    const Evaluate evaluate = [&](std::span<const Case> candidates) {
      const Case& candidate = candidates.front();
      std::vector<Differences> outcomes(1);
      for (size_t text = 0; text < std::min<size_t>(candidate.own_texts.size(), 3);
           ++text, ++runs) {
        if (auto difference = run_(with_step(step, candidate.only(text)))) {
          outcomes[0].emplace_back(std::move(*difference)).text = text;
          break;
        }
      }
      return outcomes;
    };
    const DifferingCase alone{call_of(best_.single, step).only(0), best_.difference};
    take(with_step(step, shrink(alone, dialects_, evaluate, {.out_of_time = spent}).best.single));
  }

  DifferingCase best_;
  const DialectPair& dialects_;
  const RunSteps& run_;
  const std::function<bool()>& out_of_time_;
};

}  // namespace

void drop_steps(const Case& best, const std::function<bool(Case)>& take,
                const std::function<bool()>& out_of_time) {
  const std::vector<Case>& steps = best.earlier;
  for (ptrdiff_t size = std::ssize(steps); size > 1 && !out_of_time();) {
    size = (std::min(size, std::ssize(steps)) + 1) / 2;
    for (ptrdiff_t at = 0; at < std::ssize(steps) && !out_of_time();) {
      Case fewer = best;
      fewer.earlier.erase(fewer.earlier.begin() + at,
                          fewer.earlier.begin() + std::min(at + size, std::ssize(steps)));
      if (fewer.earlier.empty() || !take(std::move(fewer))) at += size;
    }
  }
}

DifferingCase shrink_steps(DifferingCase start, const DialectPair& dialects, const RunSteps& run,
                           const std::function<bool()>& out_of_time) {
  return StepShrinker(std::move(start), dialects, run, out_of_time).shrunk();
}

}  // namespace harness
