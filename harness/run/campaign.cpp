#include "harness/run/campaign.hpp"

#include <unistd.h>

#include "causes/grouping.hpp"
#include "causes/verdict.hpp"
#include "harness/run/confirm.hpp"
#include "harness/run/earlier_calls.hpp"
#include "harness/run/guide.hpp"
#include "harness/run/neighbours.hpp"
#include "harness/run/opinions.hpp"
#include "harness/run/plan_entries.hpp"
#include "harness/run/provenance.hpp"
#include "harness/run/replay_command.hpp"
#include "harness/run/supervisor.hpp"
#include "harness/search/query_report.hpp"
#include "oracles/blame.hpp"

namespace harness {
namespace {

constexpr uint64_t kDefaultCases = 500;
constexpr double kShrinkingGrace = 10;  // seconds

void add_generated(Plan& plan, double seconds_spent) {
  const SuiteSpec& spec = plan.suite.spec;
  if (const auto number = plan.options.one_case)
    return plan.phases.push_back({Phase::Role::kGenerated, "generated", *number, *number + 1});
  const uint64_t cases = spec.generate.value_or(spec.time ? UINT64_MAX : kDefaultCases);
  plan.phases.push_back(
      {Phase::Role::kGenerated, plan.suite.guide ? "fuzz" : "generated", 0, cases});
  if (!spec.time) return;
  // Shrinking may run a little past the time. Otherwise every run would end by reporting a
  // half-shrunk repeat of a known bug as new.
  const double left = *spec.time - seconds_spent;
  plan.last_start = after(Seconds(left - std::min(0.05 * *spec.time, 0.5)));
  plan.last_step = after(Seconds(left + kShrinkingGrace));
}

Plan plan_for(const Project& project, const Suite& suite, uint64_t seed, double seconds_spent) {
  const Specify specify = [&suite](const Query& query, const Text& text) {
    return specification_answer(suite.sides.engine, query, text);
  };
  Plan plan{suite, project.options(), project.workspace(), seed, {suite.dialects(), specify}};
  const auto number = plan.options.one_case;
  for (const FixedSource& source : suite.fixed) {
    if (number && suite.generator) continue;
    if (number >= source.cases.size())
      throw Error("--case: the source `{}` has only {}", source.name,
                  counted(source.cases.size(), "case"));
    plan.phases.push_back({Phase::Role::kFixed, source.name, number.value_or(0),
                           number ? *number + 1 : source.cases.size(), &source});
  }
  if (suite.generator) add_generated(plan, seconds_spent);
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

  void show(const RunResults& gathered) {
    if (!terminal_ || Clock::now() < next_) return;
    next_ = after(Seconds(0.25));
    shown_ = true;
    fmt::print(stderr, "\r\x1b[K{}: {:.0f} s, {}, {}, {} to report", visible(suite_), seconds(),
               counted(gathered.tally.cases.generated, "case"),
               counted(gathered.tally.checks, "check"), counted(gathered.forms.size(), "form"));
  }

 private:
  std::string suite_;
  bool terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point next_ = after(Seconds(0.5));
};

std::vector<Form> forms_of(const RunResults& gathered) {
  std::vector<Form> forms;
  forms.reserve(gathered.forms.size());
  for (const auto& [key, form] : gathered.forms) forms.push_back(form);
  return forms;
}

std::vector<Finding> entry_findings(const RunResults& gathered, SuiteReport& report) {
  std::vector<Finding> findings;
  for (const EntryResult& result : gathered.entries) {
    auto finding = finding_for(result, report.old_fails);
    if (!finding) continue;
    if (result.entry.known.empty()) report.failing_entries[finding->id] = result.entry.covers;
    findings.push_back(std::move(*finding));
  }
  return findings;
}

void set_findings(std::vector<Form> forms, std::vector<Finding> of_entries, const Options& options,
                  SuiteReport& report) {
  report.findings = group_by_cause(std::move(forms), report.engine.name(), report.reference.name(),
                                   report.old_fails);
  std::ranges::move(of_entries, std::back_inserter(report.findings));
  for (Finding& finding : report.findings)
    finding.replay = replay_command(finding, report, options);
}

// The report so far. Its forms are not confirmed or folded, so a resumed run gets them unchanged.
SuiteReport snapshot(SuiteReport report, const RunResults& gathered, const Options& options,
                     double seconds) {
  report.tally = gathered.tally;
  report.seconds += seconds;
  set_findings(forms_of(gathered), entry_findings(gathered, report), options, report);
  Progress& progress = report.progress.emplace(Progress{gathered.done, {}});
  for (const EntryResult& result : gathered.entries) progress.entry_hits.push_back(result.hits);
  return report;
}

// What a run starts from: its entries, and all that a checkpoint holds.
RunResults starting_results(std::vector<Entry> entries, const std::optional<SuiteReport>& earlier) {
  RunResults gathered;
  for (Entry& entry : entries) gathered.entries.push_back({std::move(entry), {}});
  if (!earlier) return gathered;
  gathered.tally = earlier->tally;
  gathered.done = earlier->progress->done;
  for (size_t i = 0; i < gathered.entries.size(); ++i)
    gathered.entries[i].hits = earlier->progress->entry_hits.at(i);
  for (const Finding& finding : earlier->findings) {
    for (const Form& form : finding.entry.empty() ? finding.forms : std::vector<Form>())
      gathered.forms.emplace(form.key(), form);
  }
  return gathered;
}

// Matches unshrinkable forms with known entries. This comes last, as any form may prove flaky.
void credit_known_entries(std::vector<Form>& forms, const KnownBugs& known,
                          std::vector<EntryResult>& entries) {
  std::erase_if(forms, [&](const Form& form) {
    const KnownBug* bug = verdict_on_unshrinkable(form, known);
    if (bug != nullptr) entries[bug->entry].hits += form.hits;
    return bug != nullptr;
  });
}

void note_entries(const std::vector<EntryResult>& entries, SuiteReport& report) {
  for (const EntryResult& result : entries) {
    const auto takes_in_all = [](const Cover& cover) {
      return has(cover.allows, "*") && !is_selective(cover.needs);
    };
    if (result.entry.cases.front().evidence.is_unshrinkable() &&
        std::ranges::any_of(result.entry.covers, takes_in_all))
      report.notes.push_back(fmt::format(
          "the entry at {} has a cover that would take in everything, which is not used",
          result.entry.place()));
    const auto silent = std::ranges::find_if(
        result.cases, [](const Replayed& now) { return !now.why_no_answer.empty(); });
    if (silent == result.cases.end()) continue;
    const std::string& why = silent->why_no_answer;
    report.notes.push_back(fmt::format(
        "the entry at {} {}", result.entry.place(),
        why == kAsSpecified ? "lists a case that now differs by design, which you can delete"
                            : "got no answer: " + why));
  }
}

void check_that_it_looked(const Options& options, const Suite& suite, SuiteReport& report) {
  if (interrupted()) return;
  // Another shard, or another suite, may have what was selected.
  if (report.tally.cases.generated == 0 && options.shard.count == 1) {
    const bool elsewhere =
        !options.only.empty() ||
        (!options.sources.empty() && options.engine.empty() && options.suites.empty());
    (elsewhere ? report.notes : report.problems)
        .push_back(fmt::format("no case was run: {}", options.only.empty()
                                                          ? "its sources have none"
                                                          : "--only selects none"));
  }
  if (std::string problem = why_inconclusive(report); !problem.empty())
    report.problems.push_back(std::move(problem));
  if (suite.sides.engine.build == suite.sides.reference.build &&
      suite.sides.engine.name == suite.sides.reference.name && !suite.dialects().self) {
    report.notes.emplace_back("both sides are the same build");
  }
}

}  // namespace

std::vector<Entry> entries_for(const std::vector<Entry>& ledger, const Suite& suite) {
  return entries_for(ledger, {suite.sides.engine.name, "", suite.sides.engine.build},
                     {suite.reference_name(), "", suite.sides.reference.build});
}

SuiteRun run_suite(Project& project, const Suite& suite, std::vector<Entry> entries, uint64_t seed,
                   Checkpoint* checkpoint) {
  const Options& options = project.options();
  SuiteReport report = opening_report(options, suite, entries, seed);
  report.commit = suite.commit;
  report.old_fails = options.fails_on_old();
  if (!options.found_with.empty())
    std::ranges::move(check_found_with(options.found_with, report),
                      std::back_inserter(report.notes));
  const auto earlier = checkpoint != nullptr ? checkpoint->earlier(report) : std::nullopt;
  if (earlier) report.seconds = earlier->seconds;

  Plan plan = plan_for(project, suite, seed, report.seconds);
  const auto on_corpus = [](const Entry& entry) {
    return is_paging_fault(entry.cases.front().evidence.kind);
  };
  if (std::ranges::any_of(entries, on_corpus))
    plan.ledger_corpora = corpora_of(project, suite.spec.corpora);
  RunResults start = starting_results(std::move(entries), earlier);
  plan_entries(plan, start.entries);
  ProgressLine progress(suite.spec.name);
  const auto save = [&](const RunResults& so_far) {
    // An interrupted task does not say how far it got, so the last checkpoint has to stand.
    if (!interrupted())
      checkpoint->save([&] { return snapshot(report, so_far, options, progress.seconds()); });
  };
  RunResults gathered = Supervisor(plan, std::move(start), [&](const RunResults& so_far) {
                          progress.show(so_far);
                          if (checkpoint != nullptr && checkpoint->due()) save(so_far);
                        }).run();
  if (checkpoint != nullptr) save(gathered);
  report.tally = gathered.tally;
  report.seconds += progress.seconds();
  if (earlier)
    report.notes.push_back("resumed after " + counted(earlier->tally.cases.generated, "case"));
  if (!gathered.odds.empty()) report.notes.push_back(describe(gathered.odds));
  if (gathered.counts_repeats)
    report.notes.emplace_back(
        "a difference that resembled a common finding was counted as its hit without being shrunk");
  if (plan.against_the_clock() && !interrupted() &&
      !gathered.tally.sources.contains(plan.phases.back().name))
    report.notes.emplace_back(
        "the ledger and the fixed sources took all of --time, so no case was generated");
  if (suite.guide) report.notes.push_back(suite.guide->summary());

  std::vector<Form> forms = forms_of(gathered);
  try {
    throw_if_interrupted();
    confirm(suite, project.workspace(), forms);
    find_earlier_calls(plan, forms);
  } catch (const Interrupted&) {
    report.notes.emplace_back("interrupted, so findings were not confirmed in a fresh process");
  }
  credit_known_entries(forms, plan.known, gathered.entries);
  std::vector<Finding> of_entries = entry_findings(gathered, report);
  fold_into_entries(report.failing_entries, forms, of_entries);
  set_findings(std::move(forms), std::move(of_entries), options, report);
  try {
    // A server that is already running can be asked only about its corpus.
    if (!options.accept.empty() && suite.sides.engine.served == nullptr)
      add_neighbours(plan, gathered, Seconds(report.seconds), report.findings);
    if (!options.no_opinions && !interrupted()) gather_opinions(project, suite, report.findings);
  } catch (const Interrupted&) {
    report.notes.emplace_back("interrupted before every other engine was asked");
  }
  account_for_queries(suite, options.shard, report);
  note_entries(gathered.entries, report);
  check_that_it_looked(options, suite, report);
  return {std::move(report), std::move(gathered.entries)};
}

}  // namespace harness
