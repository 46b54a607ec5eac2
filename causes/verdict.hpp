// Whether a difference is news. It is excused by evidence about that very case, never by how it
// looks, and `verdict_on` is the whole list of ways.
#pragma once

#include "causes/known_bugs.hpp"

namespace harness {

enum class Stage : uint8_t { kAsGenerated, kShrinking, kShrunk };

struct Verdict {
  enum Kind : uint8_t { kByDesign, kProved, kResembles, kOld, kNew } kind;
  const KnownBug* bug = nullptr;  // that it is proved to be, or resembles
};

// For a difference on which the two sides do not both answer as their specifications do, since
// Pair skips those. Any verdict but a proof or a resemblance is final only once the case is shrunk.
Verdict verdict_on(const DifferingCase& found, Stage stage, const KnownBugs& known,
                   const Provable& provable);

// The known bug that accounts for a flaky difference or a paging fault; null if none does. These
// cannot be shrunk or asked again, so the two must fail alike, and the entry must list the query or
// have a selective cover.
const KnownBug* verdict_on_unshrinkable(const Form& form, const KnownBugs& known);

}  // namespace harness
