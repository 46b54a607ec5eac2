// Which characters a set or class holds, by PCRE's ASCII rules and with no flags. It steers
// generated text towards matches, and reads the sets that dialects declare.
#pragma once

#include "model/pattern/pattern.hpp"

namespace harness {

bool contains(const Node& set, char32_t character);

}  // namespace harness
