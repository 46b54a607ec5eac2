// Splitting. Dialects differ in which empty matches divide a subject, in whether groups are among
// the pieces, and in what a limit counts.
#include <utility>

#include "oracles/spec/operations.hpp"

namespace harness::spec {
namespace {

// The matches that divide the subject.
std::vector<Captures> separators(const Pattern& pattern, const Reading& reading) {
  const Stances& stances = reading.setting.stances;
  const std::string_view stance = stances.split;
  const size_t size = reading.subject.size();

  std::vector<Captures> matches = all_matches(pattern, reading, 0, stances.iteration);
  size_t last_end = 0;
  std::erase_if(matches, [&](const Captures& found) {
    const auto [start, end] = *found[0];
    const size_t piece_start = std::exchange(last_end, end);
    if (start < end || stance.empty()) return false;
    if (stance == "not-at-the-start") return end == 0;
    if (stance == "not-at-the-ends") return end == 0 || end == size;
    return end == piece_start || (end == size && stance == "only-inside");
  });
  return matches;
}

}  // namespace

Answer split_up(const Pattern& pattern, const Reading& reading, uint64_t limit) {
  const Stances& stances = reading.setting.stances;
  if (!stances.split.empty() &&
      uses(pattern, Construct::kKeep, Construct::kSearchStart, Construct::kVerb))
    abstain("the manual does not say where the searches of a split start");
  if (!stances.split_circumflex.empty() && uses(pattern, Construct::kStart) &&
      width_of(pattern.root, pattern).most == 0)
    abstain("the manual does not say which patterns count as a lone `^` in a split");

  Pieces pieces;
  if (reading.subject.size() == 0 && !stances.split_empty.empty()) {
    const bool none =
        stances.split_empty == "no-pieces" ||
        (!reading.matcher(pattern).search(0, false).empty() &&
         (stances.split_empty == "none-if-it-matches" ||
          reading.doubts.either("the manual does not say how an empty text is split")));
    if (!none) pieces.items.emplace_back("");
    return {std::move(pieces)};
  }
  const bool truncates = !stances.split_limit.empty();
  size_t start = 0;
  uint64_t fields = 1;
  for (const Captures& found : separators(pattern, reading)) {
    if (!truncates && fields++ == limit) break;
    pieces.items.emplace_back(reading.text(start, found[0]->start));
    start = found[0]->end;
    for (const auto& group :
         std::span(found).subspan(stances.split_groups.empty() ? found.size() : 1)) {
      if (group) {
        pieces.items.emplace_back(reading.text(group->start, group->end));
      } else if (stances.split_groups == "all") {
        pieces.items.emplace_back();
      }
    }
  }
  pieces.items.emplace_back(reading.text(start, reading.subject.size()));
  if (truncates && limit > 0 && pieces.items.size() > limit) pieces.items.resize(limit);
  return {std::move(pieces)};
}

}  // namespace harness::spec
