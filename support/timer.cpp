#include "support/timer.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <utility>

#include "support/process.hpp"

namespace harness {
namespace {

struct Activity {
  Seconds processor_time{};
  bool runnable = false;  // some thread has work to do, or waits for the disk
};

void add_activity(pid_t process, Activity& activity) {
  // User and system time, of the process and of the children that it has waited for.
  constexpr size_t kFirstTime = 11;
  const Strings fields = stat_fields(fmt::format("/proc/{}/stat", process));
  for (size_t i = kFirstTime; i < std::min(fields.size(), kFirstTime + 4); ++i) {
    activity.processor_time +=
        Seconds(static_cast<double>(to_number(fields[i]).value_or(0))) / ::sysconf(_SC_CLK_TCK);
  }
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", process), gone), end;
       !gone && thread != end; thread.increment(gone)) {
    const Strings own = activity.runnable ? Strings() : stat_fields(thread->path() / "stat");
    activity.runnable |= !own.empty() && (own[0] == "R" || own[0] == "D");
    std::ifstream children(thread->path() / "children");
    for (pid_t child = 0; children >> child;) add_activity(child, activity);
  }
}

}  // namespace

void Timer::sample(pid_t process) {
  const auto now = Clock::now();
  const Seconds passed = now - std::exchange(sampled_, now);
  Activity activity;
  if (process != 0) add_activity(process, activity);
  const Seconds before = processor_time_.value_or(activity.processor_time);
  processor_time_ = activity.processor_time;
  // Several threads may run at once, and the kernel counts in steps of half a tick.
  const Seconds ran = std::clamp<Seconds>(activity.processor_time - before, {}, passed + kTick / 2);
  // Cap the interval: if we overslept, the whole machine may have been paused.
  const Seconds watched = std::min<Seconds>(passed, 2 * kTick);
  busy_ += ran;
  // Time spent waiting to run counts 1/50, so the timer expires even if the disk never answers.
  elapsed_ += std::max(ran, activity.runnable ? watched / 50 : watched);
}

bool Timer::expired(pid_t process) {
  if (Clock::now() - sampled_ >= kTick) sample(process);
  // An engine that sleeps is not backtracking, however costly the request.
  return elapsed_ >= limit_.stop ||
         (elapsed_ >= limit_.late && busy_ > elapsed_ / 4 && may_cut_short());
}

bool Timer::may_cut_short() {
  if (!costly_) costly_ = limit_.is_costly && limit_.is_costly();
  return *costly_;
}

Pace Timer::pace() const {
  return elapsed_ >= limit_.timeout ? Pace::kTimedOut
         : elapsed_ >= limit_.slow  ? Pace::kSlow
         : elapsed_ >= limit_.late  ? Pace::kLate
                                    : Pace::kPrompt;
}

}  // namespace harness
