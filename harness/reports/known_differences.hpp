// The ledger as a page for an engine's users, for `harness export markdown`.
#pragma once

#include "harness/ledger/entry.hpp"

namespace harness {

// The known entries as a Markdown page. It changes only when they do.
std::string known_differences_page(std::vector<Entry> entries);

}  // namespace harness
