#include "harness/run/worker.hpp"

#include <utility>

#include "causes/repeats.hpp"
#include "harness/run/plan_entries.hpp"
#include "model/history.hpp"

namespace harness {
namespace {

// The most generated queries that a report lists, so that a long run takes no more memory.
constexpr uint64_t kMostListedQueries = 5000;

}  // namespace

Worker::Checker::Checker(const Plan& plan, const Workspace& workspace,
                         std::function<bool()> out_of_time)
    : pair(plan.suite.sides, workspace),
      triage(pair.dialects(), pair.runner(), pair.batch_size(), plan.known, out_of_time),
      histories(pair.dialects(), pair.runner(), std::move(out_of_time)) {}

Worker::Checker& Worker::checker(bool careful) {
  std::unique_ptr<Checker>& chosen = careful ? careful_ : fast_;
  if (!chosen)
    chosen = std::make_unique<Checker>(
        plan_, Workspace{plan_.workspace.scratch, careful ? nullptr : &state_.heartbeat},
        [this] { return interrupted() || (timed_ && Clock::now() > plan_.last_step); });
  return *chosen;
}

TaskResult Worker::perform(const Task& task) {
  avoided_ = plan_.avoided;
  avoided_.insert(avoided_.end(), task.hangs.begin(), task.hangs.end());
  common_.append_range(task.common);
  const Phase& phase = plan_.phases[task.phase];
  timed_ = phase.timed;
  const Pair& pair = checker(task.careful).pair;
  const auto failures = [&] { return task.death.empty() ? pair.hangs() : pair.crashes(); };
  const uint64_t failures_before = failures();
  try {
    const size_t batch = pair.batch_size();
    for (uint64_t begin = task.begin, end = 0; begin < task.end && !interrupted(); begin = end) {
      if (phase.timed && !task.again && Clock::now() > plan_.last_start) break;
      end = begin + std::min<uint64_t>(task.end - begin, batch * stride(task));
      state_.begin.store(begin, std::memory_order_relaxed);
      state_.end.store(end, std::memory_order_relaxed);
      phase.role == Phase::Role::kLedger ? replay_ledger(task, begin, end)
                                         : explore(task, begin, end);
    }
    if (task.careful && failures() == failures_before && !interrupted()) report_death(task);
  } catch (const Interrupted&) {
    cases_.clear();  // what was found so far is still sent
  }
  // A form is slow to send, so its hits are joined first.
  std::map<std::string, Form> distinct;
  for (Form& form : std::exchange(result_.forms, {})) add_form(distinct, std::move(form));
  for (auto& [key, form] : distinct) result_.forms.push_back(std::move(form));
  result_.tally.sources[phase.name] = {result_.tally.cases.generated, result_.tally.checks};
  return std::exchange(result_, {});
}

// Makes a finding of a worker's death, when its cases neither crash nor hang a second time.
void Worker::report_death(const Task& task) {
  const bool stuck = task.death.empty();
  // Do not report a hang if the worker stuck while shrinking, since a candidate may rightly be
  // slow, or if the rerun skipped a case, since that one may be to blame.
  if (cases_.empty() ||
      (stuck && (plan_.suite.guide ? task.exploring == 0 : task.exploring != cases_.size())))
    return;
  Difference died{0, stuck ? Kind::kHang : Kind::kCrash};
  died.engine.fail(
      stuck ? Reason::kHang : Reason::kCrash, task.death,
      fmt::format("on one of the {} from this one on{}", counted(cases_.size(), "case"),
                  stuck ? "" : ", or on a smaller form of one"));
  Form& form = result_.unexplained.emplace_back(
      as_flaky(unshrunk_form(plan_.suite.dialects(), {cases_.front().only(0), died})));
  form.source = plan_.phases[task.phase].name;
  form.number = numbers_.front();
  form.hits = 1;
}

void Worker::replay_ledger(const Task& task, uint64_t begin, uint64_t end) {
  const auto stored = std::span(plan_.ledger_cases).subspan(begin, end - begin);
  cases_.clear();
  numbers_ = {begin};
  for (const LedgerCase& each : stored)
    cases_.push_back(plan_.suite.dialects().restore(each.recorded.stored));
  // Only a plugin in a process of its own can be timed.
  const bool timed = std::ranges::any_of(
      stored, [](const LedgerCase& each) { return family(each.recorded.kind) == Kind::kHang; });
  state_.exploring = cases_.size();
  std::vector<Replayed> results =
      replay(checker(task.careful || timed).pair, stored, plan_.ledger_corpora);
  state_.exploring = 0;
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i].comparison) result_.tally.count(cases_[i].query, *results[i].comparison);
    result_.replayed.push_back(std::move(results[i]));
  }
}

bool Worker::expects(Kind kind, const Query& query, const Text& text) const {
  if (std::ranges::find(avoided_, kind, &Cover::family) == avoided_.end()) return false;
  const Features features = plan_.suite.dialects().features(query, text);
  return std::ranges::any_of(avoided_, [&](const Cover& cover) {
    return cover.family == kind && cover.needs.met_by(features);
  });
}

bool Worker::wanted(const Case& question) {
  const DialectPair& dialects = plan_.suite.dialects();
  if (!plan_.options.only.empty()) {
    Strings patterns;
    dialects.spell_for_engine(question.query, patterns);
    if (!is_selected(plan_.options, patterns, question.query.native)) return false;
  }
  if (avoided_.empty() || plan_.options.one_case || question.corpus != nullptr ||
      is_history(question))
    return true;
  // Each case that hangs costs a deadline, so a common hang would leave time for nothing else.
  Text all{"", question.own_texts.front().name};
  for (const Text& text : question.own_texts) all.content += text.content;
  if (!expects(Kind::kHang, question.query, all)) return true;
  result_.tally.count(question.query,
                      {.checks = 0,
                       .skips = {{"the case has all that a known hang or slow answer needs",
                                  question.own_texts.size()}},
                       .differences = {}});
  return false;
}

void Worker::explore(const Task& task, uint64_t begin, uint64_t end) {
  const Phase& phase = plan_.phases[task.phase];
  const bool generated = phase.role == Phase::Role::kGenerated;
  if (generated && plan_.suite.guide) return follow(task, begin, end);
  const bool search = plan_.suite.dialects().search();
  cases_.clear();
  numbers_.clear();
  const Shard& shard = plan_.options.shard;
  const uint64_t skipped = (shard.number - 1 + stride(task) - begin % stride(task)) % stride(task);
  for (uint64_t number = begin + skipped; number < end; number += stride(task)) {
    if (task.of_other_shards && shard.owns(number)) continue;
    Case question =
        generated ? plan_.suite.generator->at(plan_.seed, number) : phase.fixed->cases[number];
    if (!wanted(question) || is_filtered_out(task, number, question)) continue;
    // The opening and the sample still ask the reference, which holds the specification to it.
    question.spares_reference =
        generated && search && number >= opening_cases(search) && !is_sampled(task, number);
    cases_.push_back(std::move(question));
    numbers_.push_back(number);
  }
  if (cases_.empty()) return;
  const auto started = Clock::now();
  state_.exploring.store(cases_.size(), std::memory_order_relaxed);
  const auto comparisons =
      checker(task.careful)
          .pair.run(cases_, task.waits_for_hangs ? Patience::kExploring : Patience::kShort);
  state_.exploring.store(0, std::memory_order_relaxed);
  if (generated && plan_.against_the_clock())
    note_slow_cases(task, comparisons, Clock::now() - started);
  // Triage reuses the pair, so the comparisons are all read first.
  std::vector<std::pair<size_t, Comparison>> differing;
  for (size_t i = 0; i < cases_.size(); ++i) {
    result_.tally.count(cases_[i].query, comparisons[i]);
    if (generated) plan_.suite.count_size(numbers_[i], result_.tally);
    if (cases_[i].corpus != nullptr) list_query(phase, numbers_[i], cases_[i], comparisons[i]);
    if (!comparisons[i].differences.empty() || comparisons[i].under_rule)
      differing.emplace_back(i, comparisons[i]);
  }
  const auto hangs = [](const auto& item) {
    return find_family(item.second.differences, Kind::kHang) != nullptr;
  };
  if (std::ranges::any_of(differing, hangs)) result_.on_hangs += Clock::now() - started;
  for (const auto& [i, comparison] : differing) examine(task, numbers_[i], cases_[i], comparison);
}

bool Worker::is_filtered_out(const Task& task, uint64_t number, const Case& question) const {
  return !task.odds.empty() && question.corpus == nullptr &&
         digest(std::to_string(number)) / 64 %
                 odds_against(task.odds, slow_case_features(plan_.suite.dialects(), question)) !=
             0;
}

// Divides a batch's time beyond the usual among those of its cases on which a side gave up.
void Worker::note_slow_cases(const Task& task, std::span<const Comparison> comparisons,
                             Seconds taken) {
  // Count the time twice, since the worker that got stuck on these cases spent it too.
  if (task.careful) taken *= 2;
  result_.exploring += taken;
  const auto stalled =
      static_cast<double>(std::ranges::count(comparisons, true, &Comparison::stalled));
  const auto size = static_cast<double>(comparisons.size());
  if (stalled == 0) return void(pace_ = taken / size);
  for (size_t i = 0; i < comparisons.size(); ++i) {
    if (!comparisons[i].stalled || cases_[i].corpus != nullptr) continue;
    result_.slow_cases.push_back({slow_case_features(plan_.suite.dialects(), cases_[i]),
                                  std::max((taken - pace_ * size).count(), 0.0) / stalled});
  }
}

void Worker::list_query(const Phase& phase, uint64_t number, const Case& question,
                        Comparison& comparison) {
  if (phase.fixed == nullptr && number >= kMostListedQueries) return;
  Annotation annotation =
      phase.fixed != nullptr ? phase.fixed->annotations.at(number) : Annotation();
  // A query's own `known` records no answers. So ignore it if the ledger lists the query, or if
  // --accept is about to. If the base build differs too, that shows which answers are known.
  const auto lists = [&](const KnownBug& bug) {
    return bug.lists_query(plan_.suite.dialects().store_query(question.query).query_key());
  };
  const bool regressed =
      comparison.base_differs && !std::ranges::all_of(comparison.differences, &Difference::in_base);
  if (!annotation.known.empty() &&
      (regressed || !plan_.options.accept.empty() || std::ranges::any_of(plan_.known.all(), lists)))
    annotation.known.clear();
  QueryRow& row = result_.tally.queries[{phase.name, number}];
  row = row_for(plan_.suite.dialects(), question, comparison, annotation);
  row.source = phase.name;
  row.number = number;
  if (annotation.known.empty()) return;
  std::erase_if(comparison.differences,
                [](const Difference& difference) { return is_excusable(difference.kind); });
}

}  // namespace harness
