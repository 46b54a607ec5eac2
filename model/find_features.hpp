// Finds the features of a case.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/case.hpp"
#include "model/feature.hpp"
#include "model/unicode.hpp"

namespace harness {

struct Features {
  std::vector<Feature> all;  // sorted
  // Those that tell one cause from another when they survive shrinking, in alphabetical order. The
  // others are implied by these, or are too common to mean anything.
  std::vector<Feature> telling;

  [[nodiscard]] bool has(const Feature& feature) const {
    return std::ranges::binary_search(all, feature);
  }
  // A kind of character, such as "capital", in the text or in the pattern.
  [[nodiscard]] bool has_character(const std::string& kind) const {
    return has({kind, Feature::Sort::kInText}) || has({kind, Feature::Sort::kInPattern});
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

// The smallest text size, in bytes, that has an "about N bytes" feature.
constexpr size_t kLongText = 16;

}  // namespace harness
