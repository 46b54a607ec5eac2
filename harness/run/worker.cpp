#include "harness/run/worker.hpp"

#include <utility>

namespace harness {
namespace {

// Of the generated ones, so that a long run takes no more memory than a short one.
constexpr uint64_t kMostListedQueries = 5000;

}  // namespace

Worker::Bench::Bench(const Plan& plan, const Venue& venue, const SeenCauses& seen)
    : pair(plan.suite.sides, venue),
      triage(pair, seen, [&plan] { return interrupted() || Clock::now() > plan.last_step; }),
      fixed_triage(pair, none, interrupted) {}

Worker::Bench& Worker::bench(bool careful) {
  std::unique_ptr<Bench>& chosen = careful ? careful_ : fast_;
  if (!chosen)
    chosen = std::make_unique<Bench>(
        plan_, Venue{plan_.venue.scratch, careful ? nullptr : &post_.pulse}, seen_);
  return *chosen;
}

TaskResult Worker::perform(const Task& task) {
  for (const Cause& cause : task.learned) seen_.add(cause);
  const Phase& phase = plan_.phases[task.phase];
  const uint64_t crashes = bench(task.careful).pair.crashes();
  try {
    const size_t batch = bench(task.careful).pair.batch_size();
    for (uint64_t begin = task.begin, end = 0; begin < task.end && !interrupted(); begin = end) {
      if (phase.role == Phase::Role::kGenerated && Clock::now() > plan_.last_start) break;
      end = begin + std::min<uint64_t>(
                        task.end - begin,
                        batch * (begin < plan_.shared_cases ? 1 : plan_.options.shard.count));
      post_.begin.store(begin, std::memory_order_relaxed);
      post_.end.store(end, std::memory_order_relaxed);
      phase.role == Phase::Role::kLedger ? replay(task, begin, end) : explore(task, begin, end);
    }
  } catch (const Interrupted&) {
    cases_.clear();  // what was found so far is still sent
  }
  // A death that running the same cases again does not explain must still be reported.
  if (!task.death.empty() && phase.role != Phase::Role::kLedger &&
      bench(true).pair.crashes() == crashes && !cases_.empty()) {
    const Difference died{
        0,
        Kind::kCrash,
        {Outcome::kCrash,
         {},
         task.death,
         fmt::format("a worker died on one of the {} from this one on, or on a smaller form of one",
                     counted(cases_.size(), "case"))},
        {}};
    record(task, numbers_.front(),
           bench(true).triage.examine({cases_.front(), died}, Effort::kUsual), 1);
  }
  result_.tally.sources[phase.name] = {result_.tally.cases.generated, result_.tally.checks};
  return std::exchange(result_, {});
}

void Worker::replay(const Task& task, uint64_t begin, uint64_t end) {
  const Grammar& grammar = plan_.suite.grammar();
  Pair& pair = bench(task.careful).pair;
  cases_.clear();
  numbers_.clear();
  for (uint64_t number = begin; number < end; ++number) {
    Case restored = grammar.restore(plan_.ledger_cases[number]);
    Replayed& now =
        result_.replayed.emplace_back(Replayed{.evidence = {plan_.ledger_cases[number]}});
    if (const std::string_view flag = grammar.missing_flag(restored.query); !flag.empty()) {
      now.why_no_answer = fmt::format("a side lacks the flag `{}`", flag);
      continue;
    }
    cases_.push_back(std::move(restored));
    numbers_.push_back(number - task.begin);
  }
  if (cases_.empty()) return;
  const auto verdicts = pair.run(cases_, Patience::kLong);
  for (size_t i = 0; i < cases_.size(); ++i) {
    const Verdict& verdict = verdicts[i];
    Replayed& now = result_.replayed[numbers_[i]];
    const bool differs = !verdict.differences.empty();
    now.evidence = evidence_of(
        grammar, cases_[i],
        differs ? verdict.differences[0]
                : Difference{0, Kind::kMiss, pair.engine_reply(i)[0], pair.reference_reply(i)[0]});
    now.state = differs              ? Replayed::State::kDiffers
                : verdict.checks > 0 ? Replayed::State::kAgrees
                                     : Replayed::State::kNoAnswer;
    if (now.state == Replayed::State::kNoAnswer) now.why_no_answer = verdict.skips.front().reason;
    result_.tally.count(cases_[i].query, verdict);
  }
}

bool Worker::wanted(const Case& question) {
  const Grammar& grammar = plan_.suite.grammar();
  if (!plan_.options.only.empty()) {
    Strings patterns;
    grammar.spell_for_engine(question.query, patterns);
    if ((join(patterns, "\n") + question.query.native).find(plan_.options.only) ==
        std::string::npos)
      return false;
  }
  if (!seen_.any_hang() || plan_.options.one_case || question.corpus != nullptr) return true;
  // Each would cost a deadline, and a common hang would leave time for nothing else.
  Text all{"", question.own_texts.front().name};
  for (const Text& text : question.own_texts) all.content += text.content;
  if (seen_.suspects(Kind::kHang, grammar.features(question.query, all)).empty()) return true;
  result_.tally.count(
      question.query,
      {.checks = 0,
       .skips = {{"the case has all that a known hang needs", question.own_texts.size()}},
       .differences = {}});
  return false;
}

void Worker::explore(const Task& task, uint64_t begin, uint64_t end) {
  const Phase& phase = plan_.phases[task.phase];
  const bool generated = phase.role == Phase::Role::kGenerated;
  if (generated && plan_.suite.guide) return follow(task, begin, end);
  cases_.clear();
  numbers_.clear();
  for (uint64_t number = begin; number < end; ++number) {
    if (!plan_.options.shard.owns(number) && !(generated && number < plan_.shared_cases)) continue;
    Case question =
        generated ? plan_.suite.generator->at(plan_.seed, number) : phase.fixed->cases[number];
    if (!wanted(question) || is_thinned_out(task, number, question)) continue;
    cases_.push_back(std::move(question));
    numbers_.push_back(number);
  }
  if (cases_.empty()) return;
  const auto started = Clock::now();
  // A busy machine can make a worker seem stuck, and that should not change what is counted.
  const bool patient = task.careful && !plan_.against_the_clock() && !seen_.any_hang();
  const auto verdicts =
      bench(task.careful).pair.run(cases_, patient ? Patience::kMedium : Patience::kShort);
  if (generated && plan_.against_the_clock()) note_stalls(task, verdicts, Clock::now() - started);
  // Triage reuses the pair, so the verdicts are all read first.
  std::vector<std::pair<size_t, Differences>> differing;
  for (size_t i = 0; i < cases_.size(); ++i) {
    result_.tally.count(cases_[i].query, verdicts[i]);
    if (cases_[i].corpus != nullptr) list_query(phase, numbers_[i], cases_[i], verdicts[i]);
    if (!verdicts[i].differences.empty())
      differing.emplace_back(i, std::move(verdicts[i].differences));
  }
  for (const auto& [i, differences] : differing) examine(task, numbers_[i], cases_[i], differences);
}

bool Worker::is_thinned_out(const Task& task, uint64_t number, const Case& question) const {
  return !task.odds.empty() && question.corpus == nullptr &&
         digest(std::to_string(number)) / 64 %
                 odds_against(task.odds, stall_features(plan_.suite.grammar(), question)) !=
             0;
}

// What a batch took beyond the usual is put down to those of its cases on which a side gave up.
void Worker::note_stalls(const Task& task, std::span<const Verdict> verdicts, Seconds taken) {
  // The worker that stuck on these took as long again.
  if (task.careful) taken *= 2;
  result_.exploring += taken;
  const auto stalled = static_cast<double>(std::ranges::count(verdicts, true, &Verdict::stalled));
  const auto size = static_cast<double>(verdicts.size());
  if (stalled == 0) return void(pace_ = taken / size);
  for (size_t i = 0; i < verdicts.size(); ++i) {
    if (!verdicts[i].stalled || cases_[i].corpus != nullptr) continue;
    result_.stalls.push_back({stall_features(plan_.suite.grammar(), cases_[i]),
                              std::max((taken - pace_ * size).count(), 0.0) / stalled});
  }
}

void Worker::list_query(const Phase& phase, uint64_t number, const Case& question,
                        Verdict& verdict) {
  if (phase.fixed == nullptr && number >= kMostListedQueries) return;
  const Annotation annotation =
      phase.fixed != nullptr ? phase.fixed->annotations.at(number) : Annotation();
  QueryRow& row = result_.tally.queries[{phase.name, number}];
  row = row_for(plan_.suite.grammar(), question, verdict, annotation);
  row.source = phase.name;
  row.number = number;
  drop_known(annotation, verdict.differences);
}

}  // namespace harness
