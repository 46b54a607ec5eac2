// A detected dialect, written as a `[dialect.NAME]` table. Detection cannot tell a bug from a
// design, and whatever a dialect declares is excused. So the draft extends the nearest known
// dialect, and leaves each departure from it as a comment, for the engine's author to choose.
#pragma once

#include <string>

#include "oracles/detection/detect_dialect.hpp"

namespace harness {

// Extends the nearest dialect. If none is near, the draft declares all that was detected.
std::string draft_dialect(const Catalog& catalog, const Engine& engine,
                          const DetectedDialect& found);

}  // namespace harness
