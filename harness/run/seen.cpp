#include "harness/run/seen.hpp"

namespace harness {

void SeenCauses::add(Cause cause) {
  Strings needs = cause.cover.needs.written();
  std::erase_if(needs, [](const std::string& need) {
    return need.starts_with("no ") || need.find("| no ") != std::string::npos;
  });
  if (needs.empty()) {
    unfiled_.push_back(causes_.size());
  } else {
    // A longer name tends to be a rarer feature.
    const auto rarest = std::ranges::max_element(
        needs, {}, [](const std::string& need) { return split(need, " | ").front().size(); });
    for (const std::string_view feature : split(*rarest, " | "))
      by_feature_[std::string(feature)].push_back(causes_.size());
  }
  any_hang_ = any_hang_ || cause.cover.family == Kind::kHang;
  causes_.push_back(std::move(cause));
}

std::vector<size_t> SeenCauses::suspects(Kind kind, const Features& features) const {
  std::vector<size_t> found = unfiled_;
  for (const std::string& feature : features.all) {
    const auto filed = by_feature_.find(feature);
    if (filed != by_feature_.end())
      found.insert(found.end(), filed->second.begin(), filed->second.end());
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  std::erase_if(found, [&](size_t number) {
    return causes_[number].cover.family != family(kind) ||
           !causes_[number].cover.needs.met_by(features);
  });
  return found;
}

std::optional<size_t> SeenCauses::covering(Kind kind, const Features& features) const {
  for (const size_t number : suspects(kind, features)) {
    if (causes_[number].cover.fit(kind, features) == Cover::Fit::kExact) return number;
  }
  return std::nullopt;
}

}  // namespace harness
