#include "harness/run/campaign.hpp"

#include <unistd.h>

#include "harness/corpus.hpp"
#include "harness/run/review.hpp"
#include "harness/run/supervisor.hpp"

namespace harness {
namespace {

constexpr uint64_t kDefaultCases = 500;

void add_generated(Plan& plan) {
  const SuiteSpec& spec = plan.suite.spec;
  if (const auto number = plan.options.one_case)
    return plan.phases.push_back({Phase::Role::kGenerated, "generated", *number, *number + 1});
  const uint64_t cases = spec.generate.value_or(spec.time ? UINT64_MAX : kDefaultCases);
  plan.phases.push_back({Phase::Role::kGenerated, "generated", 0, cases});
  if (!spec.time) {
    plan.shared_cases = std::min(cases, std::max<uint64_t>(256, cases / 32));
    return;
  }
  // A shrink that is under way gets a moment more, or a repeat of a known cause would be reported
  // at the end of every run, only because it had not yet been recognised.
  plan.last_start = after(Seconds(*spec.time - std::min(0.05 * *spec.time, 0.5)));
  plan.last_step = after(Seconds(*spec.time + (plan.suite.grammar().search() ? 2 : 1)));
}

Plan plan_for(const Project& project, const Suite& suite, uint64_t seed) {
  Plan plan{suite, project.options(), project.venue(), seed};
  const auto number = plan.options.one_case;
  for (const FixedSource& source : suite.fixed) {
    if (number && suite.generator) continue;
    if (number >= source.cases.size())
      throw Error("--case: the source `{}` has only {}", source.name,
                  counted(source.cases.size(), "case"));
    plan.phases.push_back({Phase::Role::kFixed, source.name, number.value_or(0),
                           number ? *number + 1 : source.cases.size(), &source});
  }
  if (suite.generator) add_generated(plan);
  return plan;
}

class ProgressLine {
 public:
  explicit ProgressLine(std::string suite) : suite_(std::move(suite)) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) (void)std::fputs("\r\x1b[K", stderr);
  }

  [[nodiscard]] double seconds() const { return Seconds(Clock::now() - started_).count(); }

  void show(const Harvest& harvest) {
    if (!terminal_ || Clock::now() < next_) return;
    next_ = after(Seconds(0.25));
    shown_ = true;
    fmt::print(stderr, "\r\x1b[K{}: {:.0f} s, {}, {}, {} to report", visible(suite_), seconds(),
               counted(harvest.tally.cases.generated, "case"),
               counted(harvest.tally.checks, "check"), counted(harvest.forms.size(), "form"));
  }

 private:
  std::string suite_;
  bool terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point next_ = after(Seconds(0.5));
};

std::string replay_command_for(const Options& options, const SuiteSpec& spec) {
  std::string command = "harness";
  const auto add = [&](const std::string& option, const std::string& value) {
    if (!value.empty())
      command += " " + option + (value.starts_with('-') ? "=" : " ") + shell_word(value);
  };
  add("--engine", spec.engine);
  add("--reference", spec.reference);
  add("--suite", spec.declared ? spec.name : "");
  add("--config", options.config);
  add("--regressions", options.regressions);
  add("--base", spec.base);
  for (const std::string& corpus : options.corpora) add("--corpus", corpus);
  return command;
}

std::string replay_of(const Finding& finding, const SuiteReport& report, const Options& options,
                      uint64_t seed) {
  const Form& form = finding.form();
  if (form.source == "generated") {
    return fmt::format("{}{} --seed {} --case {}", report.replay,
                       options.sources.empty() ? "" : " --source " + join(options.sources, ","),
                       seed, form.number);
  }
  const StoredCase& stored = form.evidence.stored;
  if (form.source == "given") {
    std::string command = "harness shrink" + report.replay.substr(report.replay.find(' '));
    for (const std::string& pattern : options.patterns)
      command += " --pattern " + shell_word(pattern);
    if (!options.flags.empty()) command += " --flags " + shell_word(join(options.flags, ","));
    return command + (options.subject ? " --subject " + shell_word(*options.subject)
                                      : " --subject-file " + shell_word(options.subject_file));
  }
  if (!options.report.empty())
    return fmt::format("harness replay {} {}", shell_word(options.report), shell_word(finding.id));
  if (form.source != "regressions")
    return fmt::format("{} --source {} --case {}", report.replay, form.source, form.number);
  const std::string& pattern = stored.patterns.front();
  const bool selects = pattern.find_first_not_of(' ') != std::string::npos && !has(pattern, '\0') &&
                       pattern.size() < 200 && !pattern.starts_with('-');
  return report.replay + " --source regressions" +
         (selects ? " --only " + shell_word(pattern) : "");
}

// A form that an entry already stands for, and that is failing there, is not reported twice.
void fold_into_entries(std::vector<Form>& forms, std::vector<EntryResult>& entries) {
  for (EntryResult& result : entries) {
    const auto finding = result.entry.known.empty() ? finding_for(result) : std::nullopt;
    if (!finding || !finding->fails()) continue;
    std::erase_if(forms, [&](const Form& form) {
      const auto covers = [&](const Cause& cause) { return form.is_covered_by(cause.cover); };
      if (!form.fixed.empty() || std::ranges::none_of(result.entry.causes, covers)) return false;
      result.hits += form.hits;
      return true;
    });
  }
}

void note_unanswered(const std::vector<EntryResult>& entries, SuiteReport& report) {
  for (const EntryResult& result : entries) {
    const auto silent = std::ranges::find_if(result.cases, [](const Replayed& now) {
      return !now.why_no_answer.empty() && now.why_no_answer != kInBase;
    });
    if (silent != result.cases.end())
      report.notes.push_back(fmt::format("the entry at {} got no answer: {}", result.entry.place(),
                                         silent->why_no_answer));
  }
}

// Silence has two explanations: the engines agree, or nothing was really asked.
void check_that_it_looked(const Options& options, const Suite& suite, SuiteReport& report) {
  const Tally& tally = report.tally;
  if (interrupted()) return;
  const bool found = !report.findings.empty();
  const uint64_t inherited =
      tally.skips.contains(std::string(kInBase)) ? tally.skips.at(std::string(kInBase)) : 0;
  if (tally.cases.generated == 0) {
    // Another shard, or another suite, may have what was selected.
    const bool elsewhere =
        options.shard.count > 1 || !options.only.empty() ||
        (!options.sources.empty() && options.engine.empty() && options.suites.empty());
    (elsewhere ? report.notes : report.problems)
        .push_back(fmt::format("no case was run: {}", options.only.empty()
                                                          ? "its sources have none"
                                                          : "--only selects none"));
  } else if (tally.checks + inherited == 0 && !found) {
    report.problems.emplace_back("nothing was compared: every check was skipped");
  } else if (tally.cases.generated >= 50 && tally.cases.matched == 0 && options.only.empty() &&
             !found) {
    report.problems.push_back(fmt::format(
        "neither side ever {}", tally.cases.compiled == 0 ? "compiled a pattern" : "matched"));
  } else if (tally.skipped() - inherited > tally.checks && tally.cases.generated >= 50) {
    report.problems.push_back(
        fmt::format("most checks were skipped ({} of {}), so little was compared", tally.skipped(),
                    tally.skipped() + tally.checks));
  }
  if (suite.sides.engine.build == suite.sides.reference.build &&
      suite.sides.engine.name == suite.sides.reference.name && !suite.grammar().self) {
    report.notes.emplace_back("both sides are the same build");
  }
}

}  // namespace

std::vector<Entry> entries_for(const std::vector<Entry>& ledger, const Suite& suite) {
  return entries_for(ledger, {suite.sides.engine.name, "", suite.sides.engine.build},
                     {suite.reference_name(), "", suite.sides.reference.build});
}

SuiteRun run_suite(Project& project, const Suite& suite, std::vector<Entry> entries,
                   uint64_t seed) {
  const Options& options = project.options();
  SuiteReport report{suite.spec.name,
                     {suite.spec.engine, suite.sides.engine.build},
                     {suite.spec.reference, suite.sides.reference.build}};
  report.replay = replay_command_for(options, suite.spec);
  report.notes = suite.notes;
  for (const Corpus* corpus : suite.corpora)
    report.corpus_digest += fmt::format("{:016x}", digest_of(*corpus));

  Plan plan = plan_for(project, suite, seed);
  ProgressLine progress(suite.spec.name);
  Harvest harvest = Supervisor(plan, std::move(entries), [&](const Harvest& so_far) {
                      progress.show(so_far);
                    }).run();
  report.tally = harvest.tally;
  report.seconds = progress.seconds();

  std::vector<Form> forms;
  for (auto& [key, form] : harvest.forms) forms.push_back(std::move(form));
  fold_into_entries(forms, harvest.entries);
  try {
    throw_if_interrupted();
    confirm(suite, project.venue(), forms);
  } catch (const Interrupted&) {
    report.notes.emplace_back("interrupted, so findings were not confirmed in a fresh process");
  }
  report.findings =
      group_by_cause(std::move(forms), suite.sides.engine.name, suite.reference_name());
  for (const EntryResult& result : harvest.entries) {
    if (auto finding = finding_for(result)) report.findings.push_back(std::move(*finding));
  }
  for (Finding& finding : report.findings)
    finding.replay = replay_of(finding, report, options, seed);
  try {
    if (!options.no_opinions && !interrupted()) gather_opinions(project, suite, report.findings);
  } catch (const Interrupted&) {
    report.notes.emplace_back("interrupted before every other engine was asked");
  }
  note_unanswered(harvest.entries, report);
  check_that_it_looked(options, suite, report);
  return {std::move(report), std::move(harvest.entries)};
}

}  // namespace harness
