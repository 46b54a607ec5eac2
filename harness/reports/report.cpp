#include "harness/reports/report.hpp"

#include "oracles/hits.hpp"

namespace harness {

namespace {

// The telling features that all the forms of a finding have.
Condition shared_features(const Finding& finding) {
  Strings shared = finding.form().features.telling;
  for (const Form& form : finding.forms)
    std::erase_if(shared, [&](const std::string& feature) { return !form.features.has(feature); });
  return Condition(shared);
}

// With no experiment to go by, the entry lists what was seen, and covers only what all of that
// shares.
void list_unshrunk(const Finding& finding, Entry& entry) {
  constexpr size_t kMostListed = 200;
  for (size_t i = 1; i < std::min(finding.forms.size(), kMostListed); ++i)
    entry.cases.push_back({finding.forms[i].evidence});
  if (const Condition shared = shared_features(finding); is_selective(shared))
    entry.causes.push_back(
        {{family(finding.form().evidence.kind), shared, {std::string(kAnything)}}});
}

}  // namespace

std::string describe_cause(const Finding& finding) {
  const Evidence& evidence = finding.form().evidence;
  if (!evidence.is_unshrinkable()) return describe(finding.form().cause);
  return evidence.flaky ? "it was seen, and did not repeat"
                        : "it shows only in the pages of a query on the corpus";
}

size_t Report::count(Status status) const {
  size_t total = 0;
  for (const SuiteReport& suite : suites)
    total += static_cast<size_t>(std::ranges::count(suite.findings, status, &Finding::status));
  return total;
}

bool Report::fails() const {
  return count(Status::kNew) + count(Status::kChanged) + count(Status::kGone) > 0;
}

std::string Report::summary() const {
  uint64_t patterns = 0;
  for (const SuiteReport& suite : suites) patterns += suite.tally.cases.generated;
  const size_t fresh = count(Status::kNew);
  std::string line = fmt::format("{}, {}, {}", counted(patterns, "pattern"),
                                 counted(count(Status::kKnown), "known difference"),
                                 fresh == 0 ? "no new ones" : counted(fresh, "new one"));
  for (const Status status : {Status::kChanged, Status::kGone}) {
    if (count(status) > 0) line += fmt::format(", {} {}", count(status), name(status));
  }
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

void fold_into_entries(const SuiteReport& suite, std::vector<Form>& forms,
                       std::vector<Finding>& of_entries) {
  for (Finding& finding : of_entries) {
    const auto causes = suite.failing_entries.find(finding.id);
    if (causes == suite.failing_entries.end()) continue;
    std::erase_if(forms, [&](const Form& form) {
      const auto covers = [&](const Cause& cause) { return form.is_covered_by(cause.cover); };
      if (!form.fixed.empty() || form.evidence.is_unshrinkable() ||
          std::ranges::none_of(causes->second, covers))
        return false;
      finding.forms.front().hits += form.hits;
      return true;
    });
  }
}

std::string blindness(const SuiteReport& suite) {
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
  if (finding.form().evidence.is_unshrinkable()) {
    if (finding.entry.empty()) list_unshrunk(finding, entry);
    return entry;
  }
  for (const Form& form : finding.forms) {
    const auto covers = [&](const Cause& cause) { return form.is_covered_by(cause.cover); };
    if (finding.entry.empty() && std::ranges::none_of(entry.causes, covers))
      entry.causes.push_back(form.cause);
    for (const Evidence& fixed : form.fixed) {
      if (fixed.stored != finding.form().evidence.stored) entry.cases.push_back({fixed});
    }
  }
  return entry;
}

}  // namespace harness
