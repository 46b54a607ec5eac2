#include "harness/builds/history_search.hpp"

#include <set>

namespace harness {
namespace {

// The middle of the widest gap between the places that have been tried. With only the ends tried
// that halves the line, and after a failure it steps well clear, since broken commits come in runs.
std::optional<size_t> next_place(const std::set<size_t>& tried) {
  size_t start = 0;
  size_t width = 1;
  size_t last = *tried.begin();
  for (const size_t place : tried) {
    if (place - last > width) std::tie(start, width) = std::pair(last, place - last);
    last = place;
  }
  return width > 1 ? std::optional(start + width / 2) : std::nullopt;
}

Change halve(const Strings& line, const CommitTests& tests) {
  // The first is unchanged and the last is changed. Those between could not be tested.
  std::set<size_t> tried{0, line.size() - 1};
  const auto test = [&](size_t place) {
    const auto changed = tests.has_changed(line[place]);
    const auto at = tried.insert(place).first;
    if (changed == true) tried.erase(std::next(at), tried.end());
    if (changed == false) tried.erase(tried.begin(), at);
  };
  for (size_t place = 1; place < *tried.rbegin(); ++place) {
    if (tests.is_free(line[place])) test(place);
  }
  while (const auto place = next_place(tried)) test(*place);

  Change change{line[*tried.begin()], {}};
  for (size_t place = *tried.begin() + 1; place <= *tried.rbegin(); ++place)
    change.commits.push_back(line[place]);
  return change;
}

}  // namespace

Change find_change(const Repository& repository, const std::string& older, const std::string& newer,
                   const CommitTests& tests) {
  Change change = halve(repository.line_between(older, newer), tests);
  if (change.commits.size() > 1) return change;
  const std::string merge = change.commits.back();
  for (const std::string& parent : repository.parents(merge)) {
    if (parent == change.before || tests.has_changed(parent) != true) continue;
    const auto fork = repository.merge_base(change.before, parent);
    if (!fork || tests.has_changed(*fork) != false) continue;
    change = find_change(repository, *fork, parent, tests);
    change.merge = merge;
    break;
  }
  return change;
}

}  // namespace harness
