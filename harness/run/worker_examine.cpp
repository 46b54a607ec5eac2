// The part of a worker that triages a case's differences and records the results.
#include <set>
#include <utility>

#include "harness/run/worker.hpp"
#include "harness/search/query_lines.hpp"

namespace harness {
namespace {

constexpr size_t kMostLinesShrunk = 3;

// A hang fails every text of a request, though most often a costly, excused text caused it. So keep
// only the texts that count, which saves a deadline at each step of isolating the text.
RawDifference raw_difference_of(const Case& question, const Alike& alike) {
  if (alike.front()->kind != Kind::kHang || question.corpus != nullptr)
    return {question, *alike.front()};
  RawDifference small{{question.query}, *alike.front()};
  small.difference.text = 0;
  for (const Difference* difference : alike)
    small.question.own_texts.push_back(question.own_texts[difference->text]);
  return small;
}

}  // namespace

void Worker::examine(const Task& task, uint64_t number, const Case& question,
                     const Differences& differences) {
  const Phase& phase = plan_.phases[task.phase];
  const bool exact = phase.fixed != nullptr && phase.fixed->exact;
  for (const auto& alike : group_alike(plan_.suite.dialects(), question, differences,
                                       exact || question.corpus != nullptr)) {
    if (alike.front()->engine.type() == kUnindexed) {
      examine_lost_files(task, number, question, alike);
    } else if (exact) {
      examine_fixed(task, number, question, alike);
    } else if (phase.fixed != nullptr && question.corpus != nullptr &&
               !is_paging_fault(alike.front()->kind)) {
      examine_written(task, number, question, alike);
    } else {
      examine_unlisted(task, number, question, alike);
    }
  }
}

void Worker::examine_unlisted(const Task& task, uint64_t number, const Case& question,
                              const Alike& alike) {
  const bool hang = family(alike.front()->kind) == Kind::kHang;
  if (hang && !task.examines_hangs) {
    result_.tally.skips["a further hang, left unexamined to keep time for the rest"] +=
        alike.size();
    return;
  }
  // A search is far slower than a regex call, so scale the effort schedule to its fewer cases.
  const uint64_t pace = plan_.suite.dialects().search() ? 16 : 1;
  const bool given = plan_.options.one_case || plan_.phases[task.phase].fixed != nullptr;
  const Effort effort = given ? Effort::kAudit : effort_for(number, pace);
  const auto started = Clock::now();
  record(
      task, number,
      checker(task.careful).triage.examine(raw_difference_of(question, alike), effort, task.common),
      alike.size());
  if (hang) result_.on_hangs += Clock::now() - started;
}

// A file that is missing from the index fails every query. So examine only the first, middle and
// last such files, and cache the result for each.
void Worker::examine_lost_files(const Task& task, uint64_t number, const Case& question,
                                const Alike& alike) {
  const Query trivial = trivial_case(plan_.suite.dialects()).query;
  for (const size_t i : std::set<size_t>{0, alike.size() / 2, alike.size() - 1}) {
    RawDifference lost{{trivial, {question.texts()[alike[i]->text]}}, *alike[i]};
    lost.difference.text = 0;
    auto [known, fresh] = lost_files_.try_emplace(
        digest(lost.question.text().content, digest(lost.question.text().name)));
    if (fresh) known->second = checker(task.careful).triage.examine(lost, Effort::kUsual);
    record(task, number, known->second, 1);
  }
}

// The ledger lists a hand-written query with the lines on which it differs. A corpus changes, so an
// unlisted line may still be covered, but only by an entry that lists this same query.
void Worker::examine_written(const Task& task, uint64_t number, const Case& question,
                             const Alike& alike) {
  const DialectPair& dialects = plan_.suite.dialects();
  const StoredCase query = dialects.store_query(question.query);
  Triage& triage = checker(task.careful).fixed_triage;
  // Shrinks and records one difference. Returns whether a ledger entry covered it.
  const auto shrink = [&](const RawDifference& raw, std::vector<Evidence> listing) {
    std::vector<Resolution> resolutions = triage.examine(raw, Effort::kUsual);
    Form* form = std::get_if<Form>(&resolutions.front());
    if (form != nullptr && count_if_covered(query, *form)) return true;
    if (listing.empty() && triage.isolated())
      listing = {evidence_of(dialects, triage.isolated()->single, triage.isolated()->difference)};
    if (form != nullptr) form->fixed = std::move(listing);
    record(task, number, std::move(resolutions), alike.size());
    return false;
  };

  const QueryLines lines = lines_that_differ(checker(task.careful).pair, question, alike);
  std::vector<RawDifference> unlisted;
  std::vector<Evidence> listing;
  for (const auto& [single, difference] : lines.alone) {
    Evidence evidence = evidence_of(dialects, single, difference);
    if (count_if_listed(task, evidence)) continue;
    unlisted.push_back({single, difference});
    listing.push_back(std::move(evidence));
  }
  for (size_t i = 0; i < std::min(unlisted.size(), kMostLinesShrunk); ++i) {
    if (!shrink(unlisted[i], listing)) break;
  }
  if (lines.unexplained != nullptr) shrink({question, *lines.unexplained}, {});
}

bool Worker::count_if_covered(const StoredCase& query, const Form& form) {
  const auto listed = plan_.listed_queries.find(query.query_key());
  if (listed == plan_.listed_queries.end() || form.evidence.is_unshrinkable()) return false;
  const auto cause = std::ranges::find_if(
      listed->second, [&](const ListedCause& each) { return form.is_covered_by(each.cover); });
  if (cause != listed->second.end()) ++result_.listed[cause->entry];
  return cause != listed->second.end();
}

// Counts a hit and returns true if the ledger lists this case, since the entry's replay judges it.
// If the answer is not the recorded one, the difference must first repeat.
bool Worker::count_if_listed(const Task& task, const Evidence& evidence) {
  const auto found = plan_.listed.find(evidence.stored.key());
  if (found == plan_.listed.end()) return false;
  if (found->second.engine_answer != evidence.engine_answer) {
    Pair& pair = checker(task.careful).pair;
    if (find_family(pair.run(pair.dialects().restore(evidence.stored), Patience::kLong).differences,
                    evidence.kind) == nullptr)
      return false;
  }
  ++result_.listed[found->second.entry];
  return true;
}

// The ledger lists fixed cases one by one, so that a change in one of 600 is still seen.
void Worker::examine_fixed(const Task& task, uint64_t number, const Case& question,
                           const Alike& alike) {
  const DialectPair& dialects = plan_.suite.dialects();
  const bool per_text = is_wrong_answer(alike.front()->kind);
  std::vector<Evidence> unlisted;
  const Difference* first = nullptr;
  for (const Difference* difference : alike) {
    Evidence evidence = evidence_of(dialects, question.only(difference->text), *difference);
    if (count_if_listed(task, evidence)) {
      // A refusal or a crash applies to the whole case, so one listed subject accounts for all.
      if (!per_text) return;
      continue;
    }
    if (first == nullptr) first = difference;
    unlisted.push_back(std::move(evidence));
  }
  if (first == nullptr) return;
  Triage& triage = checker(task.careful).fixed_triage;
  std::vector<Resolution> resolutions = triage.examine({question, *first}, Effort::kUsual);
  const uint64_t hits = unlisted.size();
  if (Form* form = std::get_if<Form>(&resolutions.front()); form != nullptr && triage.isolated()) {
    if (!per_text)
      unlisted = {evidence_of(dialects, triage.isolated()->single, triage.isolated()->difference)};
    form->fixed = std::move(unlisted);
  }
  record(task, number, std::move(resolutions), hits);
}

void Worker::record(const Task& task, uint64_t number, std::vector<Resolution> resolutions,
                    uint64_t hits) {
  for (Resolution& resolution : resolutions) {
    if (const auto* repeat = std::get_if<Repeat>(&resolution)) {
      result_.repeats[repeat->cause] += hits;
    } else if (const auto* dropped = std::get_if<Dropped>(&resolution)) {
      if (!dropped->reason.empty()) result_.tally.skips[dropped->reason] += hits;
    } else {
      Form& form = std::get<Form>(resolution);
      form.source = plan_.phases[task.phase].name;
      form.number = number;
      form.hits = hits;
      result_.forms.push_back(std::move(form));
    }
    hits = 1;  // later resolutions are other differences, met once while shrinking
  }
}

}  // namespace harness
