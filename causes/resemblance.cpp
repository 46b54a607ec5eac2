#include "causes/resemblance.hpp"

namespace harness {

Cover plain_cover(Kind kind, const Features& features) {
  return {family(kind), Condition(features.telling)};
}

void drop_mistake(Cover& cover) {
  Condition needs;
  for (const Need& need : cover.needs.needs()) {
    if (!has_absence(need)) needs.add(need);
  }
  cover.needs = std::move(needs);
  cover.acts_as.clear();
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

bool half_resembles(const Cover& cover, const Features& features) {
  const std::vector<Need>& needs = cover.needs.needs();
  const auto met = std::ranges::count_if(
      needs, [&](const Need& need) { return !has_absence(need) && is_met(need, features); });
  return resembles(cover, features) || (met >= 2 && 2 * met >= std::ssize(needs));
}

bool may_show_as(const Cover& cover, Kind kind) {
  return cover.family == family(kind) ||
         (is_selective(cover.needs) && !is_breakdown(cover.family) && !is_breakdown(family(kind)));
}

}  // namespace harness
