#include "oracles/compare.hpp"

namespace harness {
bool comparable(const Answer& engine, const Answer& reference) {
  const auto either = [&](Reason reason) { return engine.is(reason) || reference.is(reason); };
  const auto stopped = [](const Answer& answer) { return answer.gave_up() || answer.ran_away(); };
  if (stopped(engine) && stopped(reference)) return false;
  if (either(Reason::kCrash) || either(Reason::kInvalid) || either(Reason::kHang)) return true;
  return !either(Reason::kUnsupported) &&
         (!either(Reason::kLimit) || engine.decided() || reference.decided());
}

std::optional<Kind> compare(const Answer& engine, const Answer& reference,
                            const Strictness& strictness) {
  if (engine.decided() && reference.decided()) {
    if (reference.or_else == engine.value) return std::nullopt;
    const bool matched = engine.matched();
    if (matched != reference.matched()) return matched ? Kind::kExtra : Kind::kMiss;
    if (!matched || engine.is_bare_match() || reference.is_bare_match()) return std::nullopt;
    return strictness.operation->compare(engine, reference, strictness.keeps);
  }
  // Two sides that both crash do not agree.
  for (const auto& [reason, kind] :
       {std::pair(Reason::kCrash, Kind::kCrash), std::pair(Reason::kInvalid, Kind::kInvalid),
        std::pair(Reason::kHang, Kind::kHang), std::pair(Reason::kLimit, Kind::kLimit)}) {
    if (engine.is(reason) || reference.is(reason)) return kind;
  }
  if (engine.is(Reason::kRefused) != reference.is(Reason::kRefused))
    return engine.is(Reason::kRefused) ? Kind::kRefused : Kind::kAccepted;
  const bool alike = engine.decided() == reference.decided() &&
                     (!strictness.error_types || engine.type() == reference.type());
  return alike ? std::nullopt : std::optional(Kind::kError);
}

std::vector<int64_t> differing_lines(const Answer& engine, const Answer& reference) {
  std::vector<int64_t> lines;
  std::ranges::set_symmetric_difference(engine.lines(), reference.lines(),
                                        std::back_inserter(lines));
  return lines;
}

}  // namespace harness
