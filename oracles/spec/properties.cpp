#include "oracles/spec/properties.hpp"

#include <cwctype>

#include "support/error.hpp"
#include "support/text.hpp"

namespace harness::spec {

Properties::Properties(const Path& table) {
  for (const std::string& line : read_list(table)) {
    if (line.starts_with('#')) continue;
    const auto words = split(line, " ");
    const auto first = words.size() == 3 ? to_number(words[1], 16) : std::nullopt;
    const auto last = to_number(words.back(), 16);
    if (!first || !last) {
      throw Error("{}: cannot read {}; generate the table with scripts/unicode_table.py",
                  table.string(), in_quotes(line));
    }
    ranges_[std::string(words[0])].push_back(
        {static_cast<char32_t>(*first), static_cast<char32_t>(*last)});
  }
}

bool Properties::holds(std::string_view name, char32_t character) const {
  const auto found = ranges_.find(name);
  if (found == ranges_.end()) return false;
  const auto range = std::ranges::lower_bound(found->second, character, {}, &Range::last);
  return range != found->second.end() && range->first <= character;
}

bool Properties::in_locale(const std::string& posix_class, char32_t character) const {
  return iswctype_l(character, wctype_l(posix_class.c_str(), locale_.get()), locale_.get()) != 0;
}

}  // namespace harness::spec
