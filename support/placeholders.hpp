// Placeholders in braces, for commands, requests to servers and exports. A template is read in one
// pass, so a value that looks like a placeholder stays text.
#pragma once

#include <map>

#include "support/text.hpp"

namespace harness {

using Values = std::map<std::string, std::string, std::less<>>;

struct Placeholder {
  size_t start;  // of its opening braces
  size_t end;    // past its closing braces; npos if it is never closed
  std::string_view inside;
};
// The first placeholder at or after `from`, with so many braces on each side. Any more opening
// braces are text, like the first in `{{{id}}}`.
std::optional<Placeholder> find_placeholder(std::string_view text, size_t from, size_t braces);

// Replaces each {name} with its value. Escapes after the name, as in {name:regex:quoted}, apply
// from left to right. A placeholder with an unknown name or escape stays as it is.
std::string expand(std::string_view text, const Values& values);
Strings expand(Strings texts, const Values& values);

}  // namespace harness
