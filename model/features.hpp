// The words in which a case is described: "lazy-repeat inside atomic", "flag utf", "newline in
// text". Dialect rules and the covers of known causes are both conditions over them, so people
// learn one vocabulary. docs/ledger.md lists it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/case.hpp"
#include "model/unicode.hpp"

namespace harness {

// Both lists are sorted.
struct Features {
  Strings all;
  // Those that tell one cause from another when they survive shrinking. The others are implied by
  // these, or are too common to mean anything.
  Strings telling;

  [[nodiscard]] bool has(std::string_view feature) const {
    return std::ranges::binary_search(all, feature);
  }
};

struct FeatureContext {
  const Unicode* unicode;
  const Flags* constant;  // on in every case of the suite, so they tell nothing
  bool search;
};

Features features_of(const Query& query, const Text& text, const FeatureContext& context);

// "capital", "mark", "invalid byte"; empty for an ASCII lower-case letter.
std::string_view character_class(char32_t character, const Unicode& unicode);

// "capital in text", "`@` in pattern".
bool is_about_characters(std::string_view feature);
// Of such a feature: "capital".
inline std::string_view character_kind(std::string_view feature) {
  return feature.substr(0, feature.rfind(" in "));
}
// "2 characters", "3 characters".
inline bool is_least_length(std::string_view feature) { return feature.ends_with(" characters"); }
// "about 32 bytes", which a longer text has too.
bool is_about_size(std::string_view feature);

// Whether the word could ever be a feature, to catch a misspelling in a rule or a cover.
bool is_feature(std::string_view word);

// The least size that is a feature.
constexpr size_t kLongText = 16;

}  // namespace harness
