// Translates pattern text from one dialect to another.
#pragma once

#include <optional>
#include <string>

#include "model/pattern/syntax.hpp"

namespace harness {

// Gives nothing if `to` cannot write the pattern, or if `from` does not understand all of it.
std::optional<std::string> respell(const std::string& pattern, const Syntax& from,
                                   const Syntax& to);

// The template that `Spelling::from` reads.
std::string template_of(const Spelling& spelling);

}  // namespace harness
