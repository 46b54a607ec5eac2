
#include <csignal>
#include <cstdio>
#include <exception>

#include "harness/cleanup.hpp"
#include "harness/cli/cli.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

int main(int argc, char** argv) {
  harness::catch_interrupts();
  // An ignored SIGCHLD is inherited from the parent, and would hide our children's exit statuses.
  (void)std::signal(SIGCHLD, SIG_DFL);
  try {
    harness::open_standard_streams();
    const harness::Cleanup cleanup;
    return harness::run_command_line(argc, argv);
  } catch (const harness::Interrupted&) {
    (void)std::fputs("harness: interrupted\n", stderr);
  } catch (const std::exception& error) {
    // Escape the message, since it may quote an engine's output or a user's file.
    std::string message = "harness: ";
    for (const std::string_view line : harness::split(error.what(), "\n")) {
      if (!line.empty()) message += harness::visible(line) + '\n';
    }
    (void)std::fputs(message.c_str(), stderr);
  }
  return 2;
}
