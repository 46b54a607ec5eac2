// How much work a case may take for a plain backtracking engine.
#pragma once

#include "model/answer.hpp"
#include "model/case.hpp"

namespace harness {

// Whether backtracking may take exponential or high polynomial time, as on `(a|b)*` or `a*a*a*`.
bool may_explode(const Node& root);
// Whether a loop holds another loop, as in `(a*)*`, or a choice that can be empty, as in `(a|)*`.
bool is_exponential(const Node& root);

// Whether even a plain backtracking engine should manage the case, so that a hang or a limit is a
// fault.
bool is_small(const Query& query, const Text& text, Kind gave_up);

// Whether plain backtracking may rightly miss a deadline on one of the case's texts.
bool is_costly(const Case& question);

}  // namespace harness
