#include "model/unicode.hpp"

#include <utf8proc.h>

#include "support/error.hpp"

namespace harness {

std::string_view category(char32_t character) {
  return utf8proc_category_string(static_cast<utf8proc_int32_t>(character));
}

Unicode::Unicode(const Path& table) {
  for (const std::string& line : read_list(table)) {
    if (!line.starts_with('#') && !add(split(line, " "))) {
      throw Error("{}: cannot read {}; generate the table with scripts/unicode_table.py",
                  table.string(), in_quotes(line));
    }
  }
  if (version_.empty() || ages_.empty() || axis_.empty()) {
    throw Error("{}: a Unicode table needs version, age and character lines", table.string());
  }
  for (const auto* folding : {&folds_, &expansions_}) {
    for (const auto& [character, others] : *folding) {
      // Greek has scores of expanding letters of one kind, which would crowd out the rest.
      const bool crowd = character >= 0x1f50 && character <= 0x1fff;
      if (folds_oddly(character) && !crowd && !has(odd_folders_, character)) {
        odd_folders_.push_back(character);
      }
    }
  }
  std::ranges::sort(odd_folders_);
}

bool Unicode::add(const std::vector<std::string_view>& words) {
  if (words.size() < 2) return false;
  if (words[0] == "version") {
    version_ = words[1];
    return true;
  }
  std::u32string characters;
  for (size_t i = 1; i < (words[0] == "age" ? words.size() - 1 : words.size()); ++i) {
    const auto number = to_number(words[i], 16);
    if (!number || *number >= kFirstStray) return false;
    characters.push_back(static_cast<char32_t>(*number));
  }
  if (words[0] == "age" && characters.size() == 2) {
    ages_.push_back({characters[0], characters[1], parse_version(words[3])});
  } else if (words[0] == "fold") {
    for (const char32_t member : characters) folds_[member] = characters;
  } else if (words[0] == "expand") {
    expansions_[characters[0]] = characters.substr(1);
  } else if (words[0] == "character") {
    axis_ += characters;
  } else {
    return false;
  }
  return true;
}

std::u32string_view Unicode::fold_group(char32_t character) const {
  const auto found = folds_.find(character);
  return found == folds_.end() ? std::u32string_view() : found->second;
}

std::u32string_view Unicode::expansion(char32_t character) const {
  const auto found = expansions_.find(character);
  return found == expansions_.end() ? std::u32string_view() : found->second;
}

bool Unicode::folds_oddly(char32_t character) const {
  if (character < 0x80) return false;
  const auto group = fold_group(character);
  const bool uneven =
      group.size() == 2 && encode(group.substr(0, 1)).size() != encode(group.substr(1)).size();
  // Dotless i has no folding, but its upper case is I, and some engines fold by way of that.
  return group.size() > 2 || uneven || expansions_.contains(character) || character == U'ı';
}

bool Unicode::newer_than(char32_t character, const Version& version) const {
  if (character < 0x80 || is_stray(character) || version.empty()) return false;
  const auto newer = [&](char32_t member) {
    const auto age = std::ranges::lower_bound(ages_, member, {}, &Age::last);
    return age != ages_.end() && age->first <= member && age->version > version;
  };
  return newer(character) || std::ranges::any_of(fold_group(character), newer);
}

}  // namespace harness
