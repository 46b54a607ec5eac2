// A survey of an engine, written as a `[dialect.NAME]` table. A survey cannot tell a bug from a
// design, and whatever a dialect declares is excused. So the draft extends the nearest known
// dialect, and leaves each departure from it as a comment, for the engine's author to choose.
#pragma once

#include <string>

#include "oracles/detection/detect_dialect.hpp"

namespace harness {

// For an engine that is near no known dialect, it declares all that the survey found.
std::string draft_dialect(const Catalog& catalog, const Engine& engine, const Survey& found);

}  // namespace harness
