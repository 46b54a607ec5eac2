// The part of a worker that triages a case's differences and records the results.
#include <set>
#include <utility>

#include "causes/repeats.hpp"
#include "harness/run/worker.hpp"
#include "harness/search/query_lines.hpp"
#include "model/history.hpp"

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
                     const Comparison& comparison) {
  const Phase& phase = plan_.phases[task.phase];
  if (is_history(question)) {
    for (const auto& alike :
         group_alike(plan_.suite.dialects(), question, comparison.differences, false))
      examine_history(task, number, question, *alike.front());
    return;
  }
  // Cutting down a case that a rule fits is what keeps a green run sound. A red one needs only a
  // sample.
  const auto fails = [&](const Form& form) {
    return !form.evidence.in_base || plan_.options.fails_on_old();
  };
  if (comparison.under_rule && question.corpus == nullptr &&
      (std::ranges::none_of(common_, fails) || is_sampled(task, number))) {
    Triage& triage = checker(task.careful).triage;
    if (const auto smaller = triage.escape_rules({question, *comparison.under_rule}))
      record(task, number, triage.examine(*smaller, inquiry_for(task, number)), 1);
  }
  const bool exact = phase.fixed != nullptr && phase.fixed->exact;
  for (const auto& alike : group_alike(plan_.suite.dialects(), question, comparison.differences,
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

void Worker::examine_history(const Task& task, uint64_t number, const Case& history,
                             const Difference& seen) {
  Checker& chosen = checker(task.careful);
  if (const auto plain = chosen.histories.without_steps(history, seen))
    return record(task, number, chosen.triage.examine(*plain, inquiry_for(task, number)), 1);
  record(task, number, {chosen.histories.examine({history, seen})}, 1);
}

bool Worker::is_sampled(const Task& task, uint64_t number) const {
  const bool only_case = plan_.phases[task.phase].end - plan_.phases[task.phase].begin == 1;
  return only_case || digest(std::to_string(number)) % kSampleOdds == 0;
}

Inquiry Worker::inquiry_for(const Task& task, uint64_t number) const {
  return {.sampled = is_sampled(task, number),
          .old_fails = plan_.options.fails_on_old(),
          .common = common_};
}

void Worker::examine_unlisted(const Task& task, uint64_t number, const Case& question,
                              const Alike& alike) {
  const bool hang = family(alike.front()->kind) == Kind::kHang;
  if (hang && !task.examines_hangs) {
    result_.tally.skips["a further hang, left unexamined to keep time for the rest"] +=
        alike.size();
    return;
  }
  const auto started = Clock::now();
  // A wrong answer on one text proves nothing of the next. But once the case has given a finding,
  // the rest are only counted, unless their forms are wanted for the ledger. A common finding
  // accounts only for its own kind.
  const bool by_text = is_wrong_answer(alike.front()->kind) && question.corpus == nullptr;
  for (Alike rest = alike; !rest.empty();) {
    std::vector<Resolution> resolutions =
        checker(task.careful)
            .triage.examine(raw_difference_of(question, rest), inquiry_for(task, number));
    size_t hits = 1;
    if (!by_text ||
        (std::holds_alternative<Form>(resolutions.front()) && plan_.options.accept.empty())) {
      hits = rest.size();
    } else if (std::holds_alternative<Repeat>(resolutions.front())) {
      const auto is_same_kind = [kind = rest.front()->kind](const Difference* other) {
        return other->kind == kind;
      };
      hits = rest.size() - std::ranges::stable_partition(rest, is_same_kind).size();
    }
    record(task, number, std::move(resolutions), hits);
    rest.erase(rest.begin(), rest.begin() + static_cast<ptrdiff_t>(hits));
  }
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
    if (fresh)
      known->second =
          checker(task.careful).triage.examine(lost, {.old_fails = plan_.options.fails_on_old()});
    record(task, number, known->second, 1);
  }
}

// The ledger lists a hand-written query with the lines on which it differs. A corpus changes, so an
// unlisted line may still be proved, but only by an entry that lists this same query.
void Worker::examine_written(const Task& task, uint64_t number, const Case& question,
                             const Alike& alike) {
  const DialectPair& dialects = plan_.suite.dialects();
  const std::string query = dialects.store_query(question.query).query_key();
  Triage& triage = checker(task.careful).triage;
  Inquiry inquiry = inquiry_for(task, number);
  inquiry.provable = [&](const KnownBug& bug) { return bug.lists_query(query); };
  // Shrinks and records one difference. Returns whether a ledger entry accounted for it.
  const auto shrink = [&](const RawDifference& raw, std::vector<Evidence> listing) {
    std::vector<Resolution> resolutions = triage.examine(raw, inquiry);
    Form* form = std::get_if<Form>(&resolutions.front());
    const bool known = std::holds_alternative<Known>(resolutions.front());
    if (listing.empty() && triage.isolated())
      listing = {evidence_of(dialects, triage.isolated()->single, triage.isolated()->difference)};
    if (form != nullptr) form->fixed = std::move(listing);
    record(task, number, std::move(resolutions), known ? 1 : alike.size());
    return known;
  };

  QueryLines lines = lines_that_differ(checker(task.careful).pair, question, alike);
  const auto is_old = [](const DifferingCase& line) { return line.difference.in_base; };
  // Lines that the base build gets right come first, and are never listed beside those it does not.
  std::ranges::stable_sort(lines.alone, {}, is_old);
  std::vector<RawDifference> unlisted;
  std::vector<Evidence> listing;
  for (const auto& [single, difference] : lines.alone) {
    Evidence evidence = evidence_of(dialects, single, difference);
    if (count_if_listed(task, evidence) ||
        (!unlisted.empty() && unlisted.front().difference.in_base != difference.in_base))
      continue;
    unlisted.push_back({single, difference});
    listing.push_back(std::move(evidence));
  }
  for (size_t i = 0; i < std::min(unlisted.size(), kMostLinesShrunk); ++i) {
    if (!shrink(unlisted[i], listing)) break;
  }
  if (lines.unexplained != nullptr) shrink({question, *lines.unexplained}, {});
  // The file has regressed, though none of the lines that were sampled from it has.
  if (!alike.front()->in_base && !lines.alone.empty() && std::ranges::all_of(lines.alone, is_old))
    shrink({question, *alike.front()}, {});
}

// Counts a hit and returns true if the ledger lists this case, since the entry's replay judges it.
// If the answer is not the recorded one, the difference must first repeat.
bool Worker::count_if_listed(const Task& task, const Evidence& evidence) {
  const auto found = plan_.listed.find(evidence.stored.key());
  if (found == plan_.listed.end()) return false;
  if (found->second.engine_answer != evidence.engine_answer) {
    if (evidence.in_base) return true;
    Pair& pair = checker(task.careful).pair;
    if (find_family(pair.run(pair.dialects().restore(evidence.stored), Patience::kLong).differences,
                    evidence.kind) == nullptr)
      return false;
  }
  ++result_.known[found->second.entry];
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
  Triage& triage = checker(task.careful).triage;
  Inquiry inquiry = inquiry_for(task, number);
  inquiry.provable = [](const KnownBug& /*bug*/) { return false; };
  std::vector<Resolution> resolutions = triage.examine({question, *first}, inquiry);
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
    if (const auto* known = std::get_if<Known>(&resolution)) {
      result_.known[known->entry] += hits;
    } else if (const auto* dropped = std::get_if<Dropped>(&resolution)) {
      if (!dropped->reason.empty()) result_.tally.skips[dropped->reason] += hits;
    } else if (const auto* repeat = std::get_if<Repeat>(&resolution)) {
      RepeatCount& count = result_.repeats[repeat->form];
      count.hits += hits;
      if (count.cases.empty() || count.cases.back() != number) count.cases.push_back(number);
    } else {
      Form& form = std::get<Form>(resolution);
      form.source = plan_.phases[task.phase].name;
      form.number = number;
      form.hits = hits;
      if (plan_.phases[task.phase].role == Phase::Role::kGenerated) form.cases = {number};
      result_.forms.push_back(std::move(form));
    }
    hits = 1;  // later resolutions are other differences, met once while shrinking
  }
}

}  // namespace harness
