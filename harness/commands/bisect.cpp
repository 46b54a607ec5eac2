#include "harness/builds/bisection.hpp"
#include "harness/builds/commit_answers.hpp"
#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "harness/commands/stored.hpp"
#include "harness/overwrite_guard.hpp"

namespace harness {
namespace {

// The commits between which the findings of one suite are looked for.
struct Ends {
  std::string good;
  Strings bad;  // the first of these at which a finding shows
  bool good_is_given = false;
};

Ends ends_for(const Options& options, const Repository& repository, const SuiteReport& suite) {
  const auto or_head = [&](const std::string& revision) {
    return repository.commit(revision.empty() ? "HEAD" : revision);
  };
  Ends ends{or_head(options.good), {or_head(options.bad)}, !options.good.empty()};
  // A finding shows where its report was made, unless that was with changes not yet committed.
  const auto reported = options.bad.empty() ? repository.find(suite.commit) : std::nullopt;
  if (reported && *reported != ends.bad.front()) ends.bad.insert(ends.bad.begin(), *reported);
  if (!ends.good_is_given && ends.good == ends.bad.front())
    throw Error("--bad is HEAD, so there is nothing to search: name a commit from before the fix");
  return ends;
}

class Bisector {
 public:
  Bisector(Project& project, const SuiteReport& suite)
      : repository_(project.repository()),
        suite_(suite),
        ends_(ends_for(project.options(), repository_, suite)),
        answers_(project, suite) {}

  Bisection bisect(size_t number) {
    const Finding& finding = suite_.findings[number];
    Bisection result{suite_.name, finding.id, finding.form().evidence.stored};
    std::string bad;
    result.why_not = choose_bad_end(number, bad);
    if (result.why_not.empty()) trace(number, bad, result);
    return result;
  }

 private:
  // Sets `bad` to an end that answers otherwise than the good one, or says why there is none.
  std::string choose_bad_end(size_t number, std::string& bad) {
    const Finding& finding = suite_.findings[number];
    if (finding.form().evidence.flaky) return "it is flaky, so no commit's answer can be trusted";
    // The report has no wrong answer to look for if the finding is gone, or if a fix is sought.
    const bool must_show = ends_.good_is_given && finding.status != Status::kGone;
    answers_.require_build(ends_.good);
    const CommitAnswer* at_good = answers_.find(ends_.good, number);
    if (at_good == nullptr) return "it cannot be asked at " + abbreviated(ends_.good);
    if (must_show && at_good->is_recorded) {
      return fmt::format("it already shows at the good end, {}; try an older --good",
                         abbreviated(ends_.good));
    }
    std::string why_not;
    for (const std::string& end : ends_.bad) {
      answers_.require_build(bad = end);
      const CommitAnswer* at_bad = answers_.find(bad, number);
      if (at_bad == nullptr) {
        why_not = "it cannot be asked at " + abbreviated(bad);
      } else if (must_show && !at_bad->is_recorded) {
        why_not = fmt::format(
            "it does not show at {}, which answers {}; commit the change that it was found with, "
            "or name a commit that has it with --bad",
            abbreviated(bad), at_bad->text);
      } else if (at_bad->is_like(*at_good)) {
        why_not = fmt::format("it never changes: {} and {} both answer {}", abbreviated(bad),
                              abbreviated(ends_.good), at_bad->text);
      } else {
        return "";
      }
    }
    return why_not;
  }

  void trace(size_t number, const std::string& bad, Bisection& result) {
    // The ends may come in either order, or on two branches. The change lies between their fork and
    // an end that answers otherwise than the fork does.
    const auto fork = repository_.merge_base(ends_.good, bad);
    if (!fork) {
      throw Error(
          "{} and {} share no history here; in a shallow clone, run `git fetch --unshallow`",
          abbreviated(ends_.good), abbreviated(bad));
    }
    answers_.require_build(*fork);
    const CommitAnswer* at_fork = answers_.find(*fork, number);
    if (at_fork == nullptr)
      return void(result.why_not = "it cannot be asked at " + abbreviated(*fork));
    const std::string& newer = at_fork->is_like(*answers_.find(bad, number)) ? ends_.good : bad;
    const CommitAnswer& after = *answers_.find(newer, number);

    const auto has_changed = [&](const std::string& commit) {
      const CommitAnswer* answer = answers_.find(commit, number);
      return answer == nullptr ? std::nullopt : std::optional(answer->is_like(after));
    };
    const auto is_free = [&](const std::string& commit) { return answers_.has_tried(commit); };
    result.change = find_change(repository_, *fork, newer, {has_changed, is_free});

    const CommitAnswer& before = *answers_.find(result.change->before, number);
    result.answer_before = before.text;
    result.answer_after = after.text;
    result.effect = before.is_right == after.is_right ? "changed"
                    : after.is_right                  ? "fixed"
                                                      : "broke";
    if (before.is_right != after.is_right)
      result.judged_by = judge_of(suite_, suite_.findings[number].form().evidence);
  }

  const Repository& repository_;
  const SuiteReport& suite_;
  Ends ends_;
  CommitAnswers answers_;
};

// A known finding is no news, and most are older than either end. Gives how many there were.
size_t drop_known(Report& report) {
  size_t dropped = 0;
  for (SuiteReport& suite : report.suites)
    dropped += std::erase_if(
        suite.findings, [](const Finding& finding) { return finding.status == Status::kKnown; });
  std::erase_if(report.suites, [](const SuiteReport& suite) { return suite.findings.empty(); });
  return dropped;
}

void prepare_bisection_file(const Project& project) {
  const Options& options = project.options();
  if (resolved(options.json) == resolved(options.report))
    throw Error("will not write {}: it is the report to read; name another file", options.json);
  require_not_an_input(project, options.json, [](std::string_view content) {
    return content.starts_with(kBisectionOpening);
  });
  require_writable(options.json);
}

}  // namespace

int bisect_command(const Options& options) {
  if (options.good.empty() && options.bad.empty()) {
    throw Error(
        "bisect needs --good REV, a commit from before the findings came in, or --bad REV, one "
        "from before they were fixed");
  }
  Report report = read_selected(options);
  const size_t known = options.ids.empty() ? drop_known(report) : 0;
  Project project(options);
  if (!options.json.empty()) prepare_bisection_file(project);
  const Repository& repository = project.repository();

  std::vector<Bisection> results;
  for (const SuiteReport& suite : report.suites) {
    std::optional<Bisector> bisector;
    if (project.describes(project.catalog().engine(suite.engine.name())))
      bisector.emplace(project, suite);
    for (size_t i = 0; i < suite.findings.size(); ++i) {
      const Finding& finding = suite.findings[i];
      results.push_back(
          bisector ? bisector->bisect(i)
                   : Bisection{suite.name, finding.id, finding.form().evidence.stored, std::nullopt,
                               "harness.toml does not say how to build " + suite.engine.name()});
    }
  }
  if (!options.json.empty()) replace_file(options.json, bisections_as_json(results, repository));
  say(bisections_as_text(results, repository));
  if (known > 0)
    say(fmt::format("{} left out; give its id to trace one\n", counted(known, "known finding")));
  const auto traced = [](const Bisection& one) { return one.change.has_value(); };
  return std::ranges::all_of(results, traced) ? 0 : 1;
}

}  // namespace harness
