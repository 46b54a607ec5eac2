#include <utility>

#include "harness/reports/findings_table.hpp"

namespace harness {
namespace {

constexpr size_t kCasesPrinted = 6;

// An entry takes ten lines or more, so only this many are printed.
constexpr size_t kEntriesPrinted = 3;

std::string headline(const Finding& finding) {
  return fmt::format("{} {} {}, {}", shown_status(finding), visible(finding.id),
                     name(finding.form().evidence.kind), counted(finding.hits(), "hit"));
}

std::string findings_text(const SuiteReport& suite, bool whole) {
  const FindingsTable table = findings_table({&suite, 1}, whole);
  if (table.rows.empty()) return "";
  std::vector<std::array<std::string, 5>> lines{{"finding", "wrong", "kind", "hits", "pattern"}};
  for (const FindingRow& row : table.rows)
    lines.push_back(
        {row.status + " " + row.id, row.wrong, row.kind, std::to_string(row.hits), row.pattern});
  std::array<size_t, 4> widths{};
  for (const auto& line : lines) {
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  std::string text = "\n";
  for (const auto& [finding, wrong, kind, hits, pattern] : lines) {
    text += fmt::format("  {:{}}  {:{}}  {:{}}  {:>{}}  {}\n", finding, widths[0], wrong, widths[1],
                        kind, widths[2], hits, widths[3], pattern);
  }
  return text + (table.omitted.empty() ? "" : "  " + table.omitted + ". --verbose shows all.\n");
}

std::string construct_table(const Tally& tally) {
  constexpr std::string_view kRow = "  {:22}{:>12}{:>12}{:>12}\n";
  return fmt::format(kRow, "construct", "generated", "compiled", "matched") +
         construct_rows(tally, kRow);
}

std::string card_text(const SuiteReport& suite, const Finding& finding, const TextStyle& style) {
  auto details = details_of(suite, finding);
  // The command should run as it stands, wherever the program is.
  if (!finding.replay.empty())
    details.emplace_back(
        "replay", shell_word(style.program) + finding.replay.substr(finding.replay.find(' ')));
  size_t width = 0;
  for (const auto& [label, value] : details) width = std::max(width, label.size());
  std::string text = "\n" + headline(finding) + "\n";
  for (auto& [label, value] : details) {
    for (const std::string_view line : split(value, "\n"))
      text += fmt::format("  {:{}}  {}\n", std::exchange(label, ""), width, line);
  }
  return text;
}

std::string entry_text(const Report& report, const SuiteReport& suite, const Finding& finding) {
  std::string text = "\n";
  const std::string entry = write_entry(entry_for(report, suite, finding), kCasesPrinted);
  for (const std::string_view line : lines_of(entry)) text.append("  ").append(line);
  return text;
}

std::string cards_text(const Report& report, const SuiteReport& suite, const TextStyle& style) {
  std::string text;
  size_t entries = 0;
  for (const Finding& finding : suite.findings) {
    if (!finding.fails() && !style.known) continue;
    text += card_text(suite, finding, style);
    if (has_entry_to_paste(finding) && (++entries <= kEntriesPrinted || style.verbose))
      text += entry_text(report, suite, finding);
  }
  if (entries <= kEntriesPrinted || style.verbose) return text;
  return text + fmt::format(
                    "\nOnly the first {} of {} ledger entries were printed. --verbose prints them "
                    "all, and "
                    "--markdown FILE\nand --html FILE hold them. --save or --accept REASON writes "
                    "them to the ledger.\n",
                    kEntriesPrinted, entries);
}

}  // namespace

std::string to_text(const Report& report, const SuiteReport& suite, const Finding& finding,
                    const TextStyle& style) {
  return card_text(suite, finding, style) +
         (has_entry_to_paste(finding) ? entry_text(report, suite, finding) : "");
}

std::string to_text(const Report& report, const SuiteReport& suite, const TextStyle& style) {
  const Tally& tally = suite.tally;
  std::string text = fmt::format("\n{}: {} against {}\n  {}, {}, {} skipped, in {:.1f} s\n",
                                 visible(suite.name), describe(suite.engine),
                                 describe(suite.reference), counted(tally.cases.generated, "case"),
                                 counted(tally.checks, "check"), tally.skipped(), suite.seconds);
  if (const std::string asked = describe_operations(tally); !asked.empty())
    text += "  " + asked + "\n";
  std::vector<std::pair<std::string, uint64_t>> skips(tally.skips.begin(), tally.skips.end());
  std::ranges::stable_sort(skips, std::greater(), &std::pair<std::string, uint64_t>::second);
  if (!style.verbose && skips.size() > 4) {
    uint64_t others = 0;
    for (const auto& [reason, number] : std::span(skips).subspan(3)) others += number;
    skips.resize(3);
    skips.emplace_back("for other reasons, which --verbose lists", others);
  }
  for (const auto& [reason, number] : skips)
    text += fmt::format("  skipped {}: {}\n", number, visible(reason));
  for (const std::string& note : suite.notes) text += "  " + visible(note) + "\n";
  if (const std::string reach = describe_completeness(tally); !reach.empty())
    text += "  " + reach + "\n";
  for (const std::string& problem : suite.problems) text += "  PROBLEM: " + visible(problem) + "\n";
  text += findings_text(suite, style.known);
  if (style.verbose) text += "\n" + construct_table(tally);
  return text + cards_text(report, suite, style);
}

}  // namespace harness
