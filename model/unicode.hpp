// What utf8proc lacks: ages, simple case-folding groups and the character axis. They come from a
// generated table, so that a seed means the same on every machine.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/files.hpp"
#include "support/version.hpp"

namespace harness {

// The two-letter general category; "Cn" for a stray byte.
std::string_view category(char32_t character);

class Unicode {
 public:
  explicit Unicode(const Path& table);

  // The characters that fold together with this one, itself included; empty if it has no case.
  [[nodiscard]] std::u32string_view fold_group(char32_t character) const;
  // The character's full folding, if that is several characters.
  [[nodiscard]] std::u32string_view expansion(char32_t character) const;
  // Whether its case folding is more than a pair of equal width: Kelvin sign, final sigma, sharp s.
  [[nodiscard]] bool folds_oddly(char32_t character) const;
  // True if it, or a character that folds with it, was assigned after `version`.
  [[nodiscard]] bool newer_than(char32_t character, const Version& version) const;

  [[nodiscard]] const auto& expansions() const { return expansions_; }
  [[nodiscard]] const std::u32string& axis() const { return axis_; }
  [[nodiscard]] const std::u32string& odd_folders() const { return odd_folders_; }

 private:
  struct Age {
    char32_t first;
    char32_t last;
    Version version;
  };
  bool add(const std::vector<std::string_view>& words);

  std::string version_;
  std::vector<Age> ages_;
  std::unordered_map<char32_t, std::u32string> folds_;
  std::unordered_map<char32_t, std::u32string> expansions_;
  std::u32string axis_;
  std::u32string odd_folders_;
};

}  // namespace harness
