// The part of triage for a side that missed a deadline. It is shrunk as a hang under the short
// deadline. Only then does a longer one tell whether it hangs, runs out of memory or is slow.
#include <utility>

#include "causes/triage.hpp"
#include "model/cost.hpp"
#include "shrinkers/edits.hpp"

namespace harness {

std::optional<Resolution> Triage::resolve_hang(const RawDifference& raw) {
  const Difference& seen = raw.difference;
  RawDifference as_hang = raw;
  as_hang.difference.kind = Kind::kHang;
  if (!out_of_time_()) isolated_ = isolate(as_hang, noting_others(Kind::kHang));
  if (auto resolution = isolated_ ? shrink_hang(*isolated_) : std::nullopt) return resolution;
  const bool one_text_is_late = std::exchange(isolated_, {}).has_value();
  if (seen.kind == Kind::kCrash) return std::nullopt;
  if (seen.kind == Kind::kSlow) return Dropped{};

  // A request that outlasted the whole timeout is reported, unless it is slow again and that is
  // explained: one of its texts is late alone, it searches a corpus, or it is costly.
  if (std::max(seen.engine.pace, seen.reference.pace) == Pace::kTimedOut) {
    const Case& question = raw.question;
    Form form = unshrunk_form(dialects_, raw.alone());
    if (!candidates_.run_now(question, Patience::kMedium).ran_away)
      return as_flaky(std::move(form));
    if (!one_text_is_late && question.corpus == nullptr && !is_costly(question))
      return out_of_time_() ? form : as_flaky(form);
  }
  return Dropped{"a side was slow to answer"};
}

// Reruns the case with more time, and returns the difference if it still hangs or is slow. Any
// other kind of difference is added to `met_`.
std::optional<Difference> Triage::lasting(Patience patience, const Case& single) {
  auto difference = candidates_.difference_within(patience, single);
  if (!difference || difference->kind == Kind::kSlow || difference->ran_away()) return difference;
  note_other_families(single, {*difference}, Kind::kHang, met_);
  return std::nullopt;
}

// Returns nothing if the case only misses the short deadline.
std::optional<Resolution> Triage::shrink_hang(const DifferingCase& failure) {
  // First check with a longer deadline: shrinking a case that is merely late would wait out a
  // deadline at every step. A very large pattern is the likeliest to be merely late.
  const bool vast = std::ranges::any_of(failure.single.query.patterns, is_vast);
  const auto gate = lasting(vast ? Patience::kLong : Patience::kMedium, failure.single);
  if (!gate || (vast && !gate->ran_away())) return std::nullopt;

  Resolution resolution = shrink_and_judge(failure);
  Form* form = std::get_if<Form>(&resolution);
  if (form == nullptr) return resolution;
  const Case single = dialects_.restore(form->evidence.stored);
  if (const auto difference = lasting(Patience::kLong, single)) {
    // Only now is its true answer known, which is what an entry records.
    const Verdict verdict =
        verdict_on({single, *difference}, Stage::kShrunk, known_, inquiry_.provable);
    if (verdict.bug != nullptr) return Known{verdict.bug->entry};
    form->evidence = evidence_of(dialects_, single, *difference);
    return resolution;
  }
  // The time grows with the input, so the shrunk case misses only the short deadline. Report the
  // original case instead, but only if it really hangs.
  const auto difference = lasting(Patience::kLong, failure.single);
  if (!difference || !difference->ran_away()) return std::nullopt;
  return unshrunk_form(dialects_, {failure.single, *difference});
}

}  // namespace harness
