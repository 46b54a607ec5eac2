// The words in which a case is described: "lazy-repeat inside atomic", "flag utf", "newline in
// text". Dialect rules and the covers of known causes are both conditions over them, so people
// learn one vocabulary. docs/ledger.md lists it.
#pragma once

#include <compare>
#include <vector>

#include "support/text.hpp"

namespace harness {

struct Feature {
  enum class Sort : uint8_t {
    kNamed,  // a construct, a trait or a quirk: "atomic", "empty branch"; or raw text in backquotes
    kNested,      // "lazy-repeat inside atomic"
    kFlag,        // "flag utf"
    kInline,      // "inline dotall"
    kSomewhere,   // "ignore-case somewhere"
    kThroughout,  // "multiline throughout"
    kInText,      // "capital in text", "`@` in text"
    kInPattern,
    kBytes,       // "about 32 bytes", which a longer text has too
    kCharacters,  // "2 characters", likewise
  };

  std::string name;
  Sort sort = Sort::kNamed;
  std::string outer{};  // what `name` is nested in
  uint64_t size = 0;    // in bytes or characters
  bool absent = false;  // only in a need: "no atomic"

  // Never fails, and `written` gives the same text back. Use `is_known` to detect a misspelling.
  static Feature read(std::string_view text);
  [[nodiscard]] std::string written() const;
  [[nodiscard]] bool is_known() const;

  [[nodiscard]] bool is(Sort other) const { return sort == other; }
  [[nodiscard]] bool is_about_characters() const {
    return is(Sort::kInText) || is(Sort::kInPattern);
  }
  [[nodiscard]] bool is_raw() const { return name.starts_with('`') && !is_about_characters(); }
  // The inner and the outer part of a nesting. Any other feature is its own only part.
  [[nodiscard]] std::vector<Feature> parts() const;

  auto operator<=>(const Feature&) const = default;
};

// Whether nearly any bug might need the feature in order to show, as it might a repeat or a digit.
bool is_common(const Feature& feature);

// Whether a case has the feature, or lacks it, whatever its text. False where that is in doubt.
bool is_of_query(const Feature& feature);

std::vector<Feature> read_features(const Strings& texts);
Strings written(const std::vector<Feature>& features);

}  // namespace harness
