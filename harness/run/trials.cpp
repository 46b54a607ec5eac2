#include "harness/run/trials.hpp"

#include "oracles/interrupt.hpp"

namespace harness {
namespace {

constexpr size_t kMostRememberedBytes = size_t{8} << 20U;

std::string key_of(const Grammar& grammar, const Case& candidate) {
  std::string key = grammar.store({candidate.query, {Text()}}).key() + candidate.query.law;
  for (const Text& text : candidate.own_texts)
    key.append(std::to_string(text.content.size()))
        .append(text.name)
        .append(":")
        .append(text.content);
  return key;
}

}  // namespace

std::vector<Differences> Trials::run(std::span<const Case> candidates) {
  std::vector<Differences> outcomes(candidates.size());
  std::vector<Case> unknown;
  std::vector<std::pair<size_t, std::string>> places;
  for (size_t i = 0; i < candidates.size(); ++i) {
    std::string key = key_of(pair_.grammar(), candidates[i]);
    if (const auto known = outcomes_.find(key); known != outcomes_.end()) {
      outcomes[i] = known->second;
    } else {
      unknown.push_back(candidates[i]);
      places.emplace_back(i, std::move(key));
    }
  }
  if (unknown.empty() || interrupted()) return outcomes;
  try {
    const auto verdicts = pair_.run(unknown);
    for (size_t i = 0; i < places.size(); ++i) {
      auto& [place, key] = places[i];
      outcomes[place] = verdicts[i].differences;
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

std::optional<Difference> Trials::difference_on(const Case& single, Kind kind) {
  const Differences differences = std::move(run({&single, 1}).front());
  const Difference* found = find_family(differences, kind);
  return found == nullptr ? std::nullopt : std::optional(*found);
}

bool Trials::still_hangs(const Case& single, Patience patience) {
  const std::string key = key_of(pair_.grammar(), single);
  if (has(long_hangs_, key)) return true;
  if (interrupted() || find_family(pair_.run(single, patience).differences, Kind::kHang) == nullptr)
    return false;
  if (patience == Patience::kLong) long_hangs_.push_back(key);
  return true;
}

}  // namespace harness
