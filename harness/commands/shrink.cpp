#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"

namespace harness {

int shrink_command(const Options& options) {
  if (!options.subject && options.subject_file.empty())
    throw Error("shrink needs --subject or --subject-file");
  Project project(options);
  const std::vector<SuiteSpec> specs = project.selected_suites();
  if (specs.size() != 1)
    throw Error("shrink needs one pair: name it with --engine and --reference, or with --suite");
  Suite suite(project, specs.front());
  const Grammar& grammar = suite.grammar();
  Case given = grammar.restore(
      {.patterns = options.patterns,
       .flags = Flags(options.flags),
       .text = {options.subject ? *options.subject : read_input(options.subject_file)}});
  if (const std::string_view flag = grammar.missing_flag(given.query); !flag.empty()) {
    throw Error("`{}` is not a flag that both sides have; {}", flag, suggest(flag, grammar.flags));
  }

  FixedSource source{"given", {}, false};
  for (const Law& law : grammar.self ? laws() : std::span<const Law>()) {
    if (Query rewritten = given.query; rewrite(rewritten, law.name, grammar))
      source.cases.emplace_back(given).query.law = law.name;
  }
  if (source.cases.empty()) source.cases.push_back(given);
  suite.fixed.push_back(std::move(source));

  Results results(project, 0);
  SuiteRun run = run_suite(project, suite, {}, 0);
  if (run.report.findings.empty()) {
    Pair pair(suite.sides, project.venue());
    pair.run(given, Patience::kLong);
    results.note(fmt::format("there is no difference to shrink: {} answers {}, and {} answers {}",
                             suite.sides.engine.name, show(pair.engine_reply(0)[0]),
                             suite.reference_name(), show(pair.reference_reply(0)[0])));
  }
  results.add(std::move(run));
  return results.finish();
}

}  // namespace harness
