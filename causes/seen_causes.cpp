#include "causes/seen_causes.hpp"

namespace harness {

void SeenCauses::add(Cause cause) {
  // Index the cause by its rarest need. A feature with a longer name tends to be rarer.
  const Need* rarest = nullptr;
  for (const Need& need : cause.cover.needs.needs()) {
    if (has_absence(need) || !cause.cover.insists_on(need)) continue;
    if (rarest == nullptr || need[0].written().size() > rarest->front().written().size())
      rarest = &need;
  }
  if (rarest == nullptr) {
    unfiled_.push_back(causes_.size());
  } else {
    for (const Feature& feature : *rarest) by_feature_[feature].push_back(causes_.size());
  }
  families_.set(static_cast<size_t>(cause.cover.family));
  causes_.push_back(std::move(cause));
}

std::vector<size_t> SeenCauses::suspects(Kind kind, const Features& features) const {
  std::vector<size_t> found = unfiled_;
  for (const Feature& feature : features.all) {
    const auto filed = by_feature_.find(feature);
    if (filed != by_feature_.end())
      found.insert(found.end(), filed->second.begin(), filed->second.end());
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  std::erase_if(found,
                [&](size_t number) { return !causes_[number].cover.suspects(kind, features); });
  return found;
}

std::optional<size_t> SeenCauses::covering(Kind kind, const Features& features) const {
  for (const size_t number : suspects(kind, features)) {
    if (causes_[number].cover.fits_exactly(kind, features)) return number;
  }
  return std::nullopt;
}

}  // namespace harness
