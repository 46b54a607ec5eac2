#include "harness/run/worker.hpp"

#include <utility>

namespace harness {
namespace {

// A query over a corpus can differ in thousands of files.
constexpr size_t kMostGroupsPerQuery = 3;
// Of the generated ones, so that a long run takes no more memory than a short one.
constexpr uint64_t kMostListedQueries = 5000;

// By a case's number alone, so that every worker and shard chooses alike. Audits thin out as a run
// goes on, and glances start once the common causes have been well examined.
Effort effort_for(uint64_t number) {
  const uint64_t lot = (number * 0x9e3779b97f4a7c15) >> 32U;
  if (lot % (16 + std::min<uint64_t>(number / 256, 240)) == 0) return Effort::kAudit;
  return number < 2048 || lot % 16 == 1 ? Effort::kUsual : Effort::kGlance;
}

// A hang takes every text of a request with it, though most often a costly one is to blame, which
// does not count. Leaving those out saves a deadline for each step of the search for the text.
Sighting sighting_of(const Case& question, const std::vector<const Difference*>& alike) {
  if (alike.front()->kind != Kind::kHang || question.corpus != nullptr)
    return {question, *alike.front()};
  Sighting small{{question.query}, *alike.front()};
  small.difference.text = 0;
  for (const Difference* difference : alike)
    small.question.own_texts.push_back(question.own_texts[difference->text]);
  return small;
}

// Differences that are likely to share a cause, so that only the first of each group is shrunk.
std::vector<std::vector<const Difference*>> group_alike(const Grammar& grammar,
                                                        const Case& question,
                                                        const Differences& differences,
                                                        bool by_text) {
  std::vector<std::pair<Kind, Strings>> keys;
  std::vector<std::vector<const Difference*>> groups;
  for (const Difference& difference : differences) {
    std::pair<Kind, Strings> key{family(difference.kind), {}};
    if (by_text && key.first == Kind::kMiss &&
        (question.corpus == nullptr || groups.size() < kMostGroupsPerQuery)) {
      const Text& text = question.texts()[difference.text];
      const auto lines = lines_of(text.content);
      const bool one_line = difference.line >= 1 && difference.line <= lines.size();
      key.second =
          grammar
              .features({}, {one_line ? std::string(lines[difference.line - 1]) : text.content,
                             text.name})
              .telling;
      // In real text, only what lies past ASCII or at a line's end sets one line apart from the
      // rest.
      if (question.corpus != nullptr)
        std::erase_if(key.second, [](const std::string& feature) {
          return !feature.starts_with("non-") && !feature.starts_with("invalid") &&
                 !feature.starts_with("carriage") && !feature.starts_with("BOM");
        });
    }
    auto place = static_cast<size_t>(std::ranges::find(keys, key) - keys.begin());
    if (place == keys.size() && question.corpus != nullptr &&
        groups.size() >= kMostGroupsPerQuery && key.first == keys[0].first)
      place = 0;
    if (place == keys.size()) {
      keys.push_back(std::move(key));
      groups.emplace_back();
    }
    groups[place].push_back(&difference);
  }
  return groups;
}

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
           bench(true).triage.examine({cases_.front(), died}, Effort::kUsual).front(), 1);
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
    if (!wanted(question)) continue;
    cases_.push_back(std::move(question));
    numbers_.push_back(number);
  }
  if (cases_.empty()) return;
  const auto verdicts = bench(task.careful).pair.run(cases_);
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

void Worker::examine(const Task& task, uint64_t number, const Case& question,
                     const Differences& differences) {
  const Phase& phase = plan_.phases[task.phase];
  const bool exact = phase.fixed != nullptr && phase.fixed->exact;
  for (const auto& alike : group_alike(plan_.suite.grammar(), question, differences,
                                       exact || question.corpus != nullptr)) {
    if (exact) {
      examine_fixed(task, number, question, alike);
      continue;
    }
    const Effort effort =
        plan_.options.one_case || phase.fixed != nullptr ? Effort::kAudit : effort_for(number);
    uint64_t hits = alike.size();
    const bool hang = alike.front()->kind == Kind::kHang;
    if (hang && !task.examines_hangs) {
      result_.tally.skips["a further hang, left unexamined to keep time for the rest"] += hits;
      continue;
    }
    const auto started = Clock::now();
    for (Resolution& resolution :
         bench(task.careful).triage.examine(sighting_of(question, alike), effort, task.common)) {
      record(task, number, std::move(resolution), std::exchange(hits, 1));
    }
    if (hang) result_.on_hangs += Clock::now() - started;
  }
}

// The ledger lists these case by case, so that one of 600 changing is still seen.
void Worker::examine_fixed(const Task& task, uint64_t number, const Case& question,
                           const std::vector<const Difference*>& alike) {
  const Grammar& grammar = plan_.suite.grammar();
  const bool per_text = family(alike.front()->kind) == Kind::kMiss;
  std::vector<Evidence> unlisted;
  const Difference* first = nullptr;
  for (const Difference* difference : alike) {
    Evidence evidence = evidence_of(grammar, question.only(difference->text), *difference);
    if (const auto entry = plan_.listed.find(evidence.stored.key()); entry != plan_.listed.end()) {
      ++result_.listed[entry->second];
      // A refusal or a crash is of the whole case, so one subject stands for all.
      if (!per_text) return;
      continue;
    }
    if (first == nullptr) first = difference;
    unlisted.push_back(std::move(evidence));
  }
  if (first == nullptr) return;
  Triage& triage = bench(task.careful).fixed_triage;
  std::vector<Resolution> resolutions = triage.examine({question, *first}, Effort::kUsual);
  const uint64_t hits = unlisted.size();
  if (Form* form = std::get_if<Form>(&resolutions.front()); form != nullptr && triage.isolated()) {
    if (!per_text)
      unlisted = {evidence_of(grammar, triage.isolated()->single, triage.isolated()->difference)};
    form->fixed = std::move(unlisted);
  }
  record(task, number, std::move(resolutions.front()), hits);
  for (Resolution& met : std::span(resolutions).subspan(1)) record(task, number, std::move(met), 1);
}

void Worker::record(const Task& task, uint64_t number, Resolution resolution, uint64_t hits) {
  if (const auto* repeat = std::get_if<Repeat>(&resolution)) {
    result_.repeats[repeat->cause] += hits;
  } else if (const auto* dropped = std::get_if<Dropped>(&resolution)) {
    result_.tally.skips[dropped->reason] += hits;
  } else {
    Form& form = std::get<Form>(resolution);
    form.source = plan_.phases[task.phase].name;
    form.number = number;
    form.hits = hits;
    result_.forms.push_back(std::move(form));
  }
}

}  // namespace harness
