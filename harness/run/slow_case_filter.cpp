#include "harness/run/slow_case_filter.hpp"

#include <fmt/core.h>

#include <utility>

namespace harness {
namespace {

constexpr size_t kSampleSize = 512;
// Bounds the sampling loop, which skips corpus cases: a suite may have hardly any others.
constexpr size_t kMostDraws = 64 * kSampleSize;
constexpr size_t kLeastSlowCases = 8;
constexpr double kLeastGain = 0.1;
constexpr double kLeastWindow = 0.5;  // in seconds
constexpr uint64_t kStep = 4;
constexpr uint64_t kLongestOdds = 64;

}  // namespace

std::vector<Feature> slow_case_features(const DialectPair& dialects, const Case& question) {
  const auto size = [](const Text& text) { return text.content.size(); };
  return dialects.features(question.query, *std::ranges::max_element(question.own_texts, {}, size))
      .all;
}

uint64_t odds_against(const Odds& odds, const std::vector<Feature>& features) {
  uint64_t longest = 1;
  for (const auto& [feature, one_in] : odds) {
    if (std::ranges::binary_search(features, feature)) longest = std::max(longest, one_in);
  }
  return longest;
}

std::string describe(const Odds& odds) {
  Strings shares;
  for (const auto& [feature, one_in] : odds)
    shares.push_back(fmt::format("1 in {} with {}", one_in, feature.written()));
  return "a side was often slow to give up, so of some cases it ran only " + join(shares, "; ");
}

void SlowCaseFilter::add(std::vector<SlowCase> slow_cases, Seconds taken) {
  window_.taken += taken.count();
  window_.slow_cases += slow_cases.size();
  for (SlowCase& slow_case : slow_cases) {
    window_.stalled += slow_case.seconds;
    // Weight the case by its odds, to account for the similar cases that the filter skipped.
    slow_case.seconds *= static_cast<double>(odds_against(odds_, slow_case.features));
    slow_cases_.push_back(std::move(slow_case));
    if (slow_cases_.size() > kSampleSize) slow_cases_.pop_front();
  }
  // Windows grow with the run, so that chance does not end up making everything rarer.
  if (window_.slow_cases < kLeastSlowCases || window_.taken < kLeastWindow + taken_ / 8) return;
  if (window_.stalled > window_.taken / 2) make_rarer();
  taken_ += std::exchange(window_, {}).taken;
}

// Chooses the feature whose share of the slow cases' time most exceeds its share of all cases.
void SlowCaseFilter::make_rarer() {
  // Sample high case numbers, where patterns have reached their full size. Any seed will do.
  for (; sample_.size() < kSampleSize && draws_ < kMostDraws; ++draws_) {
    if (const Case drawn = generator_.at(0, (1U << 20U) + draws_); drawn.corpus == nullptr)
      sample_.push_back(slow_case_features(dialects_, drawn));
  }
  std::map<Feature, double> usual;
  double kept = 0;
  for (const std::vector<Feature>& features : sample_) {
    const double weight = 1.0 / static_cast<double>(odds_against(odds_, features));
    kept += weight;
    for (const Feature& feature : features) usual[feature] += weight;
  }
  std::map<Feature, std::pair<double, size_t>> stalling;
  double stalled = 0;
  for (const SlowCase& slow_case : slow_cases_) {
    const double seconds =
        slow_case.seconds / static_cast<double>(odds_against(odds_, slow_case.features));
    stalled += seconds;
    for (const Feature& feature : slow_case.features) {
      stalling[feature].first += seconds;
      ++stalling[feature].second;
    }
  }
  std::pair<double, Feature> best;
  for (const auto& [feature, seen] : stalling) {
    const auto [seconds, count] = seen;
    const auto rarer = odds_.find(feature);
    const bool has_room = (rarer == odds_.end() || rarer->second < kLongestOdds) &&
                          kept - usual[feature] > static_cast<double>(sample_.size()) / 2;
    if (count >= kLeastSlowCases / 2 && has_room)
      best = std::max(best, {seconds / stalled - 2 * usual[feature] / kept, feature});
  }
  if (best.first > kLeastGain)
    odds_[best.second] = kStep * std::max<uint64_t>(odds_[best.second], 1);
}

}  // namespace harness
