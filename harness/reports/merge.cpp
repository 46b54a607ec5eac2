#include "harness/reports/merge.hpp"

#include <fmt/format.h>

#include "causes/grouping.hpp"

namespace harness {
namespace {

struct Fact {
  std::string_view what;
  std::string model;
  std::string other;
};

std::string first_mismatch(std::initializer_list<Fact> facts) {
  for (const auto& [what, model, other] : facts) {
    if (model != other)
      return fmt::format("its {} is {}, not {}", what, in_quotes(other), in_quotes(model));
  }
  return "";
}

std::string suite_names(const Report& report) {
  Strings names;
  for (const SuiteReport& suite : report.suites) names.push_back(suite.name);
  return join(names, ", ");
}

void require_alike(const NamedReport& model, const NamedReport& other) {
  std::string why = mismatch(model.report, other.report);
  if (why.empty())
    why =
        first_mismatch({{"list of suites", suite_names(model.report), suite_names(other.report)}});
  if (why.empty() && model.report.suites.size() != other.report.suites.size())
    why = "it has other suites";
  for (size_t i = 0; why.empty() && i < model.report.suites.size(); ++i)
    why = mismatch(model.report.suites[i], other.report.suites[i]);
  if (!why.empty())
    throw Error("{} is not from the same run as {}: {}", other.file, model.file, why);
}

// Throws Error unless `shards`, sorted by number, holds each shard of one run exactly once.
void require_whole(const std::vector<NamedReport>& shards) {
  const uint64_t count = shards.front().report.shard.count;
  uint64_t expected = 1;
  for (size_t i = 0; i < shards.size(); ++i) {
    const auto& [file, report] = shards[i];
    require_alike(shards.front(), shards[i]);
    if (i > 0 && report.shard == shards[i - 1].report.shard)
      throw Error("shard {}/{} is given twice: {} and {}", report.shard.number, count,
                  shards[i - 1].file, file);
    if (report.interrupted && count > 1)
      throw Error("{}: shard {}/{} did not finish; resume it, or run it again", file,
                  report.shard.number, count);
    if (report.shard.number == expected) ++expected;
  }
  if (expected <= count || shards.size() != count)
    throw Error("shard {}/{} is missing: {} of {} were given", expected, count, shards.size(),
                count);
}

void add_new(Strings& texts, const Strings& more) {
  for (const std::string& text : more) {
    if (!has(texts, text)) texts.push_back(text);
  }
}

// Merges one entry's findings across shards. The shard that replayed a ledger entry comes first and
// sets its status. A query marked `known` takes its id from its first differing case in any shard.
void join_entry(Finding finding, std::vector<Finding>& of_entries) {
  const bool in_ledger = finding.form().source == "regressions";
  const auto same = std::ranges::find_if(of_entries, [&](const Finding& other) {
    return in_ledger ? other.id == finding.id : other.entry == finding.entry;
  });
  if (same == of_entries.end()) return of_entries.push_back(std::move(finding));
  if (finding.form().number < same->form().number) std::swap(*same, finding);
  same->forms.front().hits += finding.hits();
}

SuiteReport join_parts(const std::vector<const SuiteReport*>& parts) {
  SuiteReport whole = *parts.front();
  whole.tally = {};
  std::vector<Form> forms;
  std::vector<Finding> of_entries;
  std::map<std::string, const Finding*> earlier;
  for (const SuiteReport* part : parts) {
    whole.tally.add(part->tally);
    whole.seconds = std::max(whole.seconds, part->seconds);
    add_new(whole.notes, part->notes);
    add_new(whole.problems, part->problems);
    for (const Finding& finding : part->findings) {
      if (finding.entry.empty()) {
        forms.insert(forms.end(), finding.forms.begin(), finding.forms.end());
        earlier.emplace(finding.id, &finding);
      } else {
        join_entry(finding, of_entries);
      }
    }
  }
  fold_into_entries(whole.failing_entries, forms, of_entries);
  whole.findings = group_by_cause(std::move(forms), whole.engine.name(), whole.reference.name(),
                                  whole.old_fails);
  for (Finding& finding : whole.findings) {
    finding.replay = numbered_replay(whole, finding.form());
    if (!earlier.contains(finding.id)) continue;
    finding.opinions = earlier.at(finding.id)->opinions;
    if (finding.replay.empty()) finding.replay = earlier.at(finding.id)->replay;
  }
  whole.findings.insert(whole.findings.end(), of_entries.begin(), of_entries.end());
  // Check the totals too: each shard may be too small to be judged inconclusive by itself.
  if (std::string problem = why_inconclusive(whole); whole.problems.empty() && !problem.empty())
    whole.problems.push_back(std::move(problem));
  return whole;
}

}  // namespace

std::string mismatch(const Report& model, const Report& other) {
  using std::to_string;
  return first_mismatch(
      {{"seed", to_string(model.seed), to_string(other.seed)},
       {"version of harness", model.version, other.version},
       {"generator version", to_string(model.generator), to_string(other.generator)},
       {"number of shards", to_string(model.shard.count), to_string(other.shard.count)}});
}

std::string mismatch(const SuiteReport& model, const SuiteReport& other) {
  // Paths differ from one machine to the next, so they are left out.
  const auto version = [](const SideReport& side) {
    return side.name() + " " + side.build.version;
  };
  const auto fail_on = [](const SuiteReport& suite) {
    return suite.old_fails ? "unlisted" : "regression";
  };
  return first_mismatch(
      {{"engine", version(model.engine), version(other.engine)},
       {"reference", version(model.reference), version(other.reference)},
       {"corpus digest", model.corpus_digest, other.corpus_digest},
       {"selection", model.selection, other.selection},
       {"--fail-on", fail_on(model), fail_on(other)},
       {"digest of the dialects and seed patterns", model.cases_digest, other.cases_digest},
       {"ledger digest", model.ledger_digest, other.ledger_digest}});
}

Report merge(std::vector<NamedReport> shards) {
  std::ranges::stable_sort(shards, {},
                           [](const NamedReport& named) { return named.report.shard.number; });
  require_whole(shards);
  Report whole = shards.front().report;
  whole.shard = {};
  for (const NamedReport& shard : shards) add_new(whole.notes, shard.report.notes);
  for (size_t i = 0; i < whole.suites.size(); ++i) {
    std::vector<const SuiteReport*> parts;
    parts.reserve(shards.size());
    for (const NamedReport& shard : shards) parts.push_back(&shard.report.suites[i]);
    whole.suites[i] = join_parts(parts);
  }
  return whole;
}

}  // namespace harness
