// Conditions over features, as dialect rules and covers write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/find_features.hpp"

namespace harness {

// Features, any one of which meets the need. It is written "a | b", and "no a" is met by the
// absence of a.
using Need = std::vector<Feature>;

bool is_met(const Need& need, const Features& features);

inline bool has_absence(const Need& need) { return std::ranges::any_of(need, &Feature::absent); }

// A list of needs, all of which must be met.
class Condition {
 public:
  Condition() = default;
  explicit Condition(const Strings& written);
  // Makes each feature a need of its own.
  explicit Condition(const std::vector<Feature>& features);

  void add(Need need) { needs_.push_back(std::move(need)); }

  [[nodiscard]] const std::vector<Need>& needs() const { return needs_; }
  [[nodiscard]] bool met_by(const Features& features) const;
  [[nodiscard]] bool names(const Feature& feature) const;
  [[nodiscard]] Strings written() const;
  // The first word that is not a feature; empty if there is none.
  [[nodiscard]] std::string misspelt() const;

  bool operator==(const Condition&) const = default;

 private:
  std::vector<Need> needs_;
};

}  // namespace harness
