#include "harness/builds/bisection.hpp"

#include "harness/reports/json.hpp"

namespace harness {
namespace {

constexpr size_t kUntestedShown = 10;

using SameChange = std::vector<const Bisection*>;

std::vector<SameChange> by_change(const std::vector<Bisection>& all) {
  std::vector<SameChange> groups;
  for (const Bisection& one : all) {
    if (!one.change) continue;
    const auto group = std::ranges::find_if(groups, [&](const SameChange& other) {
      return other.front()->change->commits == one.change->commits;
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&one);
  }
  return groups;
}

std::string change_heading(const Change& change, const Repository& repository) {
  const auto titled = [&](const std::string& commit) {
    return abbreviated(commit) + " " + visible(repository.subject(commit)) + "\n";
  };
  const Strings& commits = change.commits;
  std::string text;
  if (commits.size() > 1) {
    text = fmt::format("one of the {} commits {}..{}, of which only the last could be tested:\n",
                       commits.size(), abbreviated(change.before), abbreviated(commits.back()));
  }
  for (size_t i = 0; i + 1 < commits.size() && i <= kUntestedShown; ++i)
    text += i < kUntestedShown ? titled(commits[i]) : "...\n";
  text += titled(commits.back());
  return change.merge.empty() ? text : text + "  merged by " + titled(change.merge);
}

}  // namespace

std::string bisections_as_text(const std::vector<Bisection>& all, const Repository& repository) {
  std::string text;
  const std::vector<SameChange> groups = by_change(all);
  size_t traced = 0;
  for (const SameChange& group : groups) {
    text += change_heading(*group.front()->change, repository);
    for (const Bisection* one : group) {
      text += fmt::format("  {} {}: {}\n    from {} to {}{}\n", one->effect, visible(one->id),
                          show_case(one->stored), visible(one->answer_before),
                          visible(one->answer_after),
                          one->judged_by.empty() ? "" : ", judged by the " + one->judged_by);
    }
    text += "\n";
    traced += group.size();
  }
  for (const Bisection& one : all) {
    if (one.change) continue;
    text += fmt::format("no commit for {}: {}\n  {}\n\n", visible(one.id), show_case(one.stored),
                        visible(one.why_not));
  }
  return text + fmt::format("{} of {} traced, to {}\n", traced, counted(all.size(), "finding"),
                            counted(groups.size(), "change"));
}

std::string bisections_as_json(const std::vector<Bisection>& all, const Repository& repository) {
  Json json{{"changes", Json::array()}, {"untraced", Json::array()}};
  for (const SameChange& group : by_change(all)) {
    const Change& change = *group.front()->change;
    Json row{{"commit", change.commits.back()},
             {"subject", repository.subject(change.commits.back())},
             {"before", change.before},
             {"untested", Strings(change.commits.begin(), change.commits.end() - 1)}};
    put_text(row, "merge", change.merge);
    for (const Bisection* one : group) {
      Json finding{{"suite", one->suite},
                   {"id", one->id},
                   {"effect", one->effect},
                   {"answer_before", one->answer_before},
                   {"answer_after", one->answer_after}};
      put_text(finding, "judged_by", one->judged_by);
      row["findings"].push_back(std::move(finding));
    }
    json["changes"].push_back(std::move(row));
  }
  for (const Bisection& one : all) {
    if (!one.change)
      json["untraced"].push_back({{"suite", one.suite}, {"id", one.id}, {"reason", one.why_not}});
  }
  return dump(json, 1) + "\n";
}

}  // namespace harness
