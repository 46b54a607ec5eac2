#include "model/condition.hpp"

#include "model/laws.hpp"

namespace harness {
namespace {

constexpr std::string_view kAbsent = "no ";

bool is_about_constructs(std::string_view feature) {
  constexpr std::array<std::string_view, 6> kOthers{"long pattern", "file name",
                                                    "unended line", "several patterns",
                                                    "2 characters", "3 characters"};
  return !feature.starts_with("flag ") && !feature.starts_with("inline ") &&
         !feature.starts_with('`') && !is_about_size(feature) && !is_about_characters(feature) &&
         !has(kOthers, feature);
}

// A second bug that shares a construct with the first needs it under another flag, on other
// characters, at another size, or inside something else. What merely stands beside or within it is
// scaffolding, if a rewrite aimed at the needed construct alone is enough to set things right.
Cover::Fit fit_of_extra(const Cover& cover, const std::string& feature) {
  const auto plain = [&](std::string_view part) {
    return is_scaffolding(part) || cover.needs.names(part);
  };
  const auto parts = split(feature, " inside ");
  if (is_scaffolding(feature) || (parts.size() == 2 && plain(parts[0]) && plain(parts[1]) &&
                                  (is_scaffolding(parts[0]) || is_scaffolding(parts[1])))) {
    return Cover::Fit::kWithScaffolding;
  }
  // A bug that needs a long text shows with whatever reaches the far end of it, in bytes.
  const Strings needs = cover.needs.written();
  const bool fills = is_about_constructs(feature) || is_about_characters(feature) ||
                     feature == "flag utf" || feature == "long pattern";
  if (fills && std::ranges::any_of(needs, is_about_size)) return Cover::Fit::kWithScaffolding;
  if (is_about_characters(feature)) {
    const std::string kind = feature.substr(0, feature.rfind(" in "));
    return cover.needs.names(kind + " in text") || cover.needs.names(kind + " in pattern")
               ? Cover::Fit::kWithScaffolding
               : Cover::Fit::kNo;
  }
  // If the cause already says where the construct must stand, one more layer around it is no news.
  const auto places_it = [&](const std::string& need) {
    const auto nesting = split(split(need, " | ").front(), " inside ");
    return nesting.size() == 2 && nesting[0] == parts[0] && !is_scaffolding(nesting[1]);
  };
  const bool context = parts.size() == 2 && !is_scaffolding(parts[0]) &&
                       cover.needs.names(parts[0]) && !is_scaffolding(parts[1]) &&
                       std::ranges::none_of(needs, places_it);
  if (!is_about_constructs(feature) || context) return Cover::Fit::kNo;
  // Nor is a second bug likely to need the same several uncommon constructs.
  const auto uncommon = [](const std::string& need) {
    const std::string_view first = split(need, " | ").front();
    return is_about_constructs(first) && !is_scaffolding(first);
  };
  if (std::ranges::count_if(needs, uncommon) > 1) return Cover::Fit::kWithScaffolding;
  return !cover.avoided_by.empty() && law_named(cover.avoided_by).aimed ? Cover::Fit::kIfAvoided
                                                                        : Cover::Fit::kNo;
}

}  // namespace

Condition::Condition(const Strings& needs) {
  for (const std::string& need : needs) {
    const auto choices = split(need, " | ");
    needs_.emplace_back(choices.begin(), choices.end());
  }
}

bool Condition::met_by(const Features& features) const {
  const auto met = [&](std::string_view word) {
    return word.starts_with(kAbsent) ? !features.has(word.substr(kAbsent.size()))
                                     : features.has(word);
  };
  return std::ranges::all_of(needs_,
                             [&](const Strings& need) { return std::ranges::any_of(need, met); });
}

bool Condition::names(std::string_view feature) const {
  return std::ranges::any_of(needs_, [&](const Strings& need) { return has(need, feature); });
}

Strings Condition::written() const {
  Strings needs;
  for (const Strings& need : needs_) needs.push_back(join(need, " | "));
  return needs;
}

std::string Condition::misspelt() const {
  for (const Strings& need : needs_) {
    for (const std::string_view word : need) {
      if (!is_feature(word.substr(word.starts_with(kAbsent) ? kAbsent.size() : 0)))
        return std::string(word);
    }
  }
  return {};
}

bool is_scaffolding(std::string_view feature) {
  constexpr auto kCommon = std::to_array<std::string_view>(
      {"alternation", "empty branch", "repeat", "several repeats", "counted repeat", "empty loop",
       "capture", "group", "empty pattern", "empty text", "start offset", "flag all",
       "flag anchored", "flag end-anchored", "flag not-empty", "flag not-empty-at-start",
       "flag ungreedy", "flag invert"});
  if (is_about_characters(feature))
    return has(std::array<std::string_view, 4>{"capital", "digit", "blank", "punctuation"},
               feature.substr(0, feature.rfind(" in ")));
  return std::ranges::all_of(split(feature, " inside "),
                             [&](std::string_view part) { return has(kCommon, part); });
}

Cover::Fit Cover::fit(Kind kind, const Features& features) const {
  if (harness::family(kind) != family || !needs.met_by(features)) return Fit::kNo;
  Fit fit = Fit::kExact;
  for (const std::string& feature : features.telling) {
    if (needs.names(feature) || has(allows, feature) || has(allows, kAnything)) continue;
    if (!has(allows, kScaffolding)) return Fit::kNo;
    fit = std::min(fit, fit_of_extra(*this, feature));
  }
  return fit == Fit::kWithScaffolding && !avoided_by.empty() ? Fit::kIfAvoided : fit;
}

}  // namespace harness
