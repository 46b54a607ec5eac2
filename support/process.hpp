// The one way to start another program. Nothing goes through a shell. A child leads a process group
// of its own, which is killed when the object goes, and it dies with us even if we are killed.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "support/files.hpp"
#include "support/timer.hpp"

namespace harness {

struct Command {
  Strings arguments;
  std::map<std::string, std::string> environment{};  // added to ours
  Path folder{};
  Path log{};                // if set, its stdout and stderr go to this file, and not to us
  Strings unset{};           // variables of ours that it does not inherit
  Path input = "/dev/null";  // its stdin, unless we write to it
};

// The absolute path of a program, looked up on PATH if the name has no slash.
std::optional<Path> find_program(const std::string& name);

// An engine that holds more than this is killed before it takes the machine down.
constexpr uint64_t kMostResidentBytes = uint64_t{4} << 30U;
bool is_bloated(pid_t process);
// The cause of death that is reported for a process killed at that limit.
constexpr std::string_view kOutOfMemory = "out of memory";

// The fields of a stat file in /proc, from the state on. None if the process has gone.
Strings stat_fields(const Path& file);

// Kills a child of ours, or with a negative number the group that it leads. Gives its wait status.
int kill_and_wait(pid_t target);
// "SIGSEGV" or "exit 3".
std::string describe_status(int wait_status);

class Child {
 public:
  enum class Event : uint8_t { kOutput, kEnded, kTimedOut };

  // With `with_input`, its stdin is what `send` writes.
  explicit Child(const Command& command, bool with_input = false);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { end(); }

  // Queues bytes for its stdin, and never blocks.
  void send(std::string_view bytes);
  // Waits until `output` has grown, the child has ended and all its output is read, or the timer
  // has expired. If the timer may stop it early, the child is sent SIGURG (ignored by default) each
  // time that it spends `nudge` of processor time without output.
  Event wait(Timer& timer, std::optional<Seconds> nudge = {});
  // Waits for a child that writes to a log, and so has no output to wait for.
  bool ends_within(Seconds grace);
  // Kills what is left of it, and gives its wait status.
  int end();

  // Ends it, and says how it ended: as describe_status has it, or "out of memory".
  std::string cause_of_death();
  [[nodiscard]] pid_t pid() const { return pid_; }

  std::string output;  // the caller removes what it has used
  std::string errors;  // only the tail is kept

 private:
  void flush();
  void read_errors();
  bool has_exited() const;
  bool has_worked_for(Seconds work, std::optional<Seconds>& since) const;

  pid_t pid_ = 0;
  std::optional<int> status_;
  bool bloated_ = false;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  std::string unsent_;
  Clock::time_point next_check_;
};

struct Finished {
  std::optional<int> code;  // if it exited by itself
  bool timed_out = false;
  std::string status;  // as describe_status has it, or "out of memory"
  std::string output;  // what `consume` left
  std::string errors;
  Pace pace = Pace::kPrompt;
};

// Runs a program to its end. `consume` is handed the output as it comes.
Finished run(const Command& command, TimeLimit limit,
             const std::function<void(std::string&)>& consume = {});

// Runs a step that has to succeed, and throws Error with its output if it does not.
std::string run_step(const Command& command, std::string_view purpose,
                     Seconds limit = std::chrono::hours(1));

}  // namespace harness
