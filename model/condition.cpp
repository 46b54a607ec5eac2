#include "model/condition.hpp"

namespace harness {

bool is_met(const Need& need, const Features& features) {
  return std::ranges::any_of(need, [&](std::string_view word) {
    return word.starts_with(kAbsent) ? !features.has(word.substr(kAbsent.size()))
                                     : features.has(word);
  });
}

Condition::Condition(const Strings& written) {
  for (const std::string& need : written) {
    const auto choices = split(need, " | ");
    needs_.emplace_back(choices.begin(), choices.end());
  }
}

bool Condition::met_by(const Features& features) const {
  return std::ranges::all_of(needs_, [&](const Need& need) { return is_met(need, features); });
}

bool Condition::names(std::string_view feature) const {
  return std::ranges::any_of(needs_, [&](const Need& need) { return has(need, feature); });
}

Strings Condition::written() const {
  Strings needs;
  for (const Need& need : needs_) needs.push_back(join(need, " | "));
  return needs;
}

std::string Condition::misspelt() const {
  for (const Need& need : needs_) {
    for (const std::string_view word : need) {
      if (!is_feature(word.substr(word.starts_with(kAbsent) ? kAbsent.size() : 0)))
        return std::string(word);
    }
  }
  return {};
}

}  // namespace harness
