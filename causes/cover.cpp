#include "causes/cover.hpp"

#include "model/pattern/laws.hpp"

namespace harness {
namespace {

enum class Fit : uint8_t { kNo, kIfAvoided, kWithScaffolding, kExact };

bool is_about_constructs(std::string_view feature) {
  constexpr std::array<std::string_view, 4> kOthers{"long pattern", "file name", "unended line",
                                                    "several patterns"};
  return !feature.starts_with("flag ") && !feature.starts_with("inline ") &&
         !feature.starts_with('`') && !feature.starts_with(kAbsent) && !is_about_size(feature) &&
         !is_about_characters(feature) && !is_least_length(feature) && !has(kOthers, feature);
}

// A second bug that shares a construct with the first needs it under another flag, on other
// characters, at another size, or inside something else. What merely stands beside or within it is
// scaffolding, if a rewrite aimed at the needed construct alone is enough to set things right.
Fit fit_of_extra(const Cover& cover, const std::string& feature) {
  const auto plain = [&](std::string_view part) {
    return is_scaffolding(part) || cover.needs.names(part);
  };
  const auto parts = split(feature, " inside ");
  if (is_scaffolding(feature) || (parts.size() == 2 && plain(parts[0]) && plain(parts[1]) &&
                                  (is_scaffolding(parts[0]) || is_scaffolding(parts[1])))) {
    return Fit::kWithScaffolding;
  }
  // A bug that needs a long text shows with whatever reaches the far end of it, in bytes.
  const std::vector<Need>& needs = cover.needs.needs();
  const bool fills = is_about_constructs(feature) || is_about_characters(feature) ||
                     feature == "flag utf" || feature == "long pattern";
  if (fills && std::ranges::any_of(needs, [](const Need& need) { return is_about_size(need[0]); }))
    return Fit::kWithScaffolding;
  if (is_about_characters(feature)) {
    const std::string kind(character_kind(feature));
    return cover.needs.names(kind + " in text") || cover.needs.names(kind + " in pattern")
               ? Fit::kWithScaffolding
               : Fit::kNo;
  }
  // If the cause already says where the construct must stand, one more layer around it is no news.
  const auto places_it = [&](const Need& need) {
    const auto nesting = split(need[0], " inside ");
    return nesting.size() == 2 && nesting[0] == parts[0] && !is_scaffolding(nesting[1]);
  };
  const auto uncommon = [](const Need& need) {
    return is_about_constructs(need[0]) && !is_scaffolding(need[0]);
  };
  const bool context = parts.size() == 2 && !is_scaffolding(parts[0]) &&
                       cover.needs.names(parts[0]) && !plain(parts[1]) &&
                       std::ranges::none_of(needs, places_it);
  if (!is_about_constructs(feature) || context) return Fit::kNo;
  // Nor is a second bug likely to need the same several uncommon constructs.
  if (std::ranges::count_if(needs, uncommon) > 1) return Fit::kWithScaffolding;
  return !cover.avoided_by.empty() && law_named(cover.avoided_by).aimed ? Fit::kIfAvoided
                                                                        : Fit::kNo;
}

Fit fit_of(const Cover& cover, Kind kind, const Features& features) {
  if (family(kind) != cover.family || !cover.needs.met_by(features)) return Fit::kNo;
  Fit fit = Fit::kExact;
  for (const std::string& feature : features.telling) {
    if (cover.needs.names(feature) || has(cover.allows, feature) || has(cover.allows, kAnything))
      continue;
    if (!has(cover.allows, kScaffolding)) return Fit::kNo;
    fit = std::min(fit, fit_of_extra(cover, feature));
  }
  return fit == Fit::kWithScaffolding && !cover.avoided_by.empty() ? Fit::kIfAvoided : fit;
}

}  // namespace

bool is_scaffolding(std::string_view feature) {
  constexpr auto kCommon = std::to_array<std::string_view>(
      {"alternation", "empty branch", "repeat", "several repeats", "counted repeat", "empty loop",
       "capture", "group", "empty pattern", "empty text", "start offset", "flag all",
       "flag anchored", "flag end-anchored", "flag not-empty", "flag not-empty-at-start",
       "flag ungreedy", "flag invert"});
  if (is_about_characters(feature))
    return has(std::array<std::string_view, 4>{"capital", "digit", "blank", "punctuation"},
               character_kind(feature));
  return std::ranges::all_of(split(feature, " inside "),
                             [&](std::string_view part) { return has(kCommon, part); });
}

bool is_selective(const Condition& needs) {
  const auto common = [](const std::string& feature) {
    return is_scaffolding(feature) || is_least_length(feature) || feature.starts_with(kAbsent);
  };
  return std::ranges::any_of(needs.needs(),
                             [&](const Need& need) { return std::ranges::none_of(need, common); });
}

bool Cover::insists_on(const Need& need) const {
  return acts_as.empty() ||
         !(need[0].ends_with(" in text") || need[0] == "empty text" || is_least_length(need[0]));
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
