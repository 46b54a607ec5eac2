// Reruns new findings in fresh processes, to see whether they repeat.
#pragma once

#include <vector>

#include "causes/finding.hpp"
#include "harness/suite.hpp"

namespace harness {

// Forms whose difference does not repeat become flaky, and keep what was seen.
void confirm(const Suite& suite, const Workspace& workspace, std::vector<Form>& forms);

}  // namespace harness
