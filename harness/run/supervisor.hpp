// Runs one suite's plan on a pool of workers, and gathers what they find. It never runs an engine.
//
// Workers recognise repeats by the causes that they have been told of. With a fixed number of
// cases, new causes are passed on only at fixed case numbers, when no task is running, so the
// findings and their counts are the same for any number of jobs or shards. Against the clock they
// are passed on at once.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "causes/seen_causes.hpp"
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
  Supervisor(Plan& plan, RunResults start, std::function<void(const RunResults&)> observe);

  RunResults run();

 private:
  void take_entry(size_t number);
  void take_causes(size_t number);
  void run_generated(size_t phase);
  void run_range(size_t phase, uint64_t begin, uint64_t end);
  void assign(size_t worker, Task task);
  [[nodiscard]] bool has_time_for_hangs() const;
  void redo(const Pool::Event& event);
  void collect(size_t worker, TaskResult result);
  void credit(size_t cause, uint64_t hits, bool counts);
  void share_causes();

  struct Assignment {
    Task task;
    Clock::time_point started;
    size_t told = 0;  // how many causes the worker knows
  };
  // What a seen cause's hits are credited to: a ledger entry by index, or a form by key.
  struct Owner {
    std::variant<size_t, std::string> place;
    uint64_t hits = 0;
  };

  Plan& plan_;
  std::function<void(const RunResults&)> observe_;
  RunResults gathered_;
  SeenCauses seen_;
  std::vector<Owner> owners_;
  std::vector<size_t> common_;
  std::map<std::string, uint64_t> unshared_;  // hits of forms not yet sent to workers, by key
  Clock::time_point started_ = Clock::now();
  Seconds on_hangs_{};
  std::optional<SlowCaseFilter> slow_case_filter_;

  std::vector<std::pair<size_t, size_t>> ledger_places_;  // the entry and case of each ledger case
  std::deque<Task> again_;
  std::map<uint64_t, std::shared_ptr<StuckWorker>> stuck_;  // by their first running case
  uint64_t task_size_ = 1;
  std::vector<Assignment> assignments_;
  Pool pool_;
};

}  // namespace harness
