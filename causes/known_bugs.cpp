#include "causes/known_bugs.hpp"

#include "causes/grouping.hpp"

namespace harness {

bool KnownBug::lists_query(const std::string& query_key) const {
  return std::ranges::any_of(
      cases, [&](const Evidence& listed) { return listed.stored.query_key() == query_key; });
}

void KnownBugs::add(KnownBug bug) {
  for (size_t i = 0; i < bug.cases.size() && !bug.cases[i].is_unshrinkable(); ++i)
    forms_.emplace(form_key(dialects_.restore(bug.cases[i].stored), dialects_),
                   Listed{bugs_.size(), i});
  bugs_.push_back(std::move(bug));
}

const KnownBug* KnownBugs::listing(const DifferingCase& found, const Provable& provable) const {
  if (forms_.empty()) return nullptr;
  const Difference& difference = found.difference;
  auto [match, end] = forms_.equal_range(form_key(found.single, dialects_));
  for (; match != end; ++match) {
    const KnownBug& bug = bugs_[match->second.bug];
    const Evidence& listed = bug.cases[match->second.number];
    // A case that is written without answers stands for any difference of its family.
    const bool alike =
        listed.engine_answer.empty()
            ? family(listed.kind) == family(difference.kind)
            : is_as_recorded(listed.engine_answer, show(difference.engine)) &&
                  is_as_recorded(listed.reference_answer, show(difference.reference));
    // Against a base that has the bug, a renamed form may be just what has regressed.
    const bool applies =
        !bug.in_base || difference.in_base || listed.stored == dialects_.store(found.single);
    if (alike && applies && provable(bug)) return &bug;
  }
  return nullptr;
}

const KnownBug* KnownBugs::predicting(const DifferingCase& found, const Provable& provable) const {
  const auto& [single, difference] = found;
  std::optional<Features> features;
  for (const KnownBug& bug : bugs_) {
    for (const Cover& cover : bug.covers) {
      if (cover.acts_as.empty() || (bug.in_base && !difference.in_base)) continue;
      if (!features) features = dialects_.features(single);
      if (is_wrong_answer(difference.kind) && blames_engine(difference.wrong) &&
          mistake_applies(cover, *features) && provable(bug) &&
          specify_(mistaken(single.query, cover.acts_as, dialects_), single.text()) ==
              difference.engine)
        return &bug;
    }
  }
  return nullptr;
}

// Of several bugs, the one with the most needs says the most about the case.
const KnownBug* KnownBugs::most_particular(const std::function<bool(const Cover&)>& fits) const {
  const KnownBug* best = nullptr;
  size_t most_needs = 0;
  for (const KnownBug& bug : bugs_) {
    for (const Cover& cover : bug.covers) {
      const size_t needs = cover.needs.needs().size();
      if (bug.cases.front().is_unshrinkable() || (best != nullptr && needs <= most_needs) ||
          !fits(cover))
        continue;
      best = &bug;
      most_needs = needs;
    }
  }
  return best;
}

const KnownBug* KnownBugs::resembled_by(const DifferingCase& found) const {
  if (bugs_.empty()) return nullptr;
  const Features features = dialects_.features(found.single);
  const auto by = [&](const auto& relation) {
    return most_particular([&](const Cover& cover) {
      return may_show_as(cover, found.difference.kind) &&
             !(cover.of_reference && blames_engine(found.difference.wrong)) &&
             relation(cover, features);
    });
  };
  const KnownBug* bug = by(resembles);
  return bug != nullptr ? bug : by(half_resembles);
}

const KnownBug* KnownBugs::nearest(const Form& form) const {
  return most_particular([&](const Cover& cover) { return is_form_of(cover, form); });
}

}  // namespace harness
