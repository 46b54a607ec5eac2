// A server that we start: on a free port of this machine's loopback address, with its output in a
// file, since nobody is there to drain a pipe. It dies with us.
#pragma once

#include <optional>
#include <string>

#include "oracles/descriptions/description.hpp"

namespace harness {

class Daemon {
 public:
  // Writes the description's `config` files, and returns without waiting for the server.
  Daemon(const Engine& engine, Values values, const Path& scratch);

  [[nodiscard]] std::string url() const;
  [[nodiscard]] Path log() const { return home_.path() / "output.log"; }
  // Waits up to `grace` for the server to exit. Returns how it ended, or nothing if it still runs.
  std::optional<std::string> end(Seconds grace);
  // Sends it the signal of that name, and does not wait.
  void signal(std::string_view name) const;
  [[nodiscard]] pid_t pid() const { return child_->pid(); }
  // Whether another program took the port before the server, which has ended, could bind it.
  [[nodiscard]] bool lost_its_port() const;
  // Throws Error if other machines can reach it.
  void require_loopback() const;

 private:
  const Engine& engine_;
  Scratch home_;
  uint16_t port_;
  std::optional<Child> child_;
};

std::string tail_of(const Path& log);

// Whether a table in the form of /proc/net/tcp has a listener on the port that is not on loopback.
bool listens_beyond_loopback(std::string_view table, uint16_t port);

}  // namespace harness
