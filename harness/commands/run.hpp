// Running the selected suites, for every command that explores.
#pragma once

#include <functional>

#include "harness/suite.hpp"

namespace harness {

// `prepare` may change each suite once its sources are loaded. Gives the exit status.
int run_suites(const Options& options,
               const std::function<void(const Project&, Suite&, uint64_t seed)>& prepare);

}  // namespace harness
