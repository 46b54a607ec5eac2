// A whole report as Markdown.
#include <utility>

#include "harness/reports/findings_table.hpp"
#include "harness/reports/markdown.hpp"
#include "harness/search/query_report.hpp"

namespace harness {
namespace {

constexpr size_t kCasesShown = 20;

std::string findings_markdown(const Report& report) {
  const FindingsTable table = findings_table(report.suites);
  if (table.rows.empty()) return "";
  const bool several = report.suites.size() > 1;
  std::string text =
      fmt::format("{}| finding | wrong | kind | pattern | hits |\n{}|---|---|---|---|--:|\n",
                  several ? "| suite " : "", several ? "|---" : "");
  for (const FindingRow& row : table.rows) {
    text += fmt::format("{}| {} {} | {} | {} | {} | {} |\n",
                        several ? "| " + markdown_text(row.suite) + " " : "", row.status,
                        markdown_text(row.id), row.wrong, row.kind, markdown_code(row.pattern),
                        row.hits);
  }
  return text + (table.omitted.empty()
                     ? "\n"
                     : "\n" + table.omitted + ". Each suite lists its own below.\n\n");
}

std::string finding_section(const Report& report, const SuiteReport& suite,
                            const Finding& finding) {
  std::string details;
  for (auto [label, value] : details_of(suite, finding)) {
    for (const std::string_view line : split(value, "\n"))
      details += fmt::format("{:18} {}\n", std::exchange(label, ""), line);
  }
  std::string text = fmt::format("### {} {}: {}, {}\n\n{}", name(finding.status),
                                 markdown_code(finding.id), name(finding.form().evidence.kind),
                                 counted(finding.hits(), "hit"), markdown_block(details));
  if (!finding.replay.empty()) text += markdown_block(finding.replay + "\n", "sh");
  if (has_entry_to_paste(finding))
    text += markdown_block(write_entry(entry_for(report, suite, finding), kCasesShown), "toml");
  return text;
}

std::string suite_section(const Report& report, const SuiteReport& suite) {
  const Tally& tally = suite.tally;
  std::string text =
      fmt::format("## {}\n\n{}\n\n", markdown_text(suite.name), markdown_text(describe(suite)));
  for (const std::string& problem : suite.problems)
    text += "**Problem:** " + markdown_text(problem) + "\n\n";
  for (const std::string& note : suite.notes) text += "Note: " + markdown_text(note) + "\n\n";
  if (const std::string reach = describe_completeness(tally); !reach.empty())
    text += "Note: " + reach + "\n\n";
  std::string known;
  for (const Finding& finding : suite.findings) {
    if (finding.fails()) {
      text += finding_section(report, suite, finding);
      continue;
    }
    known += fmt::format("| {} | {} | {} | {} |\n", markdown_code(finding.id),
                         markdown_code(join(finding.form().evidence.stored.patterns, " ")),
                         finding.hits(), markdown_text(why_it_passes(finding)));
  }
  std::string skips;
  for (const auto& [reason, number] : tally.skips)
    skips += fmt::format("| {} | {} |\n", number, markdown_text(reason));
  const std::string constructs = construct_rows(tally, "| {} | {} | {} | {} |\n");
  return text + queries_markdown(suite) +
         markdown_folded("Known differences",
                         "| id | pattern | hits | reason |\n|---|---|--:|---|\n", known) +
         markdown_folded("Skipped", "| checks | why |\n|--:|---|\n", skips) +
         markdown_folded("Constructs exercised",
                         "| construct | generated | compiled | matched |\n|---|--:|--:|--:|\n",
                         constructs);
}

}  // namespace

std::string to_markdown(const Report& report) {
  std::string text = fmt::format("# harness: {}\n\nSeed {}.\n\n", report.summary(), report.seed);
  text += findings_markdown(report);
  for (const std::string& note : report.notes) text += "Note: " + markdown_text(note) + "\n\n";
  for (const SuiteReport& suite : report.suites) text += suite_section(report, suite);
  return text;
}

}  // namespace harness
