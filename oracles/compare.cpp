#include "oracles/compare.hpp"

namespace harness {
namespace {

std::optional<Kind> compare_spans(const std::vector<int64_t>& ours,
                                  const std::vector<int64_t>& theirs,
                                  const Strictness& strictness) {
  if (ours[0] != theirs[0]) return Kind::kSpan;
  if (strictness.keeps == Keeps::kStart) return std::nullopt;
  if (ours[1] != theirs[1]) return Kind::kSpan;
  if (ours == theirs) return std::nullopt;
  if (strictness.all_matches) return Kind::kSpan;
  return strictness.keeps == Keeps::kCaptures ? std::optional(Kind::kCapture) : std::nullopt;
}

std::optional<Kind> compare_decided(const Answer& engine, const Answer& reference,
                                    const Strictness& strictness) {
  if (engine.matched() != reference.matched()) return engine.matched() ? Kind::kExtra : Kind::kMiss;
  if (engine.places.empty() || reference.places.empty()) return std::nullopt;
  if (engine.outcome == Outcome::kSpans)
    return compare_spans(engine.places, reference.places, strictness);
  if (engine.places == reference.places) return std::nullopt;
  return std::ranges::includes(engine.places, reference.places) ? Kind::kExtra : Kind::kMiss;
}

}  // namespace

bool comparable(const Answer& engine, const Answer& reference) {
  const auto either = [&](Outcome outcome) {
    return engine.outcome == outcome || reference.outcome == outcome;
  };
  const auto stopped = [](const Answer& answer) { return answer.gave_up() || answer.ran_away(); };
  if (stopped(engine) && stopped(reference)) return false;
  if (either(Outcome::kCrash) || either(Outcome::kInvalid) || either(Outcome::kHang)) return true;
  return !either(Outcome::kUnsupported) &&
         (!either(Outcome::kLimit) || engine.decided() || reference.decided());
}

std::optional<Kind> compare(const Answer& engine, const Answer& reference,
                            const Strictness& strictness) {
  if (engine.decided() && reference.decided())
    return compare_decided(engine, reference, strictness);
  // Two sides that both crash do not agree.
  for (const auto& [outcome, kind] :
       {std::pair(Outcome::kCrash, Kind::kCrash), std::pair(Outcome::kInvalid, Kind::kInvalid),
        std::pair(Outcome::kHang, Kind::kHang), std::pair(Outcome::kLimit, Kind::kLimit)}) {
    if (engine.outcome == outcome || reference.outcome == outcome) return kind;
  }
  if (engine.outcome == reference.outcome) {
    return strictness.error_types && engine.type != reference.type ? std::optional(Kind::kError)
                                                                   : std::nullopt;
  }
  if (engine.outcome == Outcome::kRefused) return Kind::kRefused;
  return reference.outcome == Outcome::kRefused ? Kind::kAccepted : Kind::kError;
}

std::vector<int64_t> differing_lines(const Answer& engine, const Answer& reference) {
  std::vector<int64_t> lines;
  std::ranges::set_symmetric_difference(engine.places, reference.places, std::back_inserter(lines));
  return lines;
}

}  // namespace harness
