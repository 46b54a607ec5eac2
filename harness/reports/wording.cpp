// How every format words a case, a finding, a suite and a command.
#include <ranges>

#include "harness/operations.hpp"
#include "harness/reports/report.hpp"
#include "model/history.hpp"
#include "model/operations/search.hpp"
#include "support/runs.hpp"

namespace harness {
namespace {

constexpr size_t kStepsShown = 6;

// The text in quotes, but for each long run of one token: `"(", then "é" 257 times, then ")"`.
std::string with_counts(std::string_view bytes) {
  const std::vector<Run> runs = runs_of(bytes);
  Strings parts;
  for (const auto& [text, times] : runs)
    parts.push_back(in_quotes(text) + (times == 1 ? "" : fmt::format(" {} times", times)));
  return runs.empty() ? in_quotes(bytes) : join(parts, ", then ");
}

bool has_counts(std::string_view bytes) { return with_counts(bytes) != in_quotes(bytes); }

std::string show_file(const Text& file) {
  return visible(file.name) + ": " + with_counts(file.content);
}

// Names the entry, and says how to add the finding to it.
std::string show_resemblance(const SuiteReport& suite, const Finding& finding) {
  const std::string& id = finding.form().like;
  if (id.empty() || !finding.entry.empty()) return "";
  const auto entry = std::ranges::find_if(
      suite.findings, [&](const Finding& other) { return other.id == id && !other.entry.empty(); });
  return fmt::format(
      "the known entry {}{}\nto add it there: harness accept REPORT.json {}, or --accept",
      visible(id),
      entry == suite.findings.end()
          ? ""
          : visible(fmt::format(" at {}: {}", entry->entry, entry->reason)),
      visible(finding.id));
}

std::string show_patterns(const Strings& patterns, std::string_view separator = "  or  ") {
  Strings shown;
  for (const std::string& pattern : patterns) {
    // An unquoted pattern can be copied, so quote only one that would be hard to read without.
    const bool bare = !pattern.empty() && visible(pattern) == pattern &&
                      !pattern.starts_with(' ') && !pattern.ends_with(' ') &&
                      pattern.size() < 200 && !has_counts(pattern);
    shown.push_back(bare ? pattern : with_counts(pattern));
  }
  return join(shown, separator);
}

std::string show_event(const Event& event) {
  return std::string(event.name()) + (event.is_edit() ? " " + visible(event.file) : "") +
         (event.to.empty() ? "" : " to " + visible(event.to)) +
         (event.has_content() ? ": " + with_counts(event.content) : "");
}

std::string show_step(const StoredCase& whole, const StoredCase& step) {
  if (step.event) return show_event(*step.event);
  return is_history(whole) ? "search for " + show_patterns(step.patterns) : show_case(step);
}

std::string with_message(const std::string& answer, const std::string& message) {
  Strings lines;
  for (const std::string_view line : split(message, "\n")) {
    if (!line.empty()) lines.push_back(visible(line));
  }
  return visible(answer) +
         (lines.empty()       ? ""
          : lines.size() == 1 ? ": "
                              : "\n") +
         join(lines, "\n");
}

}  // namespace

std::string_view change_between_builds(const SuiteReport& suite, const Evidence& evidence) {
  if (suite.engine.name() != suite.reference.name()) return "";
  return evidence.wrong == Wrong::kEngine      ? "broke"
         : evidence.wrong == Wrong::kReference ? "fixed"
                                               : "";
}

bool has_entry_to_paste(const Finding& finding) {
  const StoredCase& stored = finding.form().evidence.stored;
  return finding.entry.empty() && stored.earlier.size() <= kStepsShown &&
         !has_counts(stored.text.content) && std::ranges::none_of(stored.patterns, has_counts);
}

std::string describe_operations(const Tally& tally) {
  const bool of_search = std::ranges::any_of(kSearchOperations, [&](const Operation* operation) {
    return tally.operations.contains(operation->name);
  });
  Strings counts;
  for (const Operation* operation : kOperations) {
    const std::string_view word =
        of_search && operation == &kFirstMatch ? kLinesOperation : operation->name;
    if (const auto asked = tally.operations.find(operation->name); asked != tally.operations.end())
      counts.push_back(fmt::format("{} {}", word, asked->second.checks));
  }
  return counts.size() == tally.operations.count(kFirstMatch.name)
             ? ""
             : "checks by operation: " + join(counts, ", ");
}

std::string show_steps(const StoredCase& stored) {
  Strings steps;
  for (const StoredCase& step : stored.earlier) steps.push_back(show_step(stored, step));
  return join(steps, "; ");
}

std::string show_case(const StoredCase& stored) {
  if (is_history(stored)) return show_steps(stored) + "; " + show_step(stored, stored);

  Strings flags = stored.flags.written();
  if (!stored.formula.empty()) flags.push_back(visible(stored.formula));
  for (const Text& file : stored.other_files) flags.push_back(show_file(file));
  if (stored.flags.has(kReplace.name)) flags.push_back("by " + show_patterns({stored.replacement}));
  return fmt::format(
      "{}{} on {}", show_patterns(stored.patterns),
      flags.empty() ? "" : " (" + join(flags, ", ") + ")",
      stored.other_files.empty() ? with_counts(stored.text.content) : show_file(stored.text));
}

std::vector<std::pair<std::string, std::string>> details_of(const SuiteReport& suite,
                                                            const Finding& finding) {
  const Form& form = finding.form();
  const Evidence& evidence = form.evidence;
  const StoredCase& stored = evidence.stored;
  std::vector<std::pair<std::string, std::string>> details;
  const auto add = [&](const std::string& label, std::string value) {
    if (!value.empty()) details.emplace_back(visible(label), std::move(value));
  };
  Strings earlier;
  std::ranges::transform(stored.earlier | std::views::take(kStepsShown),
                         std::back_inserter(earlier),
                         std::bind_front(show_step, std::cref(stored)));
  if (stored.earlier.size() > kStepsShown)
    earlier.push_back(fmt::format("and {} more", stored.earlier.size() - kStepsShown));
  add("after", join(earlier, "\n"));
  add("pattern", show_patterns(stored.patterns, stored.formula.empty() ? "  or  " : "  ,  "));
  add(stored.law.empty() ? "spelt as" : "same as", show_patterns(stored.reference_patterns));
  add("query", visible(stored.native));
  const std::string operation = written_options(stored).operation;
  add("operation", is_implied(operation) ? "" : operation);
  Strings numbered = stored.flags.written();
  if (!is_implied(operation)) std::erase(numbered, operation);
  add("flags", visible(join(numbered, ", ")));
  add("formula", visible(stored.formula));
  Strings others;
  std::ranges::transform(stored.other_files, std::back_inserter(others), show_file);
  add(operation == kFiles.name ? "rules" : "after", join(others, "\n"));
  add("folder", visible(stored.folder));
  add("replacement", operation == kReplace.name ? show_patterns({stored.replacement}) : "");
  add("limit", stored.limit > 0 ? std::to_string(stored.limit) : "");
  add("globs", visible(join(stored.globs, " ")));
  add("offset", stored.offset > 0 ? std::to_string(stored.offset) : "");
  add("file",
      stored.text.name == kPlainFileName && !is_history(stored) ? "" : visible(stored.text.name));
  add("corpus", visible(stored.corpus));
  const bool gone = is_history(stored) && !tree_after(stored).files().contains(stored.text.name);
  add("subject", is_paging_fault(evidence.kind) ? ""
                 : gone                         ? "none: the file has gone"
                                                : with_counts(stored.text.content));
  const bool alike = suite.engine.name() == suite.reference.name();
  add(alike ? "engine" : suite.engine.name(),
      with_message(evidence.engine_answer,
                   gone && evidence.kind == Kind::kExtra ? "" : evidence.engine_message));
  add(alike ? "reference" : suite.reference.name(),
      with_message(evidence.reference_answer, evidence.reference_message));
  if (finding.status != Status::kGone) {
    if (evidence.spec_answer != evidence.reference_answer)
      add("spec", visible(evidence.spec_answer));
    const bool abstains = evidence.wrong == Wrong::kUnknown && evidence.spec_answer.empty();
    add("wrong",
        std::string(name(evidence.wrong)) + (abstains ? ": the specification abstains" : ""));
    if (const std::string_view change = change_between_builds(suite, evidence); !change.empty())
      add("change", fmt::format("the engine's build {} this", change));
  }
  if (finding.entry.empty() && form.shrunk) add("cause", describe_cause(finding));
  add("note", form.shrunk ? "" : "not fully shrunk: the budget or the time ran out");
  add("note", visible(finding.note));
  add("note", evidence.in_base && finding.status != Status::kKnown
                  ? "the base build gives the same answer"
                  : "");
  add("resembles", show_resemblance(suite, finding));
  for (size_t i = 1; i < finding.forms.size() && i <= 2; ++i)
    add("variant", show_case(finding.forms[i].evidence.stored));
  add("others", show_opinions(suite, finding.opinions));
  add("entry", visible(finding.entry));
  add("known", visible(finding.reason));
  return details;
}

std::string describe(const SideReport& side) {
  return visible(fmt::format("{} {} ({})", side.name(), side.build.version, side.build.file));
}

std::string describe(const SuiteReport& suite) {
  return fmt::format("{} against {}: {}, {}, {} skipped.", describe(suite.engine),
                     describe(suite.reference), counted(suite.tally.cases.generated, "case"),
                     counted(suite.tally.checks, "check"), suite.tally.skipped());
}

std::string construct_rows(const Tally& tally, std::string_view format) {
  std::string rows;
  for (const ConstructInfo& info : kConstructs) {
    const CaseCounts& row = tally.constructs[index(info.construct)];
    if (row.generated > 0)
      rows +=
          fmt::format(fmt::runtime(format), info.name, row.generated, row.compiled, row.matched);
  }
  return rows;
}

std::string show_opinions(const SuiteReport& suite, const std::vector<Opinion>& opinions) {
  // Two builds of one engine are labelled "engine" and "reference", as their answers are.
  const bool alike = suite.engine.name() == suite.reference.name();
  Strings camps;
  for (const auto& [side, label] : {std::pair<std::string, std::string>(
                                        "reference", alike ? "reference" : suite.reference.name()),
                                    {"engine", alike ? "engine" : suite.engine.name()},
                                    {"neither", "neither"}}) {
    Strings names;
    for (const Opinion& opinion : opinions) {
      if (opinion.sides_with == side) names.push_back(opinion.engine);
    }
    if (!names.empty()) camps.push_back(fmt::format("with {}: {}", label, join(names, ", ")));
  }
  return visible(join(camps, "; "));
}

}  // namespace harness
