#include "harness/selftest/selftest.hpp"

#include "generators/axes.hpp"
#include "harness/ledger/writer.hpp"
#include "harness/run/campaign.hpp"
#include "oracles/adapters/probe/probe_protocol.hpp"

namespace harness {
namespace {

// `step` throws Error to fail.
template <typename Step>
CheckResult attempt(std::string what, const Step& step) {
  try {
    step();
    return {std::move(what)};
  } catch (const Error& error) {
    return {std::move(what), error.what()};
  }
}

void insist(bool holds, std::string_view otherwise) {
  if (!holds) throw Error("{}", otherwise);
}

Entry made_up_entry() {
  const StoredCase stored{.patterns = {"'''\"\\\n#é"},
                          .flags = Flags({"ignore-case"}),
                          .offset = 1,
                          .text = {std::string("a\xff\0\r\n", 5)}};
  return {.id = "0123abcd",
          .engine = {"one"},
          .reference = {"other"},
          .cases = {{{stored, Kind::kMiss, "nomatch", "(1,2)"}}},
          .known = "it is \"made up\""};
}

void check_comparison() {
  const Answer match(Groups{{{0, 2}, {0, 1}}});
  const Strictness strict{Keeps::kCaptures, true};
  for (const auto& [answer, kind] : {std::pair(Answer(), Kind::kMiss),
                                     {{Groups{{{0, 1}, {0, 1}}}}, Kind::kSpan},
                                     {{Groups{{{0, 2}, {}}}}, Kind::kCapture},
                                     {{Reason::kRefused}, Kind::kRefused},
                                     {{Reason::kCrash}, Kind::kCrash}}) {
    insist(compare(answer, match, strict) == kind, fmt::format("a {} goes unseen", name(kind)));
  }
  insist(compare({Reason::kRefused, "A"}, {Reason::kRefused, "B"}, strict) == Kind::kError,
         "two classes of error count as one");
  insist(!compare(match, match, strict), "equal answers differ");
}

void check_statuses() {
  using enum Replayed::State;
  const Entry known = made_up_entry();
  Entry fixed = known;
  fixed.known.clear();
  const EntryCase& recorded = known.cases[0];
  Evidence moved = recorded.evidence;
  moved.engine_answer = "(0,1)";
  insist(status_of(fixed, recorded, {kDiffers, moved}) == Status::kNew, "NEW is not reported");
  insist(status_of(known, recorded, {kDiffers, moved}) == Status::kChanged,
         "CHANGED is not reported");
  insist(status_of(known, recorded, {kAgrees}) == Status::kGone, "GONE is not reported");
  insist(status_of(known, recorded, {kDiffers, recorded.evidence}) == Status::kKnown,
         "a known difference is not quiet");
  insist(!status_of(fixed, recorded, {kAgrees}), "an agreement is not quiet");
  insist(!status_of(known, recorded, {kNoAnswer}), "no answer counts as gone");
}

void check_round_trip() {
  const Entry written = made_up_entry();
  const std::vector<Entry> read = parse_ledger(write_entry(written), "a made-up ledger");
  insist(read.size() == 1 && read[0].known == written.known &&
             read[0].cases.at(0).evidence == written.cases[0].evidence,
         "an entry does not read back as it was written");
}

void check_probe_lines() {
  const auto rejects = [](std::string_view line, const auto& read) {
    insist(!attempt("", [&] { read(line); }).fault.empty(), in_quotes(line) + " is accepted");
  };
  const Build build = read_build_line("build\tversion=1\toffsets=characters").build;
  for (const char* line : {"2\t-\t-", "build\toffsets=bytes", "build\tversion=1"})
    rejects(line, read_build_line);

  const Engine engine;
  const Case question{{}, {{"éa"}, {"b"}}};
  Reply reply(2);
  const auto read = [&](std::string_view line) {
    ProbeProtocol(engine, build).read_reply(2, line, {&question, {"a"}}, reply);
  };
  read("2\t1,2\t-");
  insist(show(reply[0]) == "(2,3)" && !reply[1].matched(), "a well-formed line is misread");
  for (const char* line :
       {"2\t-", "2\t-\t-\t-", "1\t-\t-", "3\t-\t-", "-\t-", "2\t0\t-", "2\t+\t-"})
    rejects(line, read);
}

// The planted bug: `text-end` is spelt \Z, which also matches before a final line feed.
constexpr std::string_view kPlantedProject = R"toml(
[dialect.planted]
extends = "backtracking"
constructs = { text-end = '\Z' }

[dialect.honest]
extends = "backtracking"
constructs = { text-end = '\z' }

[engine.honest]
adapter = "plugin"
command = ["{home}/plugins/pcre2.so", "interpreter", ""]

[engine.planted]
extends = "honest"

[[suite]]
engine = "planted"
reference = "honest"
sources = ["regressions", "grammar"]
generate = 3000
)toml";

SuiteReport run_project(const Path& folder, std::string_view config, uint64_t seed) {
  write_file(folder / "harness.toml", config);
  Project project({.config = folder / "harness.toml", .no_opinions = true});
  Suite suite(project, project.selected_suites().front());
  suite.load_sources(project);
  return run_suite(project, suite, entries_for(read_ledger(project.ledger_folder()), suite), seed)
      .report;
}

}  // namespace

std::vector<CheckResult> quick_checks() {
  return {attempt("each kind of difference is seen", check_comparison),
          attempt("NEW, CHANGED, GONE and the quiet cases", check_statuses),
          attempt("a ledger entry reads back as written", check_round_trip),
          attempt("the axes have their shape", [] { check_axis_shape(axis_lists()); }),
          attempt("malformed probe output is rejected", check_probe_lines)};
}

void require_quick_checks() {
  for (const CheckResult& checked : quick_checks()) {
    if (checked.fault.empty()) continue;
    throw Error("this build of harness fails its self-test ({}): {}", checked.what, checked.fault);
  }
}

void pipeline_checks(const OnCheck& on_check) {
  const Scratch scratch;
  const auto find_and_record = [&] {
    const SuiteReport found = run_project(scratch.path(), kPlantedProject, 1);
    const auto plain = std::ranges::find_if(found.findings, [](const Finding& finding) {
      const StoredCase& stored = finding.form().evidence.stored;
      return stored.patterns == Strings{"\\Z"} && stored.text.content == "\n";
    });
    insist(plain != found.findings.end() && plain->status == Status::kNew,
           "it was not reported in its smallest form");
    Entry entry = entry_for({}, found, *plain);
    entry.known = "planted";
    LedgerWriter writer(scratch.path() / "regressions");
    writer.add(entry);
    writer.commit();
  };
  const auto recognise = [&] {
    const SuiteReport again = run_project(scratch.path(), kPlantedProject, 2);
    insist(std::ranges::any_of(again.findings,
                               [](const Finding& finding) {
                                 return finding.status == Status::kKnown && finding.hits() > 1;
                               }),
           "its entry covered none of another seed's hits");
  };
  on_check(attempt("a planted wrong answer is found and shrunk", find_and_record));
  on_check(attempt("once accepted, it is known under another seed", recognise));
}

}  // namespace harness
