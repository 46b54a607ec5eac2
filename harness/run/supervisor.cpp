#include "harness/run/supervisor.hpp"

#include <sched.h>

#include <utility>

#include "causes/repeats.hpp"
#include "harness/run/worker.hpp"

namespace harness {
namespace {

// The target duration of a task: messages then cost little, and little is lost if a worker dies.
constexpr Seconds kTaskTime{0.06};

size_t jobs_for(const Options& options) {
  cpu_set_t allowed{};
  ::sched_getaffinity(0, sizeof allowed, &allowed);
  return options.jobs > 0 ? options.jobs : static_cast<size_t>(std::max(1, CPU_COUNT(&allowed)));
}

// The smallest task. An engine with an index gets enough cases to be worth building one.
uint64_t least_task(const Suite& suite) {
  const Description& description = suite.sides.engine.description;
  return description.service || !description.command_line.index.empty()
             ? indexed_batch(suite.sides.engine)
             : 1;
}

bool is_hang(const Form& form) {
  return !form.evidence.is_unshrinkable() && form.cover.family == Kind::kHang;
}

}  // namespace

Supervisor::Supervisor(const Plan& plan, RunResults start,
                       std::function<void(const RunResults&)> observe)
    : plan_(plan),
      observe_(std::move(observe)),
      gathered_(std::move(start)),
      assignments_(jobs_for(plan.options)),
      pool_(assignments_.size(), [this](WorkerState& state) -> Pool::Perform {
        return [worker = std::make_shared<Worker>(plan_, state)](const std::string& task) {
          return write_result(worker->perform(read_task(task)));
        };
      }) {}

RunResults Supervisor::run() {
  for (size_t phase = 0; phase < plan_.phases.size(); ++phase) run_phase(phase);
  if (slow_case_filter_) gathered_.odds = slow_case_filter_->odds();
  return std::move(gathered_);
}

void Supervisor::run_phase(size_t phase) {
  const bool generated = plan_.phases[phase].role == Phase::Role::kGenerated;
  if (generated) slow_case_filter_.emplace(plan_.suite.dialects(), *plan_.suite.generator);
  task_size_ = 1;
  const Phase& all = plan_.phases[phase];
  if (!may_count_repeats(all)) return run_cases(phase, all.begin, all.end);
  if (plan_.against_the_clock()) next_review_ = 0;
  run_cases(phase, plan_.against_the_clock() ? 0 : run_opening(phase), all.end);
}

// --accept needs every form. And a form that proves flaky may yet be credited to a flaky entry, so
// with such an entry it is not certain to fail the run.
bool Supervisor::may_count_repeats(const Phase& phase) const {
  const auto is_unshrinkable = [](const KnownBug& bug) {
    return bug.cases.front().is_unshrinkable();
  };
  return phase.role == Phase::Role::kGenerated && phase.begin == 0 &&
         phase.end > opening_cases(plan_.suite.dialects().search()) && !plan_.suite.guide &&
         plan_.options.accept.empty() && std::ranges::none_of(plan_.known.all(), is_unshrinkable);
}

// Runs the opening cases, finds their common forms, and returns the number of the next case.
uint64_t Supervisor::run_opening(size_t phase) {
  std::map<std::string, Form> elsewhere;
  const auto forms_after = [&](uint64_t begin, uint64_t end) {
    run_cases(phase, begin, end);
    if (plan_.options.shard.count > 1) {
      of_other_shards_ = &elsewhere;
      run_cases(phase, begin, end);
      of_other_shards_ = nullptr;
    }
    std::map<std::string, Form> all = elsewhere;
    for (Form& form : forms_before(end, gathered_.forms)) add_form(all, std::move(form));
    return forms_before(end, all);
  };
  if (forms_after(0, kTrialCases).empty()) return kTrialCases;
  const uint64_t end = opening_cases(plan_.suite.dialects().search());
  common_ = common_forms(forms_after(kTrialCases, end), end, plan_.options.fails_on_old());
  return end;
}

// A form that was common once stays so, since the workers know each by its place in the list.
void Supervisor::review_common_forms(uint64_t cases) {
  if (cases < next_review_) return;
  next_review_ = cases + cases / 4 + 1;
  for (Form& form : common_forms(forms_before(UINT64_MAX, gathered_.forms), cases,
                                 plan_.options.fails_on_old())) {
    if (!std::ranges::contains(common_, form.key(), &Form::key)) common_.push_back(std::move(form));
  }
}

void Supervisor::run_cases(size_t phase, uint64_t begin, uint64_t end) {
  const Ranges none;
  const Ranges& done =
      of_other_shards_ != nullptr ? none : gathered_.done[plan_.phases[phase].name];
  // Checkpointed cases are skipped, except the ledger's.
  const bool again = plan_.phases[phase].role == Phase::Role::kLedger;
  const auto open = [&] {
    if (!again && done.holds(begin)) begin = done.next_change(begin);
    return begin < end && !interrupted() &&
           (!plan_.phases[phase].timed || Clock::now() < plan_.last_start);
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
    if (auto event = pool_.wait())
      event->result ? collect(event->worker, read_result(*event->result)) : redo(*event);
    observe_(gathered_);
  }
}

void Supervisor::assign(size_t worker, Task task) {
  const size_t told = pool_.alive(worker) ? assignments_[worker].told : 0;
  assignments_[worker] = {task, Clock::now(), common_.size()};
  task.common.assign_range(std::span(common_).subspan(told));
  task.hangs = hangs_;
  if (slow_case_filter_) task.odds = slow_case_filter_->odds();
  task.of_other_shards = of_other_shards_ != nullptr;
  task.examines_hangs = plan_.examines_hangs && !task.of_other_shards && has_time_for_hangs();
  // The whole timeout serves to catch a hang that never comes again, which a red run can do
  // without.
  task.waits_for_hangs = task.examines_hangs && !failed_by_hang_;
  pool_.state(worker).begin = task.begin;
  pool_.state(worker).end = task.end;
  pool_.assign(worker, write_task(task));
}

// A hang takes seconds to shrink, and an engine can have dozens. So under --time, once one hang has
// failed the run, hangs get only an eighth of the time.
bool Supervisor::has_time_for_hangs() const {
  return !plan_.against_the_clock() || !failed_by_hang_ ||
         8 * on_hangs_ < (Clock::now() - started_) * assignments_.size();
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

  if (of_other_shards_ != nullptr) {
    for (Form& form : result.forms) add_form(*of_other_shards_, std::move(form));
    return void(stuck_.erase(task.begin));
  }

  Ranges& done = gathered_.done[plan_.phases[task.phase].name];
  if (!done.holds(task.begin)) gathered_.tally.add(result.tally);
  done.add(task.begin, task.end);
  on_hangs_ += result.on_hangs;
  if (slow_case_filter_) slow_case_filter_->add(std::move(result.slow_cases), result.exploring);

  for (const auto& [entry, hits] : result.known) gathered_.entries[entry].hits += hits;
  for (auto& [common, count] : result.repeats) {
    gathered_.counts_repeats = true;
    Form& form = result.forms.emplace_back(common_[common]);
    form.hits = count.hits;
    form.cases = std::move(count.cases);
  }
  for (size_t i = 0; i < result.replayed.size(); ++i) {
    const auto [entry, number] = plan_.ledger_places[task.begin + i];
    gathered_.entries[entry].cases[number] = std::move(result.replayed[i]);
  }
  const auto stuck = task.careful ? stuck_.extract(task.begin) : decltype(stuck_)::node_type();
  const Seconds timeout(plan_.suite.sides.engine.description.timeout);
  if (!result.unexplained.empty() && (stuck.empty() || stuck.mapped()->stays_stuck(timeout)))
    std::ranges::move(result.unexplained, std::back_inserter(result.forms));
  for (Form& form : result.forms) {
    // Workers hear of a hang at once, since each repeat would cost a deadline. The counts may then
    // vary with their timing.
    if (is_hang(form) && form.shrunk && !has(hangs_, form.cover)) hangs_.push_back(form.cover);
    failed_by_hang_ |= is_hang(form) && !form.evidence.in_base;
    add_form(gathered_.forms, std::move(form));
  }
  review_common_forms(gathered_.tally.sources[plan_.phases[task.phase].name].cases);
}

}  // namespace harness
