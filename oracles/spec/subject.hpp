// A subject as characters, and all that can be asked about one position in it: whether an
// assertion holds there, and what a term with no parts matches there.
#pragma once

#include <optional>

#include "oracles/spec/characters.hpp"

namespace harness::spec {

class Subject {
 public:
  // Abstains on invalid UTF-8, unless the dialect or a flag says how to read it.
  Subject(std::string_view bytes, const Setting& setting, Doubts& doubts);

  [[nodiscard]] size_t size() const { return text_.size(); }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] char32_t operator[](size_t at) const { return text_[at]; }
  [[nodiscard]] bool is_valid() const { return std::ranges::none_of(text_, is_stray); }
  [[nodiscard]] int64_t byte_offset(size_t at) const;
  // The position at this byte, unless that is inside a character or past the end.
  [[nodiscard]] std::optional<size_t> position_of(uint64_t byte) const;
  [[nodiscard]] const Characters& characters() const { return characters_; }

  // For a term that `is_single`.
  [[nodiscard]] bool matches(const Term& term, size_t at) const;
  // The terms that `matches` was asked about where the subject had ended.
  [[nodiscard]] const std::vector<const Term*>& tried_past_the_end() const { return past_the_end_; }
  // The length of what `\R` or `\X` matches; 0 if nothing.
  [[nodiscard]] size_t line_break_at(size_t at) const;
  [[nodiscard]] size_t grapheme_at(size_t at) const;
  // For any assertion but `\G`.
  [[nodiscard]] bool satisfies(const Term& assertion, size_t at) const;
  [[nodiscard]] bool word_at(size_t at, bool ignore_case = false) const;
  // The length of the line end that starts here; 0 if none does.
  [[nodiscard]] size_t newline_at(size_t at) const;
  // Whether a search tries this position. Unless it is the `first`, the one before has failed.
  [[nodiscard]] bool may_start_at(size_t at, bool first) const;

  // For `(*sr:...)`: whether these characters are of one script.
  [[nodiscard]] bool is_script_run(size_t start, size_t end) const;

  // The full case folding of the text from `at` on, until it has `size` characters or more; and
  // where that text ends.
  [[nodiscard]] std::pair<std::u32string, size_t> folded_from(size_t at, size_t size) const;
  // Each character that folds to several and equals the text from `at` on, and where that ends.
  [[nodiscard]] std::vector<std::pair<char32_t, size_t>> long_folds_at(size_t at) const;
  [[nodiscard]] bool has_long_fold() const;
  // Abstains if a character in this span folds to several.
  void require_one_to_one(size_t start, size_t end) const;

 private:
  [[nodiscard]] bool stray_at(size_t at) const { return at < size() && is_stray(text_[at]); }
  [[nodiscard]] bool crlf_at(size_t at) const {
    return at + 1 < size() && text_[at] == '\r' && text_[at + 1] == '\n';
  }
  [[nodiscard]] bool unless_inside_crlf(size_t at) const;
  [[nodiscard]] bool starts_line(size_t at, bool multiline) const;
  [[nodiscard]] bool ends_line(size_t at, bool multiline) const;
  [[nodiscard]] bool ends_last_line(size_t at) const;
  [[nodiscard]] bool starts_grapheme(size_t at) const;

  const Setting& setting_;
  const Stances& stances_;
  Doubts& doubts_;
  Characters characters_;
  std::string_view bytes_;
  std::u32string text_;
  std::vector<uint32_t> offsets_;  // of each character and of the end; empty if each is one byte
  mutable std::optional<bool> has_long_fold_;
  mutable std::vector<const Term*> past_the_end_;
};

}  // namespace harness::spec
