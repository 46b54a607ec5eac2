// Queries that people wrote down, as cases on a corpus. docs/search-engines.md has the file format.
// What a query means to the reference comes from the query alone, never from the engine.
#pragma once

#include "harness/suite.hpp"

namespace harness {

// Every query of the files that both sides can be asked, on each of the suite's corpora. The
// suite's notes say what was left out.
FixedSource load_queries(const std::vector<Path>& files, const Syntax& notation, Suite& suite);

}  // namespace harness
