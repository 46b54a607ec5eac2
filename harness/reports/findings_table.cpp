#include "harness/reports/findings_table.hpp"

namespace harness {
namespace {

constexpr size_t kPassingRows = 20;
constexpr size_t kWidestPattern = 72;

FindingRow row_of(const SuiteReport& suite, const Finding& finding) {
  const Evidence& evidence = finding.form().evidence;
  std::u32string shown = decode(show_case(evidence.stored));
  if (shown.size() > kWidestPattern) shown = shown.substr(0, kWidestPattern - 1) + U'…';
  return {visible(suite.name),
          shown_status(finding),
          visible(finding.id),
          std::string(finding.status == Status::kGone ? "neither" : name(evidence.wrong)),
          std::string(name(evidence.kind)),
          finding.hits(),
          visible(encode(shown))};
}

}  // namespace

std::string shown_status(const Finding& finding) {
  std::string status(name(finding.status));
  if (finding.fails()) std::ranges::transform(status, status.begin(), toupper);
  return status;
}

FindingsTable findings_table(std::span<const SuiteReport> suites, bool whole) {
  FindingsTable table;
  std::vector<FindingRow> passing;
  for (const SuiteReport& suite : suites) {
    for (const Finding& finding : suite.findings)
      (finding.fails() ? table.rows : passing).push_back(row_of(suite, finding));
  }
  std::ranges::stable_sort(passing, std::greater(), &FindingRow::hits);
  if (!whole && passing.size() > kPassingRows) {
    table.omitted = fmt::format("Not in this table: {} that passed",
                                counted(passing.size() - kPassingRows, "more finding"));
    passing.resize(kPassingRows);
  }
  table.rows.append_range(passing);
  return table;
}

}  // namespace harness
