#include "harness/search/query_report.hpp"

#include "harness/reports/markdown.hpp"
#include "oracles/adapters/indexed/service.hpp"

namespace harness {
namespace {

Finding known_finding(const Suite& suite, const QueryRow& row) {
  const auto source = std::ranges::find(suite.fixed, row.source, &FixedSource::name);
  const Case single{source->cases[row.number].query, {{"", std::string(kPlainFileName)}}};
  Form form{
      .evidence = {suite.dialects().store(single), kind_named(row.difference).value_or(Kind::kMiss),
                   counted(row.engine_lines, "line"), counted(row.reference_lines, "line"),
                   join(row.samples, "\n")},
      .source = row.source,
      .number = row.number};
  Finding finding{
      finding_id(suite.sides.engine.name, suite.reference_name(), form.evidence),
      Status::kKnown,
      {std::move(form)},
      row.place,
      row.known,
      "nothing is recorded for this query, so any wrong answer passes; --accept records its lines"};
  return finding;
}

}  // namespace

void account_for_queries(const Suite& suite, const Shard& shard, SuiteReport& report) {
  std::map<std::string, std::optional<Finding>> known;  // by place
  uint64_t unchecked = 0;
  uint64_t cut_short = 0;
  uint64_t matching = 0;
  for (const auto& [key, row] : report.tally.queries) {
    unchecked += row.unchecked_lines;
    matching += row.reference_lines;
    cut_short += row.unchecked_lines > 0 ? 1 : 0;
    if (row.known.empty()) continue;
    std::optional<Finding>& finding = known[row.place];
    if (row.difference.empty() || !is_excusable(kind_named(row.difference).value())) continue;
    if (!finding) finding = known_finding(suite, row);
    ++finding->forms.front().hits;
  }
  for (auto& [place, finding] : known) {
    if (finding) {
      finding->replay = numbered_replay(report, finding->form());
      report.findings.push_back(std::move(*finding));
    } else if (shard.count == 1) {
      report.notes.push_back(fmt::format("the query at {} is `known`, and does not differ", place));
    }
  }
  if (unchecked > 0) {
    report.notes.push_back(
        fmt::format("{} in {} of the queries lay past the engine's declared limits, and went "
                    "unchecked",
                    counted(unchecked, "matching line"), cut_short));
  }
  const auto& service = suite.sides.engine.description.service;
  const uint64_t allowed = (service ? service->caps : Caps()).unchecked_percent;
  if (100 * unchecked > allowed * matching) {
    report.problems.push_back(fmt::format(
        "{} of {} went unchecked, which is over {}%: lift the engine's limits, use a search probe, "
        "or raise `caps.unchecked_percent`",
        unchecked, counted(matching, "matching line"), allowed));
  }
}

std::string queries_markdown(const SuiteReport& suite) {
  if (suite.tally.queries.empty()) return {};
  std::string samples;
  std::string rows;
  for (const auto& [key, row] : suite.tally.queries) {
    const std::string result =
        !row.difference.empty()   ? row.difference + (row.known.empty() ? "" : " (known)")
        : row.unchecked_lines > 0 ? fmt::format("{} unchecked", row.unchecked_lines)
                                  : "same";
    const std::string flags = markdown_text(join(row.flags, ", "));
    rows += fmt::format("| {} | {} | {} | {} | {} | {} | {} |\n", markdown_code(row.query), flags,
                        markdown_text(row.corpus), row.engine_lines, row.reference_lines, result,
                        markdown_text(row.why));
    if (row.samples.empty()) continue;
    samples += fmt::format("- {}{}: {} against {}\n", markdown_code(row.query),
                           flags.empty() ? "" : " (" + flags + ")",
                           counted(row.engine_lines, "line"), row.reference_lines);
    for (const std::string& sample : row.samples) samples += "  - " + markdown_code(sample) + "\n";
  }
  return (samples.empty() ? "" : "### Lines that only one side found\n\n" + samples + "\n") +
         markdown_folded(
             "Every query on a corpus",
             fmt::format("| query | with | corpus | {} | {} | result | why |\n"
                         "|---|---|---|--:|--:|---|---|\n",
                         markdown_text(suite.engine.name()), markdown_text(suite.reference.name())),
             rows);
}

}  // namespace harness
