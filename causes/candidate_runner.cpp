#include "causes/candidate_runner.hpp"

#include <utility>

#include "support/interrupt.hpp"

namespace harness {
namespace {

constexpr size_t kMostRememberedBytes = size_t{8} << 20U;

std::string key_of(const DialectPair& dialects, const Case& candidate) {
  std::string key = dialects.store_query(candidate.query).key() + candidate.query.law;
  for (const Text& text : candidate.own_texts)
    key.append(std::to_string(text.content.size()))
        .append(text.name)
        .append(":")
        .append(text.content);
  return key;
}

}  // namespace

std::vector<Differences> CandidateRunner::run(std::span<const Case> candidates,
                                              bool spare_reference) {
  std::vector<Differences> outcomes = run_ignoring_rules(candidates, spare_reference);
  for (Differences& differences : outcomes)
    std::erase_if(differences, [](const Difference& difference) { return difference.fits_rule; });
  return outcomes;
}

std::vector<Differences> CandidateRunner::run_ignoring_rules(std::span<const Case> candidates,
                                                             bool spare_reference) {
  std::vector<Differences> outcomes(candidates.size());
  std::vector<Case> unknown;
  std::vector<std::pair<size_t, std::string>> places;
  for (size_t i = 0; i < candidates.size(); ++i) {
    std::string key = key_of(dialects_, candidates[i]) + (spare_reference ? '1' : '0');
    if (const auto known = outcomes_.find(key); known != outcomes_.end()) {
      outcomes[i] = known->second;
    } else {
      unknown.emplace_back(candidates[i]).spares_reference = spare_reference;
      places.emplace_back(i, std::move(key));
    }
  }
  if (unknown.empty() || interrupted()) return outcomes;
  try {
    const auto comparisons = run_(unknown, Patience::kShort);
    for (size_t i = 0; i < places.size(); ++i) {
      Differences& outcome = outcomes[places[i].first] = comparisons[i].differences;
      if (comparisons[i].under_rule) outcome.push_back(*comparisons[i].under_rule);
    }
    for (auto& [place, key] : places) {
      note_crash(candidates[place], outcomes[place]);
      remembered_bytes_ += key.size() + 100 + 300 * outcomes[place].size();
      if (remembered_bytes_ > kMostRememberedBytes) {
        outcomes_.clear();
        remembered_bytes_ = 0;
      }
      outcomes_.emplace(std::move(key), outcomes[place]);
    }
  } catch (const Interrupted&) {
    return outcomes;
  }
  return outcomes;
}

std::optional<Difference> CandidateRunner::difference_within(Patience patience,
                                                             const Case& single) {
  const std::string key = key_of(dialects_, single);
  if (const auto known = long_hangs_.find(key); known != long_hangs_.end()) return known->second;
  if (interrupted()) return std::nullopt;
  const Differences& differences = run_now(single, patience).differences;
  if (differences.empty()) return std::nullopt;
  if (patience == Patience::kLong) long_hangs_.emplace(key, differences.front());
  return differences.front();
}

// Reruns a crashing candidate to see if it is flaky. Once one crash has repeated, the bug is taken
// to be real, and later crashes are not rerun.
void CandidateRunner::note_crash(const Case& candidate, Differences& differences) {
  const Difference* crash = find_family(differences, Kind::kCrash);
  if (crash == nullptr || crash_repeated_) return;
  RawDifference seen{candidate, *crash};
  differences = run_now(candidate).differences;
  crash_repeated_ = find_family(differences, Kind::kCrash) != nullptr ||
                    find_family(differences, Kind::kHang) != nullptr;
  if (!crash_repeated_ && !flaky_crash_) flaky_crash_ = std::move(seen);
}

std::optional<RawDifference> CandidateRunner::take_flaky_crash() {
  crash_repeated_ = false;
  return std::exchange(flaky_crash_, {});
}

}  // namespace harness
