#include "harness/reports/report.hpp"

#include "causes/grouping.hpp"
#include "causes/triage.hpp"
#include "oracles/adapters/hits.hpp"

namespace harness {

size_t Report::count(Status status) const {
  size_t total = 0;
  for (const SuiteReport& suite : suites)
    total += static_cast<size_t>(std::ranges::count(suite.findings, status, &Finding::status));
  return total;
}

bool Report::fails() const {
  return std::ranges::any_of(suites, [](const SuiteReport& suite) {
    return std::ranges::any_of(suite.findings, &Finding::fails);
  });
}

std::string Report::summary() const {
  uint64_t patterns = 0;
  for (const SuiteReport& suite : suites) patterns += suite.tally.cases.generated;
  const size_t fresh = count(Status::kNew);
  std::string line = fmt::format("{}, {}, {}", counted(patterns, "pattern"),
                                 counted(count(Status::kKnown), "known difference"),
                                 fresh == 0 ? "no new ones" : counted(fresh, "new one"));
  for (const Status status : {Status::kOld, Status::kChanged, Status::kGone}) {
    if (count(status) > 0) line += fmt::format(", {} {}", count(status), name(status));
  }
  uint64_t unchecked = 0;
  for (const SuiteReport& suite : suites) {
    for (const auto& [key, row] : suite.tally.queries) unchecked += row.unchecked_lines;
  }
  if (unchecked > 0) line += fmt::format(", {} unchecked", counted(unchecked, "line"));
  const bool unsound =
      std::ranges::any_of(suites, [](const SuiteReport& suite) { return !suite.problems.empty(); });
  return line + (interrupted ? " (interrupted)"
                 : unsound   ? " (but a suite could not do its job)"
                             : "");
}

std::string numbered_replay(const SuiteReport& suite, const Form& form) {
  if (form.source == "generated")
    return fmt::format("{} --case {}", suite.seeded_replay, form.number);
  const bool numbered =
      form.source != "fuzz" && form.source != "given" && form.source != "regressions";
  return numbered ? fmt::format("{} --source {} --case {}", suite.replay, form.source, form.number)
                  : "";
}

std::string describe_completeness(const Tally& tally) {
  if (tally.sizes.empty()) return "";
  const uint64_t complete = tally.complete_size();
  std::string text = complete == 0 ? "exhaustive: no size is complete"
                                   : fmt::format("exhaustive: complete up to size {}", complete);
  if (const auto next = tally.sizes.find(complete + 1); next != tally.sizes.end())
    text += fmt::format("; of size {}, it ran {} of the {} patterns", next->first, next->second.run,
                        next->second.patterns);
  return text;
}

std::string why_inconclusive(const SuiteReport& suite) {
  const Tally& tally = suite.tally;
  const bool found = !suite.findings.empty();
  const bool many = tally.cases.generated >= 50;
  const auto in_base = tally.skips.find(std::string(kInBase));
  const uint64_t inherited = in_base == tally.skips.end() ? 0 : in_base->second;
  if (tally.cases.generated > 0 && tally.checks + inherited == 0 && !found)
    return "nothing was compared: every check was skipped";
  if (many && tally.cases.matched == 0 && !found &&
      suite.selection.find("--only") == std::string::npos)
    return fmt::format("neither side ever {}",
                       tally.cases.compiled == 0 ? "compiled a pattern" : "matched");
  // Half of a real tree may be binary files, which an engine is right to leave out.
  uint64_t left_out = 0;
  for (const auto& [reason, number] : tally.skips)
    left_out += reason.find(kLeftOut) != std::string::npos ? number : 0;
  if (many && tally.skipped() - inherited - left_out > tally.checks) {
    return fmt::format("most checks were skipped ({} of {}), so little was compared",
                       tally.skipped(), tally.skipped() + tally.checks);
  }
  return "";
}

Entry entry_for(const Report& report, const SuiteReport& suite, const Finding& finding,
                bool pin_versions) {
  const auto side = [&](const SideReport& from) {
    const bool pinned = pin_versions && !parse_version(from.build.version).empty();
    return EntrySide{from.name(), pinned ? "=" + from.build.version : "", from.build};
  };
  Entry entry{finding.id, side(suite.engine), side(suite.reference), {{finding.form().evidence}}};
  entry.why = finding.note.empty() ? describe_cause(finding) : finding.note;
  if (finding.form().source == "generated") entry.seed = std::to_string(report.seed);
  if (!finding.entry.empty()) return entry;
  entry.covers = covers_of(finding);
  for (Evidence& listed : cases_to_list(finding)) entry.cases.push_back({std::move(listed)});
  for (const Evidence& beside : finding.agreeing) entry.cases.push_back({beside, true});
  return entry;
}

}  // namespace harness
