#include "harness/run/plan_entries.hpp"

namespace harness {
namespace {

// An entry whose own case differs as recorded, and not as in the base, was written for this very
// change. One run cannot show that a flaky bug is in the base, and a hang takes too long to ask.
bool is_in_base(const Plan& plan, Pair& pair, const Entry& entry) {
  const EntryCase& own = entry.cases.front();
  if (own.evidence.flaky || family(own.evidence.kind) == Kind::kHang) return !own.evidence.flaky;
  const LedgerCase asked{own.evidence};
  const Replayed now = replay(pair, {&asked, 1}, plan.ledger_corpora).front();
  return now.evidence.in_base || status_of(entry, own, now) != Status::kKnown;
}

void add_known(Plan& plan, size_t number, const Entry& entry, bool in_base) {
  KnownBug bug{number, entry.id, {}, entry.covers, in_base};
  for (const EntryCase& listed : entry.cases) {
    if (!listed.agrees) bug.cases.push_back(listed.evidence);
  }
  if (bug.cases.empty()) return;
  const Evidence& first = bug.cases.front();
  for (Cover cover : first.is_unshrinkable() ? std::vector<Cover>() : bug.covers) {
    if (cover.family == Kind::kHang || cover.family == Kind::kCrash) plan.avoided.push_back(cover);
    // A case that runs out of memory first shows as a hang.
    cover.family = Kind::kHang;
    if (first.engine_answer.ends_with(kOutOfMemory)) plan.avoided.push_back(cover);
  }
  plan.known.add(std::move(bug));
}

void add_cases(Plan& plan, size_t number, EntryResult& result) {
  const Entry& entry = result.entry;
  const Options& options = plan.options;
  const bool selected = std::ranges::any_of(entry.cases, [&](const EntryCase& listed) {
    return is_selected(options, listed.evidence.stored.patterns, listed.evidence.stored.native);
  });
  // A fixed source does not report cases that the ledger lists, so those must be replayed too.
  const bool replayed = (plan.suite.uses("regressions") || !plan.suite.fixed.empty()) && selected &&
                        !options.one_case && options.shard.number == 1;
  for (size_t i = 0; i < entry.cases.size(); ++i) {
    const Evidence& recorded = entry.cases[i].evidence;
    const bool must_agree = entry.known.empty() || entry.cases[i].agrees;
    if (!recorded.is_unshrinkable() && (!must_agree || !options.one_case))
      plan.listed.emplace(recorded.stored.key(),
                          ListedCase{number, must_agree ? "" : recorded.engine_answer});
    if (!replayed) continue;
    plan.ledger_cases.push_back({recorded, must_agree});
    plan.ledger_places.emplace_back(number, i);
    result.cases.emplace_back();
  }
}

}  // namespace

bool is_selected(const Options& options, const Strings& patterns, const std::string& native) {
  return (join(patterns, "\n") + native).find(options.only) != std::string::npos;
}

void plan_entries(Plan& plan, std::vector<EntryResult>& entries) {
  const DialectPair& dialects = plan.suite.dialects();
  std::optional<Pair> with_base;
  if (plan.suite.sides.base) with_base.emplace(plan.suite.sides, plan.workspace);
  for (size_t number = 0; number < entries.size(); ++number) {
    Entry& entry = entries[number].entry;
    const Evidence& first = entry.cases.front().evidence;
    try {
      if (entry.covers.empty() && !first.is_unshrinkable()) {
        entry.covers = {plain_cover(first.kind, dialects.features(dialects.restore(first.stored)))};
        entry.covers[0].of_reference = first.wrong == Wrong::kReference;
      }
      if (!entry.known.empty())
        add_known(plan, number, entry, with_base && is_in_base(plan, *with_base, entry));
    } catch (const Error& error) {
      throw Error("{}: {}", entry.place(), error.what());
    }
    add_cases(plan, number, entries[number]);
  }
  if (!plan.ledger_cases.empty())
    plan.phases.insert(plan.phases.begin(),
                       {Phase::Role::kLedger, "regressions", 0, plan.ledger_cases.size()});
}

}  // namespace harness
