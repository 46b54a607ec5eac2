#include "model/feature.hpp"

#include "model/case.hpp"
#include "model/pattern/quirks.hpp"
#include "model/search_traits.hpp"

namespace harness {
namespace {

// clang-format off
constexpr auto kCharacterFeatures = std::to_array<std::string_view>({
    "capital", "digit", "underscore", "blank", "newline", "carriage return", "NUL", "control",
    "punctuation", "hash", "invalid byte", "BOM", "mark", "odd fold", "non-ASCII letter",
    "non-ASCII digit", "non-ASCII blank", "non-ASCII symbol", "beyond Latin-1", "astral",
    "non-ASCII", "long fold", "shared fold", "dotless i", "bracket syntax", "surrogate"});

constexpr auto kTraits = std::to_array<std::string_view>({
    "any repeat", "any capture", "any class", "any lookaround", "any lookbehind", "any reference",
    "any call", "any set", "empty loop", "counted repeat", "exact count", "open count",
    "zero count", "count over 255", "count over 1000", "repeated assertion", "several repeats",
    "empty branch", "empty group", "empty pattern", "can match empty", "variable lookbehind",
    "uneven lookbehind", "late flag-setting", "forward reference", "optional reference",
    "missing group", "duplicate name", "several patterns", "start offset", "long pattern",
      "empty text", "final newline", "unended line", "other case",
    "lone carriage return", "file name", "lazy exact count", "counted possessive",
    "range crosses case", "flag turned off", "blank as operand", "globs", "limit"});
// clang-format on

// What stands before and after the name, or the size, of each sort of feature.
struct Wording {
  Feature::Sort sort;
  std::string_view before;
  std::string_view after;
};
constexpr std::array kWordings{Wording{Feature::Sort::kInText, "", " in text"},
                               Wording{Feature::Sort::kInPattern, "", " in pattern"},
                               Wording{Feature::Sort::kFlag, "flag ", ""},
                               Wording{Feature::Sort::kInline, "inline ", ""},
                               Wording{Feature::Sort::kSomewhere, "", " somewhere"},
                               Wording{Feature::Sort::kThroughout, "", " throughout"},
                               Wording{Feature::Sort::kBytes, "about ", " bytes"},
                               Wording{Feature::Sort::kCharacters, "", " characters"}};
constexpr std::string_view kInside = " inside ";
constexpr std::string_view kAbsent = "no ";

bool has_size(Feature::Sort sort) {
  return sort == Feature::Sort::kBytes || sort == Feature::Sort::kCharacters;
}

bool is_quoted(std::string_view name) {
  return name.size() > 1 && name.starts_with('`') && name.ends_with('`');
}

bool is_quirk_or_construct(std::string_view name) {
  return std::ranges::contains(quirks(), name, &Quirk::name) || construct_named(name).has_value();
}

bool is_known_name(std::string_view name) {
  constexpr std::string_view kTemplate = "template ";
  if (name.starts_with(kTemplate))
    return has(ReplacementToken::kNames, name.substr(kTemplate.size()));
  return is_quoted(name) || has(kTraits, name) || has(kRuleTraits, name) ||
         has(kQueryTraits, name) || is_quirk_or_construct(name);
}

}  // namespace

Feature Feature::read(std::string_view text) {
  const bool absent = text.starts_with(kAbsent);
  if (absent) text.remove_prefix(kAbsent.size());
  for (size_t at = 0; (at = text.find(kInside, at + 1)) != std::string_view::npos;) {
    const std::string_view outer = text.substr(at + kInside.size());
    if (is_known_name(text.substr(0, at)) && is_known_name(outer))
      return {std::string(text.substr(0, at)), Sort::kNested, std::string(outer), 0, absent};
  }
  for (const auto& [sort, before, after] : kWordings) {
    // The trait "flag turned off" names no flag.
    if (!text.starts_with(before) || !text.substr(before.size()).ends_with(after) ||
        is_known_name(text))
      continue;
    const std::string_view name =
        text.substr(before.size(), text.size() - before.size() - after.size());
    if (!has_size(sort)) return {std::string(name), sort, "", 0, absent};
    if (const auto size = to_number(name)) return {"", sort, "", *size, absent};
  }
  return {.name = std::string(text), .absent = absent};
}

std::string Feature::written() const {
  std::string text(absent ? kAbsent : "");
  if (is(Sort::kNamed)) return text + name;
  if (is(Sort::kNested)) return text.append(name).append(kInside).append(outer);
  const Wording& wording = *std::ranges::find(kWordings, sort, &Wording::sort);
  return text.append(wording.before)
      .append(has_size(sort) ? std::to_string(size) : name)
      .append(wording.after);
}

bool Feature::is_known() const {
  if (is_about_characters()) return is_quoted(name) || has(kCharacterFeatures, name);
  return !is(Sort::kNamed) || is_known_name(name);
}

std::vector<Feature> Feature::parts() const {
  if (!is(Sort::kNested) || absent) return {*this};
  return {Feature{name}, Feature{outer}};
}

bool is_common(const Feature& feature) {
  using Names = std::initializer_list<std::string_view>;
  const auto common = [](std::string_view name) {
    return has(
        Names{"alternation", "empty branch", "repeat", "several repeats", "counted repeat",
              "empty loop", "capture", "group", "empty pattern", "empty text", "start offset"},
        name);
  };
  if (feature.absent || feature.is(Feature::Sort::kCharacters)) return true;
  if (feature.is_about_characters())
    return has(Names{"capital", "digit", "blank", "punctuation"}, feature.name);
  if (feature.is(Feature::Sort::kFlag))
    return (operation_named(feature.name) != nullptr &&
            operation_named(feature.name)->complexity < 2) ||
           has(Names{"anchored", "end-anchored", "not-empty", "not-empty-at-start", "ungreedy",
                     "invert", kWithGroups},
               feature.name);
  return common(feature.name) && (feature.is(Feature::Sort::kNamed) || common(feature.outer));
}

bool is_of_query(const Feature& feature) {
  if (feature.is(Feature::Sort::kNamed))
    return feature.name.starts_with("any ") || is_quirk_or_construct(feature.name);
  return !feature.is(Feature::Sort::kInText) && !has_size(feature.sort);
}

std::vector<Feature> read_features(const Strings& texts) {
  std::vector<Feature> features;
  std::ranges::transform(texts, std::back_inserter(features), Feature::read);
  return features;
}

Strings written(const std::vector<Feature>& features) {
  Strings texts;
  std::ranges::transform(features, std::back_inserter(texts), &Feature::written);
  return texts;
}

}  // namespace harness
