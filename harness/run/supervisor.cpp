#include "harness/run/supervisor.hpp"

#include <sched.h>

#include <utility>

#include "harness/run/worker.hpp"

namespace harness {
namespace {

// The target duration of a task: messages then cost little, and little is lost if a worker dies.
constexpr Seconds kTaskTime{0.06};

// After this many hits a cause is common, and workers may recognise it without shrinking.
constexpr uint64_t kCommonHits = 8;

size_t jobs_for(const Options& options) {
  cpu_set_t allowed{};
  ::sched_getaffinity(0, sizeof allowed, &allowed);
  return options.jobs > 0 ? options.jobs : static_cast<size_t>(std::max(1, CPU_COUNT(&allowed)));
}

// The smallest task. An engine with an index gets enough cases to be worth building one.
uint64_t least_task(const Suite& suite) {
  const Description& description = suite.sides.engine.description;
  return description.service || !description.command_line.index.empty() ? kIndexedBatch : 1;
}

bool is_hang(const Form& form) {
  return !form.evidence.is_unshrinkable() && form.cause.cover.family == Kind::kHang;
}

}  // namespace

Supervisor::Supervisor(Plan& plan, RunResults start, std::function<void(const RunResults&)> observe)
    : plan_(plan),
      observe_(std::move(observe)),
      gathered_(std::move(start)),
      assignments_(jobs_for(plan.options)),
      pool_(assignments_.size(), [this](WorkerState& state) -> Pool::Perform {
        return [worker = std::make_shared<Worker>(plan_, seen_, state)](const std::string& task) {
          return write_result(worker->perform(read_task(task)));
        };
      }) {
  for (size_t number = 0; number < gathered_.entries.size(); ++number) take_entry(number);
  seen_.end_ledger();
  if (!plan_.ledger_cases.empty())
    plan_.phases.insert(plan_.phases.begin(),
                        {Phase::Role::kLedger, "regressions", 0, plan_.ledger_cases.size()});
}

void Supervisor::take_causes(size_t number) {
  EntryResult& result = gathered_.entries[number];
  Entry& entry = result.entry;
  const DialectPair& dialects = plan_.suite.dialects();
  const Evidence& first = entry.cases.front().evidence;
  try {
    // An entry with no `covers`, such as a hand-written one, gets a cause from its case's features.
    if (entry.causes.empty() && !first.is_unshrinkable())
      entry.causes.push_back(
          plain_cause(first.kind, dialects.features(dialects.restore(first.stored))));
  } catch (const Error& error) {
    throw Error("{}: {}", entry.place(), error.what());
  }
  // What cannot be shrunk is matched with its entry at the end of the run.
  if (entry.known.empty() || first.is_unshrinkable()) return;

  std::vector<Cause> causes = entry.causes;
  // A case that runs out of memory first shows as a hang, so its causes must cover hangs too.
  for (const Cause& cause :
       first.engine_answer.ends_with(kOutOfMemory) ? entry.causes : std::vector<Cause>())
    causes.emplace_back(cause).cover.family = Kind::kHang;
  for (const Cause& cause : causes) {
    (result.covers ? seen_ : plan_.avoided).add(cause);
    if (result.covers) owners_.push_back({number});
  }
  for (const EntryCase& listed : entry.cases) {
    auto& excuses = plan_.listed_queries[listed.evidence.stored.query_key()];
    if (!result.covers || listed.agrees || (!excuses.empty() && excuses.back().entry == number))
      continue;
    for (const Cause& cause : causes) excuses.push_back({number, cause.cover});
  }
}

void Supervisor::take_entry(size_t number) {
  take_causes(number);
  EntryResult& result = gathered_.entries[number];
  const Entry& entry = result.entry;
  const Suite& suite = plan_.suite;
  const Options& options = plan_.options;
  const bool selected = std::ranges::any_of(entry.cases, [&](const EntryCase& listed) {
    const StoredCase& stored = listed.evidence.stored;
    return (join(stored.patterns, "\n") + stored.native).find(options.only) != std::string::npos;
  });
  // A fixed source does not report cases that the ledger lists, so those must be replayed too.
  const bool replayed = (suite.uses("regressions") || !suite.fixed.empty()) && selected &&
                        !options.one_case && options.shard.number == 1;
  for (size_t i = 0; i < entry.cases.size(); ++i) {
    const Evidence& recorded = entry.cases[i].evidence;
    const bool must_agree = entry.known.empty() || entry.cases[i].agrees;
    if (!recorded.is_unshrinkable() && (!must_agree || !options.one_case))
      plan_.listed.emplace(recorded.stored.key(),
                           ListedCase{number, must_agree ? "" : recorded.engine_answer});
    if (!replayed) continue;
    plan_.ledger_cases.push_back({recorded, must_agree});
    ledger_places_.emplace_back(number, i);
    result.cases.emplace_back();
  }
}

RunResults Supervisor::run() {
  for (size_t phase = 0; phase < plan_.phases.size(); ++phase) {
    task_size_ = 1;
    if (plan_.phases[phase].role == Phase::Role::kGenerated) {
      run_generated(phase);
    } else {
      run_range(phase, plan_.phases[phase].begin, plan_.phases[phase].end);
    }
  }
  // Drop forms with no hits: they came from the shared early cases, which another shard counts.
  std::erase_if(gathered_.forms, [](const auto& item) { return item.second.hits == 0; });
  if (slow_case_filter_) gathered_.odds = slow_case_filter_->odds();
  return std::move(gathered_);
}

void Supervisor::run_generated(size_t phase) {
  slow_case_filter_.emplace(plan_.suite.dialects(), *plan_.suite.generator);
  uint64_t begin = plan_.phases[phase].begin;
  for (uint64_t boundary = 16; begin < plan_.shared_cases; boundary *= 2) {
    run_range(phase, begin, std::min(boundary, plan_.shared_cases));
    begin = std::min(boundary, plan_.shared_cases);
    share_causes();
  }
  run_range(phase, begin, plan_.phases[phase].end);
}

void Supervisor::run_range(size_t phase, uint64_t begin, uint64_t end) {
  const bool generated = plan_.phases[phase].role == Phase::Role::kGenerated;
  const Ranges& done = gathered_.done[plan_.phases[phase].name];
  // Checkpointed cases are skipped, except ledger cases and the shared cases that teach causes.
  const bool again =
      plan_.phases[phase].role == Phase::Role::kLedger || (generated && begin < plan_.shared_cases);
  const auto open = [&] {
    if (!again && done.holds(begin)) begin = done.next_change(begin);
    return begin < end && !interrupted() && (!generated || Clock::now() < plan_.last_start);
  };
  while (open() || pool_.busy() || (!again_.empty() && !interrupted())) {
    for (auto worker = pool_.idle(); worker && !interrupted() && (!again_.empty() || open());
         worker = pool_.idle()) {
      if (!again_.empty()) {
        assign(*worker, again_.front());
        again_.pop_front();
        continue;
      }
      // Towards the end, tasks get smaller, so that the workers finish together.
      const uint64_t size = std::clamp<uint64_t>(
          (end - begin) / assignments_.size(), 1,
          std::min(std::max(task_size_, least_task(plan_.suite)), done.next_change(begin) - begin));
      assign(*worker, {phase, begin, begin + size});
      begin += size;
    }
    if (auto event = pool_.wait()) {
      event->result ? collect(event->worker, read_result(*event->result)) : redo(*event);
      if (generated && plan_.against_the_clock()) share_causes();
    }
    observe_(gathered_);
  }
}

void Supervisor::assign(size_t worker, Task task) {
  Assignment& assignment = assignments_[worker];
  if (!pool_.alive(worker)) assignment.told = seen_.size();
  assignment.task = task;
  assignment.started = Clock::now();
  for (; assignment.told < seen_.size(); ++assignment.told)
    task.new_causes.push_back(seen_[assignment.told]);
  task.common = common_;
  if (slow_case_filter_) task.odds = slow_case_filter_->odds();
  task.examines_hangs = has_time_for_hangs();
  pool_.state(worker).begin = task.begin;
  pool_.state(worker).end = task.end;
  pool_.assign(worker, write_task(task));
}

// A hang takes seconds to shrink, and an engine can have dozens. So under --time, once one hang has
// failed the run, hangs get only an eighth of the time.
bool Supervisor::has_time_for_hangs() const {
  return !plan_.against_the_clock() ||
         8 * on_hangs_ < (Clock::now() - started_) * assignments_.size() ||
         std::ranges::none_of(gathered_.forms,
                              [](const auto& item) { return is_hang(item.second); });
}

void Supervisor::redo(const Pool::Event& event) {
  if (interrupted()) return;
  const Task& task = assignments_[event.worker].task;
  const uint64_t begin = event.state->begin;
  const uint64_t end = event.state->end;
  if (task.careful)
    throw Error("a worker died ({}) outside any engine, on cases {} to {} of {}", event.death,
                begin, end - 1, plan_.phases[task.phase].name);
  // The dead worker's results went with it, so the cases before the fatal ones are run again too.
  again_.push_back({task.phase, begin, end, true, true, event.death, event.state->exploring});
  if (event.stuck && event.state->exploring > 0) stuck_[begin] = event.stuck;
  if (task.begin < begin) again_.push_back({task.phase, task.begin, begin, true});
  if (end < task.end) again_.push_back({task.phase, end, task.end});
  task_size_ = std::max<uint64_t>(task_size_ / 4, 1);
}

void Supervisor::collect(size_t worker, TaskResult result) {
  const Task& task = assignments_[worker].task;
  const Seconds taken = Clock::now() - assignments_[worker].started;
  if (taken < kTaskTime / 2 && task.end - task.begin >= task_size_) task_size_ *= 4;
  if (taken > kTaskTime * 3 && !task.careful) task_size_ = std::max<uint64_t>(task_size_ / 2, 1);

  const bool generated = plan_.phases[task.phase].role == Phase::Role::kGenerated;
  Ranges& done = gathered_.done[plan_.phases[task.phase].name];
  const bool counts = !done.holds(task.begin) && (!generated || task.begin >= plan_.shared_cases ||
                                                  plan_.options.shard.number == 1);
  done.add(task.begin, task.end);
  if (counts) gathered_.tally.add(result.tally);
  on_hangs_ += result.on_hangs;
  if (slow_case_filter_) slow_case_filter_->add(std::move(result.slow_cases), result.exploring);

  for (const auto& [cause, hits] : result.repeats) credit(cause, hits, counts);
  for (const auto& [entry, hits] : result.listed) gathered_.entries[entry].hits += hits;
  for (size_t i = 0; i < result.replayed.size(); ++i) {
    const auto [entry, number] = ledger_places_[task.begin + i];
    gathered_.entries[entry].cases[number] = std::move(result.replayed[i]);
  }
  const auto stuck = task.careful ? stuck_.extract(task.begin) : decltype(stuck_)::node_type();
  const Seconds timeout(plan_.suite.sides.engine.description.timeout);
  if (!result.unexplained.empty() && (stuck.empty() || stuck.mapped()->stays_stuck(timeout)))
    std::ranges::move(result.unexplained, std::back_inserter(result.forms));
  for (Form& form : result.forms) {
    const std::string key = form.key();
    // A shard runs only some of the fixed cases, so their causes are not shared.
    if (generated && form.shrunk && !form.evidence.is_unshrinkable()) unshared_[key] += form.hits;
    // Share a hang's cause at once, since each repeat would cost a deadline. The counts may then
    // vary with the timing of the workers.
    if (is_hang(form) && form.shrunk && !seen_.covering(Kind::kHang, form.features)) {
      seen_.add(form.cause);
      owners_.push_back({key});
    }
    if (!counts) form.hits = 0;
    add_form(gathered_.forms, std::move(form));
  }
}

void Supervisor::credit(size_t cause, uint64_t hits, bool counts) {
  Owner& owner = owners_[cause];
  owner.hits += hits;
  if (!counts) return;
  const size_t* entry = std::get_if<size_t>(&owner.place);
  (entry != nullptr ? gathered_.entries[*entry].hits
                    : gathered_.forms.at(std::get<std::string>(owner.place)).hits) += hits;
}

void Supervisor::share_causes() {
  std::vector<const Form*> fresh;
  fresh.reserve(unshared_.size());
  for (const auto& [key, hits] : unshared_) fresh.push_back(&gathered_.forms.at(key));
  std::ranges::stable_sort(fresh, {}, &Form::size);
  for (const Form* form : fresh) {
    if (seen_.covering(form->evidence.kind, form->features)) continue;
    seen_.add(form->cause);
    owners_.push_back({form->key(), unshared_.at(form->key())});
  }
  unshared_.clear();
  common_.clear();
  for (size_t cause = 0; cause < owners_.size(); ++cause) {
    if (owners_[cause].hits >= kCommonHits) common_.push_back(cause);
  }
}

}  // namespace harness
