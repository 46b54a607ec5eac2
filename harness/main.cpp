
#include <csignal>
#include <cstdio>
#include <exception>

#include "harness/cleanup.hpp"
#include "harness/cli/cli.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

int main(int argc, char** argv) {
  harness::catch_interrupts();
  // If our parent ignores SIGCHLD then so do we, and no child's exit status could be read.
  (void)std::signal(SIGCHLD, SIG_DFL);
  try {
    harness::open_standard_streams();
    const harness::Cleanup cleanup;
    return harness::run_command_line(argc, argv);
  } catch (const harness::Interrupted&) {
    (void)std::fputs("harness: interrupted\n", stderr);
  } catch (const std::exception& error) {
    // A message may quote an engine's output or a user's file.
    std::string message = "harness: ";
    for (const std::string_view line : harness::split(error.what(), "\n")) {
      if (!line.empty()) message += harness::visible(line) + '\n';
    }
    (void)std::fputs(message.c_str(), stderr);
  }
  return 2;
}
