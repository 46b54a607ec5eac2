#include "causes/resemblance.hpp"

namespace harness {

Cover plain_cover(Kind kind, const Features& features) {
  return {family(kind), Condition(features.telling)};
}

bool is_selective(const Condition& needs) {
  return std::ranges::any_of(
      needs.needs(), [](const Need& need) { return std::ranges::none_of(need, is_common); });
}

bool is_about_text(const Feature& feature) {
  return feature.is(Feature::Sort::kInText) || feature.is(Feature::Sort::kCharacters) ||
         feature == Feature{"empty text"};
}

bool resembles(const Cover& cover, const Features& features) {
  const auto is_allowed = [&](const Feature& feature) {
    return is_common(feature) || feature.is(Feature::Sort::kNested) || cover.needs.names(feature) ||
           has(cover.allows, "*") || has(cover.allows, feature.written());
  };
  return cover.needs.met_by(features) &&
         (is_selective(cover.needs) || cover.needs.needs().size() > 1 ||
          std::ranges::all_of(features.telling, is_allowed));
}

}  // namespace harness
