#include "shrinkers/symptom.hpp"

namespace harness {
namespace {

// From the plainest way to those that may follow from another.
enum class Way : uint8_t {
  kLosesMatch,
  kAddsMatch,
  kEndsEarly,
  kEndsLate,
  kLosesGroup,
  kAddsGroup,
  kMovesGroup,
  kOtherOutput
};

// An engine whose match starts later than the reference's has lost the earlier one.
Way way_of(const Difference& difference) {
  if (difference.kind == Kind::kMiss) return Way::kLosesMatch;
  if (difference.kind == Kind::kExtra) return Way::kAddsMatch;
  if (difference.kind == Kind::kOutput) return Way::kOtherOutput;
  const auto engine = difference.engine.spans();
  const auto reference = difference.reference.spans();
  const auto [ours, theirs] = std::ranges::mismatch(engine, reference);
  if (difference.kind == Kind::kCapture) {
    if (ours == engine.end() || *ours == Span()) return Way::kLosesGroup;
    return theirs == reference.end() || *theirs == Span() ? Way::kAddsGroup : Way::kMovesGroup;
  }
  if (ours == engine.end()) return Way::kLosesMatch;
  if (theirs == reference.end() || ours->start < theirs->start) return Way::kAddsMatch;
  if (ours->start > theirs->start) return Way::kLosesMatch;
  return ours->end < theirs->end ? Way::kEndsEarly : Way::kEndsLate;
}

// A wrong end or group is often a lost or added match of one part: if `X` is lost, `(X)|` ends
// early. So a step may go from the one to the other, and never back.
bool keeps_way(Way before, Way after) {
  return before == after || before == Way::kOtherOutput ||
         (before > Way::kEndsLate && after <= Way::kEndsLate) ||
         (before > Way::kAddsMatch && after <= Way::kAddsMatch);
}

// The words that a message opens with, up to where it may start to quote the pattern: "bad escape "
// for "bad escape \q at position 0". Empty if there is only one.
std::string_view opening_words(std::string_view message) {
  const auto* end = std::ranges::find_if(
      message, [](unsigned char byte) { return isalpha(byte) == 0 && byte != ' ' && byte != '-'; });
  const std::string_view words(message.begin(), end);
  return has(words, ' ') ? words : std::string_view();
}

// Two crashes by different signals, or two refusals for different reasons, are not one bug.
bool fails_alike(const Answer& before, const Answer& after) {
  const bool explained = before.is(Reason::kRefused) || before.is(Reason::kError);
  return before.decided() == after.decided() && before.type() == after.type() &&
         (!explained || opening_words(before.message) == opening_words(after.message));
}

// Where the specification abstains, a smaller case may settle the blame either way.
bool keeps_blame(const Difference& before, const Difference& after) {
  if (blames_engine(before.wrong)) return blames_engine(after.wrong);
  return before.wrong == Wrong::kUnknown ||
         (after.wrong == Wrong::kReference && (after.engine_is_right || !before.engine_is_right));
}

}  // namespace

bool keeps_symptom(const Difference& before, const Difference& after) {
  if (family(after.kind) != family(before.kind) || !keeps_blame(before, after)) return false;
  if (!before.fits_rule && (after.fits_rule || after.in_base != before.in_base)) return false;
  return is_wrong_answer(before.kind) ? keeps_way(way_of(before), way_of(after))
                                      : fails_alike(before.engine, after.engine) &&
                                            fails_alike(before.reference, after.reference);
}

}  // namespace harness
