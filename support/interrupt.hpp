// Ctrl-C. A signal handler can only set a flag, so this is the program's one piece of global state.
// Every wait checks it and unwinds, which ends children and removes scratch files on the way.
#pragma once

#include <chrono>
#include <exception>

namespace harness {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Clock::time_point after(Seconds delay) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(delay);
}

struct Interrupted : std::exception {};

// Also ignores SIGPIPE, so that writing to a dead child is an error and does not kill us.
void catch_interrupts();
bool interrupted();
void throw_if_interrupted();

}  // namespace harness
