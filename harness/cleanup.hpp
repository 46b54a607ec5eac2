// Ends the processes that a run started and removes its temporary files, even after kill -9.
//
// A child dies with its parent, but what that child started does not, such as a server behind a
// shell script. So everything that the run starts inherits a mark, and a watcher process outlives
// the run for long enough to end whatever has that mark.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "support/process.hpp"

namespace harness {

// Make one at the start of the program. It points TMPDIR at a folder of the run's own.
class Cleanup {
 public:
  Cleanup();
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup();

 private:
  [[noreturn]] void watch(pid_t parent);
  void clean();

  // The name of an environment variable and of an open file. A process may lose one of the two, as
  // under `env -i` or Python's subprocess, and is still found by the other.
  std::string mark_;
  Descriptor marked_file_;
  uint64_t started_ = 0;  // in clock ticks since boot
  std::optional<Scratch> folder_;
  pid_t watcher_ = -1;
};

}  // namespace harness
