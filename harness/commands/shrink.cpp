#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "harness/corpus.hpp"
#include "harness/operations.hpp"
#include "model/pattern/laws.hpp"
#include "shrinkers/shrinker.hpp"

namespace harness {
namespace {

// Why the checks were skipped, with the topic of each rule that excused one.
std::string grounds_for_skipping(const DialectPair& dialects, const Tally& tally) {
  Strings grounds;
  for (const auto& [reason, count] : tally.skips) {
    const auto rule = std::ranges::find(dialects.rules, reason, &Rule::reason);
    grounds.push_back(rule == dialects.rules.end()
                          ? reason
                          : fmt::format("by the rule on `{}`, {}", rule->topic, reason));
  }
  return join(grounds, "; ");
}

// Says why a case gave no finding. An excused difference leaves nothing compared, which in any
// other run is an error; here it is the answer that was asked for.
std::string explain_no_finding(const Suite& suite, const Workspace& workspace,
                               SuiteReport& report) {
  Pair pair(suite.sides, workspace);
  const std::vector<Case>& cases = suite.fixed.back().cases;
  const auto skipped = std::ranges::find_if(
      cases, [&](const Case& single) { return !pair.run(single, Patience::kLong).skips.empty(); });
  const Answer& ours = pair.engine_reply(0)[0];
  const Answer& theirs = pair.reference_reply(0)[0];
  const bool alike = suite.sides.engine.name == suite.reference_name();
  const std::string answers = fmt::format(
      "{} answers {}, and {} answers {}", alike ? "the engine" : suite.sides.engine.name,
      show(ours), alike ? "the reference" : suite.reference_name(), show(theirs));
  if (report.tally.skips.empty()) return "there is no difference to shrink: " + answers;
  const std::string grounds = grounds_for_skipping(suite.dialects(), report.tally);
  const auto answered = [](const Answer& answer) {
    return answer.decided() || answer.is(Reason::kRefused) || answer.is(Reason::kError);
  };
  if (skipped == cases.end() || !answered(ours) || !answered(theirs))
    return fmt::format("the check was skipped: {}. {}", grounds, answers);
  std::erase(report.problems, why_inconclusive(report));
  return fmt::format("the difference is excused: {}. {}", grounds, answers);
}

void take_tree(const Path& folder, const DialectPair& dialects, Case& given) {
  if (!dialects.search()) throw Error("--tree is for a search tool");
  given.own_texts.clear();
  for (Text& file : load_corpus(folder).files) {
    const bool rules = given.query.operation == &kFiles &&
                       has(dialects.engine.ignore_files, Path(file.name).filename().string());
    (rules ? given.query.other_files : given.own_texts).push_back(std::move(file));
  }
  if (given.own_texts.empty()) throw Error("{} holds only ignore files", folder.string());
  if (!std::filesystem::is_directory(folder / given.query.folder))
    throw Error("{} has no folder {}", folder.string(), given.query.folder);
}

// The other findings are of other families, and were met on the way.
void put_own_first(const Suite& suite, const Workspace& workspace, std::vector<Finding>& findings) {
  Pair pair(suite.sides, workspace);
  const Differences& own = pair.run(suite.fixed.back().cases.front()).differences;
  std::ranges::stable_partition(findings, [&](const Finding& finding) {
    return find_family(own, finding.form().evidence.kind) != nullptr;
  });
}

}  // namespace

int shrink_command(const Options& options) {
  const StoredCase typed = typed_case(options, "shrink");
  Project project(options);
  const std::vector<SuiteSpec> specs = project.selected_suites();
  if (specs.size() != 1)
    throw Error("shrink needs one pair: name it with --engine and --reference, or with --suite");
  Suite suite(project, specs.front());
  const DialectPair& dialects = suite.dialects();
  Case given = dialects.restore(typed);
  chosen_operations(options.operations, suite.sides);
  if (!options.tree.empty()) take_tree(options.tree, dialects, given);
  if (const std::string_view flag = dialects.missing_flag(given.query); !flag.empty()) {
    if (flag == given.query.operation->name && has(dialects.flags, flag))
      throw Error(
          "this pair cannot be asked `{}` in this way; docs/search-operations.md says what it "
          "takes",
          flag);
    throw Error("`{}` is not a flag that both sides have; {}", flag, suggest(flag, dialects.flags));
  }

  if (!dialects.can_respell_template(given.query))
    throw Error("`{}` has no way to write this replacement; --reference spec does",
                suite.reference_name());

  FixedSource source{"given", {}, false};
  for (const Law& law : dialects.self ? laws() : std::span<const Law>()) {
    if (Query rewritten = given.query; rewrite(rewritten, law.name, dialects))
      source.cases.emplace_back(given).query.law = law.name;
  }
  if (source.cases.empty()) source.cases.push_back(given);
  suite.fixed.push_back(std::move(source));

  Results results(project, 0);
  SuiteRun run = run_suite(project, suite, {}, 0);
  if (run.report.findings.empty())
    results.note(explain_no_finding(suite, project.workspace(), run.report));
  if (run.report.findings.size() > 1)
    put_own_first(suite, project.workspace(), run.report.findings);
  results.add(std::move(run));
  return results.finish();
}

}  // namespace harness
