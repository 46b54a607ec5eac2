// Runs one suite's plan on a pool of workers, and gathers what they find. It never runs an engine.
// Each case is judged by itself, so the findings are the same for any number of jobs or shards.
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
};

class Supervisor {
 public:
  // `start` holds the entries, and whatever a checkpoint had gathered.
  // `observe` is called many times a second with all that has been gathered.
  Supervisor(const Plan& plan, RunResults start, std::function<void(const RunResults&)> observe);

  RunResults run();

 private:
  void run_phase(size_t phase);
  void assign(size_t worker, Task task);
  [[nodiscard]] bool has_time_for_hangs() const;
  void redo(const Pool::Event& event);
  void collect(size_t worker, TaskResult result);

  struct Assignment {
    Task task;
    Clock::time_point started;
  };

  const Plan& plan_;
  std::function<void(const RunResults&)> observe_;
  RunResults gathered_;
  std::vector<Cover> hangs_;
  Clock::time_point started_ = Clock::now();
  Seconds on_hangs_{};
  std::optional<SlowCaseFilter> slow_case_filter_;

  std::deque<Task> again_;
  std::map<uint64_t, std::shared_ptr<StuckWorker>> stuck_;  // by their first running case
  uint64_t task_size_ = 1;
  std::vector<Assignment> assignments_;
  Pool pool_;
};

}  // namespace harness
