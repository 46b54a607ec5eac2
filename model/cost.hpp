// How much work a case may take for a plain backtracking engine.
#pragma once

#include "model/answer.hpp"
#include "model/case.hpp"

namespace harness {

// Whether a backtracking engine may need more than polynomial time of low degree for it.
bool may_explode(const Node& root);
// The worst of those: a loop holds a loop, as in (a*)*, or a choice of ways to match nothing.
bool is_exponential(const Node& root);

// Whether even a plain backtracking engine should manage the case, so that a hang or a limit is a
// fault.
bool is_small(const Query& query, const Text& text, Kind gave_up);

// Whether plain backtracking may rightly miss a deadline on one of the case's texts.
bool is_costly(const Case& question);

}  // namespace harness
