// The loop inside a worker process: make a batch of cases, run both sides, and triage what differs.
// While the sides agree, it sends no message and makes no system call of its own.
#pragma once

#include <memory>
#include <vector>

#include "causes/grouping.hpp"
#include "causes/history_triage.hpp"
#include "causes/triage.hpp"
#include "harness/run/pool.hpp"
#include "harness/run/task.hpp"
#include "oracles/pair.hpp"

namespace harness {

class Worker {
 public:
  Worker(const Plan& plan, WorkerState& state) : plan_(plan), state_(state) {}

  TaskResult perform(const Task& task);

 private:
  // A pair, and the triage that uses it.
  struct Checker {
    Checker(const Plan& plan, const Workspace& workspace, std::function<bool()> out_of_time);
    Pair pair;
    Triage triage;
    HistoryTriage histories;
  };

  Checker& checker(bool careful);
  // The distance from one of the task's cases to the next.
  [[nodiscard]] uint64_t stride(const Task& task) const {
    return task.of_other_shards ? 1 : plan_.options.shard.count;
  }
  void replay_ledger(const Task& task, uint64_t begin, uint64_t end);
  void report_death(const Task& task);
  void explore(const Task& task, uint64_t begin, uint64_t end);
  void follow(const Task& task, uint64_t begin, uint64_t end);
  [[nodiscard]] bool wanted(const Case& question);
  [[nodiscard]] bool is_sampled(const Task& task, uint64_t number) const;
  // Whether the text and the query have all that a known difference of this kind needs.
  [[nodiscard]] bool expects(Kind kind, const Query& query, const Text& text) const;
  [[nodiscard]] bool is_filtered_out(const Task& task, uint64_t number, const Case& question) const;
  void note_slow_cases(const Task& task, std::span<const Comparison> comparisons, Seconds taken);
  void list_query(const Phase& phase, uint64_t number, const Case& question,
                  Comparison& comparison);
  void examine(const Task& task, uint64_t number, const Case& question,
               const Comparison& comparison);
  void examine_history(const Task& task, uint64_t number, const Case& history,
                       const Difference& seen);
  void examine_unlisted(const Task& task, uint64_t number, const Case& question,
                        const Alike& alike);
  void examine_written(const Task& task, uint64_t number, const Case& question, const Alike& alike);
  void examine_lost_files(const Task& task, uint64_t number, const Case& question,
                          const Alike& alike);
  void examine_fixed(const Task& task, uint64_t number, const Case& question, const Alike& alike);
  bool count_if_listed(const Task& task, const Evidence& evidence);
  [[nodiscard]] Inquiry inquiry_for(const Task& task, uint64_t number) const;
  void record(const Task& task, uint64_t number, std::vector<Resolution> resolutions,
              uint64_t hits);

  const Plan& plan_;
  std::vector<Form> common_;
  std::vector<Cover> avoided_;  // the plan's, and the hangs that this run has found
  WorkerState& state_;
  std::unique_ptr<Checker> fast_;
  std::unique_ptr<Checker> careful_;
  TaskResult result_;
  bool timed_ = false;                                      // as the task's phase is
  std::map<uint64_t, std::vector<Resolution>> lost_files_;  // by a digest of name and content
  std::vector<Case> cases_;
  std::vector<uint64_t> numbers_;
  Seconds pace_{};  // the time per case in the last batch that had no slow case
};

}  // namespace harness
