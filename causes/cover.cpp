#include "causes/cover.hpp"

#include "model/pattern/laws.hpp"

namespace harness {
namespace {

enum class Fit : uint8_t { kNo, kIfAvoided, kWithScaffolding, kExact };

using Sort = Feature::Sort;

constexpr std::string_view kAnything = "*";
constexpr std::string_view kScaffolding = "scaffolding";

bool is_about_constructs(const Feature& feature) {
  constexpr std::array<std::string_view, 4> kOthers{"long pattern", "file name", "unended line",
                                                    "several patterns"};
  return (feature.is(Sort::kNamed) || feature.is(Sort::kNested)) && !feature.absent &&
         !feature.is_raw() && !has(kOthers, feature.name);
}

// Judges a feature that the cover does not name. Another flag, kind of character, size or enclosing
// construct suggests a second bug. A construct beside or within the needed one is scaffolding, if a
// law aimed at the needed construct alone removes the difference.
Fit fit_of_extra(const Cover& cover, const Feature& feature) {
  const auto plain = [&](const Feature& part) {
    return is_scaffolding(part) || cover.needs.names(part);
  };
  const auto parts = feature.parts();
  if (is_scaffolding(feature) || (parts.size() == 2 && plain(parts[0]) && plain(parts[1]) &&
                                  (is_scaffolding(parts[0]) || is_scaffolding(parts[1])))) {
    return Fit::kWithScaffolding;
  }
  // If the bug needs a long text, any constructs or characters may serve to reach that many bytes.
  const std::vector<Need>& needs = cover.needs.needs();
  const bool fills = is_about_constructs(feature) || feature.is_about_characters() ||
                     feature == Feature{"utf", Sort::kFlag} || feature == Feature{"long pattern"};
  if (fills &&
      std::ranges::any_of(needs, [](const Need& need) { return need[0].is(Sort::kBytes); }))
    return Fit::kWithScaffolding;
  if (feature.is_about_characters()) {
    return cover.needs.names({feature.name, Sort::kInText}) ||
                   cover.needs.names({feature.name, Sort::kInPattern})
               ? Fit::kWithScaffolding
               : Fit::kNo;
  }
  // If the cause already nests the construct in something, a further enclosing one is no new bug.
  const auto places_it = [&](const Need& need) {
    const auto nesting = need[0].parts();
    return nesting.size() == 2 && nesting[0] == parts[0] && !is_scaffolding(nesting[1]);
  };
  const auto uncommon = [](const Need& need) {
    return is_about_constructs(need[0]) && !is_scaffolding(need[0]);
  };
  const bool context = parts.size() == 2 && !is_scaffolding(parts[0]) &&
                       cover.needs.names(parts[0]) && !plain(parts[1]) &&
                       std::ranges::none_of(needs, places_it);
  if (!is_about_constructs(feature) || context) return Fit::kNo;
  // A second bug is unlikely to need the same two uncommon constructs, as in `(?>\K)`.
  if (std::ranges::count_if(needs, uncommon) > 1) return Fit::kWithScaffolding;
  return !cover.avoided_by.empty() && law_named(cover.avoided_by).aimed ? Fit::kIfAvoided
                                                                        : Fit::kNo;
}

Fit fit_of(const Cover& cover, Kind kind, const Features& features) {
  if (family(kind) != cover.family || !cover.needs.met_by(features)) return Fit::kNo;
  Fit fit = Fit::kExact;
  for (const Feature& feature : features.telling) {
    if (cover.needs.names(feature) || has(cover.allows.features, feature) || cover.allows.anything)
      continue;
    if (!cover.allows.scaffolding) return Fit::kNo;
    fit = std::min(fit, fit_of_extra(cover, feature));
  }
  return fit == Fit::kWithScaffolding && !cover.avoided_by.empty() ? Fit::kIfAvoided : fit;
}

}  // namespace

Allowed Allowed::read(Strings texts) {
  const bool scaffolding = std::erase(texts, kScaffolding) > 0;
  const bool anything = std::erase(texts, kAnything) > 0;
  return {read_features(texts), scaffolding, anything};
}

Strings Allowed::written() const {
  Strings texts = harness::written(features);
  if (scaffolding) texts.emplace_back(kScaffolding);
  if (anything) texts.emplace_back(kAnything);
  return texts;
}

bool is_scaffolding(const Feature& feature) {
  using Names = std::initializer_list<std::string_view>;
  const auto common = [](std::string_view name) {
    return has(
        Names{"alternation", "empty branch", "repeat", "several repeats", "counted repeat",
              "empty loop", "capture", "group", "empty pattern", "empty text", "start offset"},
        name);
  };
  if (feature.absent) return false;
  if (feature.is_about_characters())
    return has(Names{"capital", "digit", "blank", "punctuation"}, feature.name);
  if (feature.is(Sort::kFlag))
    return operation_named(feature.name) != nullptr ||
           has(Names{"anchored", "end-anchored", "not-empty", "not-empty-at-start", "ungreedy",
                     "invert"},
               feature.name);
  return common(feature.name) && (feature.is(Sort::kNamed) || common(feature.outer));
}

bool is_selective(const Condition& needs) {
  const auto common = [](const Feature& feature) {
    return is_scaffolding(feature) || feature.is(Sort::kCharacters) || feature.absent;
  };
  return std::ranges::any_of(needs.needs(),
                             [&](const Need& need) { return std::ranges::none_of(need, common); });
}

bool Cover::insists_on(const Need& need) const {
  return acts_as.empty() || !(need[0].is(Sort::kInText) || need[0] == Feature{"empty text"} ||
                              need[0].is(Sort::kCharacters));
}

bool Cover::suspects(Kind kind, const Features& features) const {
  return harness::family(kind) == family &&
         std::ranges::all_of(needs.needs(), [&](const Need& need) {
           return is_met(need, features) || !insists_on(need);
         });
}

bool Cover::fits_exactly(Kind kind, const Features& features) const {
  return fit_of(*this, kind, features) == Fit::kExact;
}

bool Cover::covers(Kind kind, const Features& features, const Cured& cured) const {
  const Fit fit = fit_of(*this, kind, features);
  return fit == Fit::kExact || fit == Fit::kWithScaffolding ||
         (fit == Fit::kIfAvoided && cured(avoided_by)) ||
         (!acts_as.empty() && suspects(kind, features) && cured(acts_as));
}

}  // namespace harness
