// Conditions over features, as dialect rules and covers write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/answer.hpp"
#include "model/features.hpp"

namespace harness {

// Every need must be met. A need is a list of features, any one of which meets it; it is written
// "a | b", and "no a" is met by the absence of a.
class Condition {
 public:
  Condition() = default;
  explicit Condition(const Strings& needs);

  [[nodiscard]] bool met_by(const Features& features) const;
  [[nodiscard]] bool names(std::string_view feature) const;
  [[nodiscard]] Strings written() const;
  // The first word that is not a feature; empty if there is none.
  [[nodiscard]] std::string misspelt() const;
  bool operator==(const Condition&) const = default;

 private:
  std::vector<Strings> needs_;
};

// In `allows`: anything at all.
constexpr std::string_view kAnything = "*";
// In `allows`: whatever only serves to bring a bug to light, such as an anchor after a wrong
// repeat.
constexpr std::string_view kScaffolding = "scaffolding";

// Whether nearly any bug might need the feature in order to show.
bool is_scaffolding(std::string_view feature);

// The shrunk cases that count as one cause: those that meet its needs, and have no other telling
// feature but the ones it allows. A case with anything more may be another bug that shares a
// construct.
struct Cover {
  Kind family = Kind::kMiss;
  Condition needs;
  Strings allows{};
  // A law under which the two sides agree again, if there is one. A case with scaffolding is
  // covered only if the same law helps it too.
  std::string avoided_by{};

  enum class Fit : uint8_t { kNo, kIfAvoided, kWithScaffolding, kExact };
  [[nodiscard]] Fit fit(Kind kind, const Features& features) const;
  bool operator==(const Cover&) const = default;
};

}  // namespace harness
