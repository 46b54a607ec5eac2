#include "oracles/adapters/deadline.hpp"

#include "model/cost.hpp"

namespace harness {
namespace {

// A corpus may be any size, so a search of one gets this many times as long.
constexpr size_t kCorpusFactor = 40;
constexpr size_t kTextsPerDeadline = 128;

}  // namespace

TimeLimit Deadline::limit(Patience patience, const Case& question, Seconds allowance) const {
  const size_t factor = question.corpus != nullptr
                            ? kCorpusFactor
                            : 1 + question.own_texts.size() / kTextsPerDeadline;
  const auto scaled = [&](Seconds time) { return std::min(time, timeout_) * factor + allowance; };
  const Seconds brief = std::max(shortest_, 30 * typical_);
  TimeLimit limit(scaled(timeout_));
  limit.late = scaled(brief);
  limit.slow = scaled(std::max(kSlowAnswer, 2 * brief));
  switch (patience) {
    case Patience::kShort:
      limit.stop = limit.late;
      limit.is_costly = [] { return true; };
      break;
    case Patience::kMedium: limit.stop = limit.slow; break;
    case Patience::kExploring:
      limit.is_costly = [&question] { return question.corpus == nullptr && is_costly(question); };
      break;
    case Patience::kLong: break;
  }
  return limit;
}

// Updates a moving average, capping each sample so that one slow answer moves it little.
void Deadline::observe(Seconds taken) {
  typical_ = typical_ == Seconds(0) ? taken : 0.9 * typical_ + 0.1 * std::min(taken, 4 * typical_);
}

}  // namespace harness
