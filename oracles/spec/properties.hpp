// The properties that utf8proc lacks: a few scripts, what Unicode's POSIX classes need, and the
// classes of the locale C.UTF-8.
#pragma once

#include <clocale>
#include <map>
#include <memory>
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
  // False if the locale is not installed.
  [[nodiscard]] bool has_locale() const { return locale_ != nullptr; }
  [[nodiscard]] bool in_locale(const std::string& posix_class, char32_t character) const;

 private:
  struct Range {
    char32_t first;
    char32_t last;
  };
  std::map<std::string, std::vector<Range>, std::less<>> ranges_;
  std::unique_ptr<std::remove_pointer_t<locale_t>, void (*)(locale_t)> locale_{
      newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), freelocale};
};

}  // namespace harness::spec
