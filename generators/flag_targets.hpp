// What each flag changes. A flag does nothing to most patterns, so a case that has one is often
// given a construct that it bears on.
#pragma once

#include <span>
#include <string_view>

#include "model/pattern/construct.hpp"

namespace harness {

// Empty for a flag that bears on all constructs alike, or that is not known.
std::span<const Construct> constructs_changed_by(std::string_view flag);

}  // namespace harness
