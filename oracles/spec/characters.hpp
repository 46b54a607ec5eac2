// Which characters a literal, a set or a class matches, with and without regard to case.
#pragma once

#include "oracles/spec/doubts.hpp"
#include "oracles/spec/term.hpp"

namespace harness::spec {

// Two strings are equal under full case folding if they are equal after this.
std::u32string fully_folded(const Unicode& unicode, char32_t character);

class Characters {
 public:
  Characters(const Setting& setting, Doubts& doubts)
      : setting_(setting),
        language_(setting.language),
        stances_(setting.stances),
        doubts_(doubts) {}

  // For a literal, a class, or a set that does not depend on line ends.
  [[nodiscard]] bool matches(const Term& term, char32_t character) const;
  [[nodiscard]] bool equal(char32_t wanted, char32_t character, bool ignore_case) const;
  // For one of the sets that a dialect declares, such as "boundary".
  [[nodiscard]] bool in_declared(const std::string& set, char32_t character) const;
  // Whether `\b` takes it for part of a word.
  [[nodiscard]] bool is_word(char32_t character, bool ignore_case) const;
  // Abstains if the tables here and the engine's may be from different sides of a change.
  void require_settled(char32_t character, bool folding = false) const;
  [[nodiscard]] std::u32string folded(char32_t character) const;

 private:
  // How ignoring case widens a set.
  enum class Widening : uint8_t { kNone, kBeforeNegating, kAfterNegating, kCasedLetters, kUnclear };

  [[nodiscard]] std::u32string cases_of(char32_t character) const;
  [[nodiscard]] bool settle_fold(char32_t one, char32_t other) const;
  [[nodiscard]] Widening widening(const Node& set, bool in_class) const;
  [[nodiscard]] bool in_member(const Node& set, char32_t character, bool ignore_case,
                               bool in_class) const;
  [[nodiscard]] bool in_plain(const Node& set, char32_t character) const;
  [[nodiscard]] bool in_property(const std::string& name, char32_t character) const;
  [[nodiscard]] bool in_posix(const std::string& name, char32_t character) const;
  [[nodiscard]] bool in_posix_by_category(std::string_view name, char32_t character) const;
  [[nodiscard]] bool in_posix_by_property(std::string_view name, char32_t character) const;

  const Setting& setting_;
  const Language& language_;
  const Stances& stances_;
  Doubts& doubts_;
};

}  // namespace harness::spec
