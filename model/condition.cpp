#include "model/condition.hpp"

namespace harness {

bool is_met(const Need& need, const Features& features) {
  return std::ranges::any_of(need, [&](const Feature& feature) {
    return feature.absent ? !features.has({feature.name, feature.sort, feature.outer, feature.size})
                          : features.has(feature);
  });
}

Condition::Condition(const Strings& written) {
  for (const std::string& need : written)
    std::ranges::transform(split(need, " | "), std::back_inserter(needs_.emplace_back()),
                           Feature::read);
}

Condition::Condition(const std::vector<Feature>& features) {
  for (const Feature& feature : features) add({feature});
}

bool Condition::met_by(const Features& features) const {
  return std::ranges::all_of(needs_, [&](const Need& need) { return is_met(need, features); });
}

bool Condition::names(const Feature& feature) const {
  return std::ranges::any_of(needs_, [&](const Need& need) { return has(need, feature); });
}

Strings Condition::written() const {
  Strings needs;
  for (const Need& need : needs_) needs.push_back(join(harness::written(need), " | "));
  return needs;
}

std::string Condition::misspelt() const {
  for (const Need& need : needs_) {
    const auto unknown = std::ranges::find(need, false, &Feature::is_known);
    if (unknown != need.end()) return unknown->written();
  }
  return {};
}

}  // namespace harness
