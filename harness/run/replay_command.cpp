#include "harness/run/replay_command.hpp"

#include "model/history.hpp"

namespace harness {
namespace {

std::string shrink_command(const SuiteReport& report, const Options& options) {
  std::string command = "harness shrink" + report.replay.substr(report.replay.find(' '));
  for (const std::string& pattern : options.patterns)
    command += " --pattern " + shell_word(pattern);
  if (!options.flags.empty()) command += " --flags " + shell_word(join(options.flags, ","));
  if (!options.operations.empty()) command += " --operation " + options.operations.front();
  if (options.replacement) command += " --replacement " + shell_word(*options.replacement);
  if (options.limit > 0) command += fmt::format(" --limit {}", options.limit);
  if (options.offset > 0) command += fmt::format(" --offset {}", options.offset);
  if (!options.formula.empty()) command += " --formula " + shell_word(options.formula);
  if (!options.folder.empty()) command += " --folder " + shell_word(options.folder);
  if (!options.tree.empty()) return command + " --tree " + shell_word(options.tree);
  return command + (options.subject ? " --subject " + shell_word(*options.subject)
                                    : " --subject-file " + shell_word(options.subject_file));
}

}  // namespace

std::string replay_command(const Finding& finding, const SuiteReport& report,
                           const Options& options) {
  const Form& form = finding.form();
  const StoredCase& stored = form.evidence.stored;
  // Such a case may pass by itself. Its report holds its steps, and its run asks all that came
  // first.
  const bool needs_history = form.evidence.flaky || !stored.earlier.empty();
  if (needs_history && !is_history(stored) && options.json.empty() && form.source == "generated")
    return fmt::format("{} --generate {} --jobs 1", report.seeded_replay, form.number + 1);
  const bool from_report = needs_history && !options.json.empty() && finding.entry.empty();
  if (std::string command = numbered_replay(report, form); !command.empty() && !from_report)
    return command;
  if (form.source == "given") return shrink_command(report, options);
  if (!options.report.empty() || form.source == "fuzz" || from_report) {
    return fmt::format("harness replay {} {}{}",
                       shell_word(options.report.empty() ? options.json : options.report),
                       shell_word(finding.id),
                       options.config.empty() ? "" : " --config " + shell_word(options.config));
  }
  const std::string& pattern = stored.patterns.front();
  const bool selects = pattern.find_first_not_of(' ') != std::string::npos && !has(pattern, '\0') &&
                       pattern.size() < 200 && !pattern.starts_with('-');
  return report.replay + " --source regressions" +
         (selects ? " --only " + shell_word(pattern) : "");
}

}  // namespace harness
