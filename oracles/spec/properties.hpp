// The Unicode properties that utf8proc lacks: a few scripts, and what the POSIX classes need.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace harness::spec {

class Properties {
 public:
  explicit Properties(const Path& table);

  [[nodiscard]] bool knows(std::string_view name) const { return ranges_.contains(name); }
  [[nodiscard]] bool holds(std::string_view name, char32_t character) const;

 private:
  struct Range {
    char32_t first;
    char32_t last;
  };
  std::map<std::string, std::vector<Range>, std::less<>> ranges_;
};

}  // namespace harness::spec
