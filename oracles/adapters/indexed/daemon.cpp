#include "oracles/adapters/indexed/daemon.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>

#include "oracles/adapters/indexed/service.hpp"
#include "support/placeholders.hpp"

namespace harness {
namespace {

// Returns `port` if it is free, or nothing if it is taken. Port 0 asks for any free port.
std::optional<uint16_t> try_port(uint16_t port) {
  const Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  // SO_REUSEADDR keeps connections that have just closed from making the port look taken.
  const int reuse = port != 0 ? 1 : 0;
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse);
  sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);  // NOLINT(*-reinterpret-cast)
  socklen_t size = sizeof address;
  if (::bind(socket.get(), generic, size) != 0 || ::getsockname(socket.get(), generic, &size) != 0)
    return std::nullopt;
  return ntohs(address.sin_port);
}

uint16_t free_port() {
  if (const auto port = try_port(0)) return *port;
  throw Error("cannot find a free port on 127.0.0.1: {}", std::strerror(errno));
}

}  // namespace

Daemon::Daemon(const Engine& engine, Values values, const Path& scratch)
    : engine_(engine), home_(scratch), port_(free_port()) {
  values.insert({{"port", std::to_string(port_)}, {"config", home_.path()}});
  for (const auto& [file, content] : engine.description.service->config)
    write_file(home_.path() / file, expand(content, values));
  Command command = engine.command(engine.description.command, values);
  // Run it in the scratch folder, so that any files it writes there are removed.
  command.folder = home_.path();
  command.log = log();
  child_.emplace(command);
}

std::string Daemon::url() const { return fmt::format("http://127.0.0.1:{}", port_); }

std::optional<std::string> Daemon::end(Seconds grace) {
  return child_->ends_within(grace) ? std::optional(child_->cause_of_death()) : std::nullopt;
}

void Daemon::signal(std::string_view name) const {
  ::kill(-pid(), name == "SIGKILL" ? SIGKILL : name == "SIGINT" ? SIGINT : SIGTERM);
}

bool Daemon::lost_its_port() const { return !try_port(port_); }

void Daemon::require_loopback() const {
  for (const char* file : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    // Listeners come first, and the rest of the table is slow to read.
    std::ifstream table(file);
    for (std::string row; std::getline(table, row);) {
      if (row.find(" 0A ") == std::string::npos && row.find("local_address") == std::string::npos)
        break;
      if (!listens_beyond_loopback(row, port_)) continue;
      throw Error(
          "engine `{}` listens on every interface, which shows the corpus to other machines: have "
          "it listen on 127.0.0.1:{{port}}",
          engine_.label);
    }
  }
}

std::string tail_of(const Path& log) {
  constexpr std::streamoff kKept = 2048;
  std::ifstream file(log, std::ios::ate | std::ios::binary);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - kKept));
  return {std::istreambuf_iterator<char>(file), {}};
}

bool listens_beyond_loopback(std::string_view table, uint16_t port) {
  return std::ranges::any_of(lines_of(table), [&](std::string_view row) {
    std::string number;
    std::string local;
    std::string remote;
    std::string state;
    std::istringstream(std::string(row)) >> number >> local >> remote >> state;
    if (state != "0A" || !local.ends_with(fmt::format(":{:04X}", port))) return false;
    // Each four bytes of an address are written as one number, in this machine's byte order.
    const size_t colon = local.find(':');
    const auto last =
        ntohl(static_cast<uint32_t>(to_number(local.substr(colon - 8, 8), 16).value_or(0)));
    const bool ipv6 = colon > 8;
    return !(last >> 24U == 127 || (ipv6 && last == 1 && local.starts_with("0000000000000000")));
  });
}

}  // namespace harness
