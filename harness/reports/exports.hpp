// The two exports that are more than a template.
#pragma once

#include <string>
#include <vector>

#include "harness/reports/template.hpp"

namespace harness {

// Shell commands that put the entry's case to one side, without harness. Throws Inexpressible.
std::string reproducer(const Catalog& catalog, const Entry& entry, const Engine& side,
                       bool is_reference);

// The known entries as a Markdown page. It changes only when they do.
std::string known_differences_page(std::vector<Entry> entries);

}  // namespace harness
