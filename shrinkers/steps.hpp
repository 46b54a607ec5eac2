// Shrinks a case whose difference needs earlier calls in the same process.
#pragma once

#include "shrinkers/shrinker.hpp"

namespace harness {

// Runs a case after its earlier calls, in a fresh process. Gives the difference that is looked for.
using RunSteps = std::function<std::optional<Difference>(const Case&)>;

// Offers `take` the case without ever shorter runs of its steps. If `take` accepts one, it puts
// that in the place of `best`.
void drop_steps(const Case& best, const std::function<bool(Case)>& take,
                const std::function<bool()>& out_of_time);

// Drops the calls that are not needed, and then shrinks each that remains.
DifferingCase shrink_steps(DifferingCase start, const DialectPair& dialects, const RunSteps& run,
                           const std::function<bool()>& out_of_time);

}  // namespace harness
