// Worker processes. Each is a fork of the supervisor, so it starts with the suite and the corpus in
// memory, and trades one line of text with the supervisor for each task.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "oracles/adapters/adapter.hpp"

namespace harness {

// Shared with one worker, and on a cache line of its own.
struct alignas(128) WorkerState {
  Heartbeat heartbeat;
  // The range of cases being run, which have to be run again if the worker dies.
  std::atomic<uint64_t> begin{0};
  std::atomic<uint64_t> end{0};
  // How many of those cases the engines are running for the first time. Zero during shrinking.
  std::atomic<uint64_t> exploring{0};
};

// A worker stuck in a plugin, paused before its full timeout. If its cases are quick when they are
// run again, it is resumed to tell a real hang from a busy machine.
class StuckWorker {
 public:
  StuckWorker(pid_t pid, std::shared_ptr<WorkerState> state, uint64_t beats);
  StuckWorker(const StuckWorker&) = delete;
  StuckWorker& operator=(const StuckWorker&) = delete;
  ~StuckWorker();

  // Resumes the worker and waits up to `timeout`. Returns false as soon as the plugin returns.
  [[nodiscard]] bool stays_stuck(Seconds timeout) const;

 private:
  pid_t pid_;
  std::shared_ptr<WorkerState> state_;
  uint64_t beats_;
};

class Pool {
 public:
  using Perform = std::function<std::string(const std::string& task)>;
  // Called once in each new worker.
  using Setup = std::function<Perform(WorkerState&)>;

  Pool(size_t jobs, Setup setup);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  [[nodiscard]] std::optional<size_t> idle() const;
  [[nodiscard]] bool busy() const;
  // False before the worker's first task, and again after it dies.
  [[nodiscard]] bool alive(size_t worker) const { return workers_[worker].pid != 0; }
  [[nodiscard]] WorkerState& state(size_t worker) const { return *workers_[worker].state; }
  void assign(size_t worker, const std::string& task);

  struct Event {
    size_t worker;
    std::optional<std::string> result;           // nothing if the worker died
    std::string death{};                         // how it died; empty if it was stuck
    std::shared_ptr<const WorkerState> state{};  // the worker's, when it died
    std::shared_ptr<StuckWorker> stuck{};
  };
  // Waits a few hundredths of a second at most for an event. Throws Error if a task threw.
  std::optional<Event> wait();

 private:
  struct Worker {
    Worker();

    std::shared_ptr<WorkerState> state;
    pid_t pid = 0;
    Descriptor channel;
    std::string received;
    bool busy = false;
    uint64_t beats = 0;
    Clock::time_point last_beat;
  };
  void spawn(size_t number);
  [[noreturn]] void serve(const Descriptor& channel, WorkerState& own) const;
  bool is_stuck(size_t number);
  // Without a `death`, its wait status says how it died.
  Event end_worker(size_t number, const std::optional<std::string>& death = {});
  Event stop_worker(size_t number);

  Setup setup_;
  bool any_stuck_ = false;
  std::vector<Worker> workers_;
};

}  // namespace harness
