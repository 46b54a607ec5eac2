#include <utility>

#include "harness/reports/report.hpp"

namespace harness {
namespace {

constexpr size_t kCasesPrinted = 6;

// The most known findings to list. Only those with two or more hits are listed.
constexpr size_t kKnownListed = 40;

std::string headline(const Finding& finding) {
  std::string status(name(finding.status));
  if (finding.fails()) std::ranges::transform(status, status.begin(), toupper);
  return fmt::format("{} {} {}, {}", status, visible(finding.id),
                     name(finding.form().evidence.kind), counted(finding.hits(), "hit"));
}

std::string construct_table(const Tally& tally) {
  constexpr std::string_view kRow = "  {:22}{:>12}{:>12}{:>12}\n";
  return fmt::format(kRow, "construct", "generated", "compiled", "matched") +
         construct_rows(tally, kRow);
}

}  // namespace

std::string to_text(const Report& report, const SuiteReport& suite, const Finding& finding,
                    const TextStyle& style) {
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
  if (!finding.entry.empty() || is_abbreviated(finding.form().evidence.stored)) return text;
  text += "\n";
  const std::string entry = write_entry(entry_for(report, suite, finding), kCasesPrinted);
  for (const std::string_view line : lines_of(entry)) text.append("  ").append(line);
  return text;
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
  if (!style.verbose && skips.size() > 3) skips.resize(3);
  for (const auto& [reason, number] : skips)
    text += fmt::format("  skipped {}: {}\n", number, visible(reason));
  for (const std::string& note : suite.notes) text += "  " + visible(note) + "\n";
  for (const std::string& problem : suite.problems) text += "  PROBLEM: " + visible(problem) + "\n";
  if (style.verbose) text += construct_table(tally);
  size_t listed = 0;
  for (const Finding& finding : suite.findings) {
    if (finding.fails() || style.known ||
        (finding.status == Status::kKnown && finding.hits() < 2) || ++listed > kKnownListed)
      continue;
    text += fmt::format("  {}: {}\n", headline(finding), show_case(finding.form().evidence.stored));
  }
  for (const Finding& finding : suite.findings) {
    if (finding.fails() || style.known) text += to_text(report, suite, finding, style);
  }
  return text;
}

}  // namespace harness
