// Reading an engine's error output. It often quotes the pattern or a file's name, and such an echo
// must not decide the outcome: the pattern `Sanitizer(` is a refusal, not a crash.
#pragma once

#include <string_view>

#include "oracles/adapters/adapter.hpp"

namespace harness {

// Whether the engine itself says one of the phrases. If a pattern holds the phrase and is not
// quoted whole, its echo cannot be told from the engine's own words, and the phrase does not count.
bool says_any(std::string_view message, const Strings& phrases, const Request& request);

// Whether it holds a sanitizer's report, or a panic of Go or Rust.
bool reports_crash(std::string_view message, const Request& request);

}  // namespace harness
