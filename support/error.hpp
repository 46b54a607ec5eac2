// The one exception that ends a run with exit status 2. Its message is for the user: it says which
// file, key or engine is at fault, and what to do.
#pragma once

#include <fmt/core.h>

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace harness {

class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// "did you mean `x`?" if one of the choices is close to the word, and otherwise all of them.
std::string suggest(std::string_view word, std::span<const std::string> choices);

}  // namespace harness
