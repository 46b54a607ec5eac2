// An entry as shell commands, for `harness export shell`.
#pragma once

#include "harness/reports/template.hpp"

namespace harness {

// Commands that put the entry's case to one side, without harness. Throws Inexpressible.
std::string reproducer(const Catalog& catalog, const Entry& entry, const Engine& side,
                       bool is_reference);

}  // namespace harness
