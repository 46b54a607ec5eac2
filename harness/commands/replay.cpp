#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "harness/commands/stored.hpp"
#include "harness/run/provenance.hpp"

namespace harness {
namespace {

// Each stored case is run as an entry that must agree, so one that still differs is reported again.
SuiteRun replay_suite(Project& project, const Report& stored, const SuiteReport& old) {
  SuiteSpec spec = project.suite_for(old.name, old.engine.label, old.reference.label);
  spec.sources = {"regressions"};
  if (spec.corpora.empty()) spec.corpora = old.corpora;  // a running server has only this corpus
  Suite suite(project, spec);
  suite.notes = changes_since(stored, old, project, suite);
  std::vector<Entry> entries;
  for (const Finding& finding : old.findings) {
    Entry& entry = entries.emplace_back(entry_for(stored, old, finding));
    entry.cases.resize(1);
    entry.file = project.options().report;
    if (finding.status == Status::kKnown && project.options().ids.empty())
      entry.known = finding.reason;
  }
  SuiteRun run = run_suite(project, suite, std::move(entries), stored.seed);
  for (size_t i = 0; i < old.findings.size(); ++i) {
    const Finding& finding = old.findings[i];
    const auto again = std::ranges::find(run.report.findings, finding.id, &Finding::id);
    if (again == run.report.findings.end()) {
      if (std::ranges::count(run.entries[i].cases, Replayed::State::kAgrees, &Replayed::state) == 0)
        continue;
      if (finding.form().evidence.flaky && finding.fails()) {
        run.report.problems.push_back(
            finding.id +
            " did not repeat, but it is flaky, so this cannot tell whether it is fixed");
      } else {
        run.report.notes.push_back(finding.id + " no longer differs");
      }
    } else if (again->status == Status::kNew || again->status == Status::kOld) {
      const Evidence evidence = again->form().evidence;
      again->forms = {finding.form()};
      again->forms[0].evidence = evidence;
      again->forms[0].hits = 1;
      again->entry = again->note = "";
    }
  }
  return run;
}

}  // namespace

int replay_command(const Options& options) {
  const Report stored = read_selected(options);
  if (stored.suites.empty()) {
    say(fmt::format("{} has no findings to replay\n", visible(options.report)));
    return 0;
  }
  Project project(options);
  Results results(project, stored.seed);
  for (const SuiteReport& suite : stored.suites) results.add(replay_suite(project, stored, suite));
  return results.finish();
}

}  // namespace harness
