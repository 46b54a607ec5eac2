// Bytes as the literals of other languages.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace harness {

struct Filter {
  std::string_view name;
  std::string (*apply)(std::string_view bytes);  // may throw Inexpressible
};

std::span<const Filter> filters();

}  // namespace harness
