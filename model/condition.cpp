#include "model/condition.hpp"

namespace harness {
namespace {

constexpr std::string_view kAbsent = "no ";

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

bool Cover::covers(Kind kind, const Features& features) const {
  if (harness::family(kind) != family || !needs.met_by(features)) return false;
  return has(allows, "*") || std::ranges::all_of(features.telling, [&](const std::string& feature) {
           return needs.names(feature) || has(allows, feature);
         });
}

}  // namespace harness
