// Shrinks a history: drops steps, makes the rest plainer, and gives files and words standard names,
// so that one stale-index bug has few forms.
#pragma once

#include "shrinkers/order.hpp"
#include "shrinkers/steps.hpp"

namespace harness {

// A sort key: fewer steps come first, then plainer events, then less text.
Size history_size(const Case& history);

// `run` is given whole histories, with every file as a text. So is the result.
DifferingCase shrink_history(DifferingCase start, const DialectPair& dialects, const RunSteps& run,
                             const std::function<bool()>& out_of_time);

}  // namespace harness
