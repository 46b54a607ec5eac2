// Runs one suite's plan on a pool of workers, and gathers what they find. It never runs an engine.
// Unless the run is against the clock, each case is judged from the ledger and the opening cases
// alone, so the findings are the same for any number of jobs or shards.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/run/pool.hpp"
#include "harness/run/ranges.hpp"
#include "harness/run/task.hpp"

namespace harness {

struct RunResults {
  Tally tally;
  std::map<std::string, Form> forms;  // by key
  std::vector<EntryResult> entries;
  std::map<std::string, Ranges> done;  // the cases that have been counted, by phase
  Odds odds{};
  bool counts_repeats = false;  // see causes/repeats.hpp
};

class Supervisor {
 public:
  // `start` holds the entries, and whatever a checkpoint had gathered.
  // `observe` is called many times a second with all that has been gathered.
  Supervisor(const Plan& plan, RunResults start, std::function<void(const RunResults&)> observe);

  RunResults run();

 private:
  void run_phase(size_t phase);
  [[nodiscard]] bool may_count_repeats(const Phase& phase) const;
  uint64_t run_opening(size_t phase);
  void review_common_forms(uint64_t cases);
  void run_cases(size_t phase, uint64_t begin, uint64_t end);
  void assign(size_t worker, Task task);
  [[nodiscard]] bool has_time_for_hangs() const;
  void redo(const Pool::Event& event);
  void collect(size_t worker, TaskResult result);

  struct Assignment {
    Task task;
    Clock::time_point started;
    size_t told = 0;  // how many of the common forms the worker has
  };

  const Plan& plan_;
  std::function<void(const RunResults&)> observe_;
  RunResults gathered_;
  std::vector<Cover> hangs_;
  bool failed_by_hang_ = false;
  Clock::time_point started_ = Clock::now();
  Seconds on_hangs_{};
  std::optional<SlowCaseFilter> slow_case_filter_;

  // While set, the cases being run are those of other shards, and their forms go here.
  std::map<std::string, Form>* of_other_shards_ = nullptr;
  std::vector<Form> common_;
  // Against the clock, the number of cases after which to look for more common forms.
  uint64_t next_review_ = UINT64_MAX;

  std::deque<Task> again_;
  std::map<uint64_t, std::shared_ptr<StuckWorker>> stuck_;  // by their first running case
  uint64_t task_size_ = 1;
  std::vector<Assignment> assignments_;
  Pool pool_;
};

}  // namespace harness
