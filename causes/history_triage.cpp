#include "causes/history_triage.hpp"

#include "causes/triage.hpp"
#include "model/history.hpp"
#include "shrinkers/history.hpp"

namespace harness {
namespace {

constexpr int kHistoryConfirmations = 2;
constexpr size_t kMostOutcomes = 10'000;

// The first difference that is wrong in the same way.
std::optional<Difference> one_like(const Differences& differences, const Difference& seen) {
  const auto found = std::ranges::find_if(differences, [&](const Difference& other) {
    return other.kind == seen.kind && other.in_base == seen.in_base &&
           other.engine.type() == seen.engine.type();
  });
  return found == differences.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

bool are_stale_alike(const Evidence& first, const Evidence& second) {
  return is_history(first.stored) && is_history(second.stored) && first.flaky == second.flaky &&
         fail_alike(first, second) &&
         (first.flaky || chief_event(first.stored) == chief_event(second.stored));
}

std::optional<RawDifference> HistoryTriage::without_steps(const Case& history,
                                                          const Difference& seen) {
  Case plain = history.only(seen.text);
  if (!tree_after(history).files().contains(plain.text().name)) return std::nullopt;
  auto difference = one_like(outcome_of(plain), seen);
  if (!difference) return std::nullopt;
  return RawDifference{std::move(plain), std::move(*difference)};
}

Form HistoryTriage::examine(const DifferingCase& found) {
  uint64_t evaluations = 0;
  const RunSteps run = [&](const Case& candidate) {
    ++evaluations;
    return one_like(outcome_of(candidate), found.difference);
  };
  const DifferingCase best = shrink_history(found, dialects_, run, out_of_time_);
  const bool finished = !out_of_time_();
  DifferingCase single{best.single.only(best.difference.text), best.difference};
  single.single.earlier = best.single.earlier;
  Form form = unshrunk_form(dialects_, single);
  form.size = history_size(best.single);
  form.evaluations = evaluations;
  form.shrunk = finished;

  return !finished || repeats(best) ? form : as_flaky(std::move(form));
}

const Differences& HistoryTriage::outcome_of(const Case& history) {
  std::string key = dialects_.store(history).key();
  if (const auto known = outcomes_.find(key); known != outcomes_.end()) return known->second;
  if (outcomes_.size() == kMostOutcomes) outcomes_.clear();
  Differences differences = run_({&history, 1}, Patience::kLong).front().differences;
  return outcomes_[std::move(key)] = std::move(differences);
}

bool HistoryTriage::repeats(const DifferingCase& found) {
  const auto [place, fresh] = repeated_.try_emplace(dialects_.store(found.single).key(), true);
  for (int i = 0; fresh && i < kHistoryConfirmations && place->second; ++i) {
    const auto again =
        one_like(run_({&found.single, 1}, Patience::kLong).front().differences, found.difference);
    place->second = again && again->engine == found.difference.engine;
  }
  return place->second;
}

}  // namespace harness
