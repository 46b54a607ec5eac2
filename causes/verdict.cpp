#include "causes/verdict.hpp"

#include "causes/history_triage.hpp"
#include "model/history.hpp"

namespace harness {

Verdict verdict_on(const DifferingCase& found, Stage stage, const KnownBugs& known,
                   const Provable& provable) {
  const Difference& difference = found.difference;
  // The specification abstains, and a rule fits.
  if (difference.fits_rule) return {Verdict::kByDesign};

  // An entry lists this case, or the case that was shrunk to it.
  if (const KnownBug* bug = known.listing(found, provable)) return {Verdict::kProved, bug};

  // An entry's mistake predicts the engine's answer.
  if (const KnownBug* bug =
          stage == Stage::kAsGenerated ? known.predicting(found, provable) : nullptr)
    return {Verdict::kProved, bug};

  // It resembles an entry, and something independent clears the engine of a regression.
  const bool cleared = difference.in_base || difference.engine_is_right;
  if (const KnownBug* bug =
          cleared && stage != Stage::kShrinking ? known.resembled_by(found) : nullptr)
    return {Verdict::kResembles, bug};

  return {difference.in_base ? Verdict::kOld : Verdict::kNew};
}

const KnownBug* verdict_on_unshrinkable(const Form& form, const KnownBugs& known) {
  const Evidence& seen = form.evidence;
  // Files that go unindexed only among other files look alike, so one entry would excuse them all.
  if (!seen.is_unshrinkable() || seen.engine_answer.ends_with(kUnindexed)) return nullptr;
  const auto covers = [&](const Cover& cover) {
    return form.source != "queries" && is_selective(cover.needs) &&
           cover.needs.met_by(form.features);
  };
  const auto bug = std::ranges::find_if(known.all(), [&](const KnownBug& each) {
    const Evidence& first = each.cases.front();
    // A history is known if it is listed, or if it resembles an entry and the base build shares it.
    if (is_history(seen.stored) || is_history(first.stored)) {
      return std::ranges::any_of(each.cases, [&](const Evidence& listed) {
        return are_stale_alike(listed, seen) &&
               (seen.in_base || (listed.stored.key() == seen.stored.key() &&
                                 is_as_recorded(listed.engine_answer, seen.engine_answer)));
      });
    }
    return first.is_unshrinkable() && fail_alike(first, seen) && (seen.in_base || !each.in_base) &&
           (each.lists_query(seen.stored.query_key()) || std::ranges::any_of(each.covers, covers));
  });
  return bug == known.all().end() ? nullptr : &*bug;
}

}  // namespace harness
