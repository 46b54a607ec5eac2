// Keeps a report or an export from replacing a file that the project reads.
#pragma once

#include <functional>
#include <string_view>

#include "harness/project.hpp"

namespace harness {

// Whether a file's content is what an earlier run of the same command would have written.
using IsEarlierOutput = std::function<bool(std::string_view content)>;

// Throws Error if writing `output` would replace one of the project's inputs, or add to its ledger.
// A corpus may hold the command's own earlier output, which can be replaced.
void require_not_an_input(const Project& project, const Path& output,
                          const IsEarlierOutput& is_earlier_output);

}  // namespace harness
