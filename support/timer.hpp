// Times an engine by its own clock, so that a loaded machine makes no hang. While the engine can
// run, only the processor time that it is given counts. While it sleeps, all time does.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>

#include "support/interrupt.hpp"

namespace harness {

// Which of its deadlines a request missed.
enum class Pace : uint8_t { kPrompt, kLate, kSlow, kTimedOut };

// How long to wait for one request, and what to call the time that it took.
struct TimeLimit {
  TimeLimit(Seconds limit)  // NOLINT(google-explicit-constructor)
      : stop(limit), late(limit), slow(limit), timeout(limit) {}

  Seconds stop;
  Seconds late;  // these three are where each Pace begins
  Seconds slow;
  Seconds timeout;
  // If this says that the request may rightly take long, a busy engine is stopped once it is late.
  std::function<bool()> is_costly{};
};

class Timer {
 public:
  explicit Timer(TimeLimit limit) : limit_(std::move(limit)) {}

  // Call at least once in each kTick. `process` is the engine, with all its descendants; zero for
  // one that cannot be watched. It costs nothing until the first tick has passed.
  bool expired(pid_t process);
  // Whether twice the limit has passed, which is too long even if output keeps coming.
  [[nodiscard]] bool overdue() const { return elapsed_ >= 2 * limit_.stop; }
  // Whether the engine may be stopped before its timeout.
  bool may_cut_short();
  [[nodiscard]] Pace pace() const;

  static constexpr std::chrono::milliseconds kTick{20};

 private:
  void sample(pid_t process);

  TimeLimit limit_;
  Clock::time_point sampled_ = Clock::now();
  std::optional<Seconds> processor_time_;  // of the engine's whole life, at the last sample
  Seconds elapsed_{};
  Seconds busy_{};  // the part of that which was processor time
  std::optional<bool> costly_;
};

}  // namespace harness
