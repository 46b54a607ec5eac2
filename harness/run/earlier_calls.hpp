// A difference that does not repeat in a fresh process may need an earlier call.
#pragma once

#include "harness/run/task.hpp"

namespace harness {

// For the smallest flaky forms, looks for earlier calls that bring the difference back, and makes
// those the form's steps.
void find_earlier_calls(const Plan& plan, std::vector<Form>& forms);

}  // namespace harness
