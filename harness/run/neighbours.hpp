// The search around each finding that --accept makes. A bug has many forms, and a later run knows
// only those that its entry lists.
#pragma once

#include "harness/run/supervisor.hpp"

namespace harness {

// Adds to each finding that is about to be accepted the further forms that are found near its own,
// and the cases beside them that agree. `done` is what the run gathered, in the time `taken`.
void add_neighbours(const Plan& plan, const RunResults& done, Seconds taken,
                    std::vector<Finding>& findings);

}  // namespace harness
