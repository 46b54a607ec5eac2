#include "harness/cleanup.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <random>
#include <sstream>
#include <thread>

namespace harness {
namespace {

// A process can end at any moment, so an unreadable /proc file counts as empty, not as an error.
std::string read_if_there(const Path& file) {
  std::ostringstream content;
  content << std::ifstream(file).rdbuf();
  return content.str();
}

std::vector<Path> numbered_entries(const Path& folder) {
  std::vector<Path> entries;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; !gone && entry != end;
       entry.increment(gone)) {
    if (to_number(entry->path().filename().string())) entries.push_back(entry->path());
  }
  return entries;
}

uint64_t start_time(const Path& process) {
  constexpr size_t kStartTimeField = 19;
  const Strings fields = stat_fields(process / "stat");
  return fields.size() > kStartTimeField ? to_number(fields[kStartTimeField]).value_or(0) : 0;
}

bool has_mark(const Path& process, const std::string& mark) {
  const std::string environment = read_if_there(process / "environ");
  if (has(split(environment, std::string_view("\0", 1)), mark + "=1")) return true;
  return std::ranges::any_of(numbered_entries(process / "fd"), [&](const Path& descriptor) {
    std::error_code gone;
    return std::filesystem::read_symlink(descriptor, gone).string().starts_with("/memfd:" + mark);
  });
}

// Kills the marked processes that began at or after `started`. Returns whether there were any.
bool kill_marked(const std::string& mark, uint64_t started) {
  // If /proc belongs to another PID namespace, its PIDs would name the wrong processes here.
  std::error_code no_proc;
  const Path self = std::filesystem::read_symlink("/proc/self", no_proc);
  if (self != std::to_string(::getpid())) return false;
  bool any = false;
  for (const Path& process : numbered_entries("/proc")) {
    if (process.filename() == self || start_time(process) < started || !has_mark(process, mark))
      continue;
    any |= ::kill(std::stoi(process.filename()), SIGKILL) == 0;
  }
  return any;
}

}  // namespace

Cleanup::Cleanup() : started_(start_time("/proc/self")) {
  // The name is unique, so that a run which another run started has the marks of both.
  std::random_device random;
  mark_ = fmt::format("HARNESS_RUN_{:08X}{:08X}", random(), random());
  try {
    ::setenv("TMPDIR", folder_.emplace().path().c_str(), 1);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
    // --help needs no folder, and a command that does will say what is wrong.
  }
  const pid_t parent = ::getpid();
  watcher_ = ::fork();
  if (watcher_ == 0) watch(parent);
  ::setenv(mark_.c_str(), "1", 1);
  marked_file_ = Descriptor(::memfd_create(mark_.c_str(), 0));
}

Cleanup::~Cleanup() {
  clean();
  if (watcher_ > 0) kill_and_wait(watcher_);
}

void Cleanup::watch(pid_t parent) {
  sigset_t all{};
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  // Its own session and name spare the watcher when the run is killed by group or by name.
  ::setsid();
  ::prctl(PR_SET_NAME, "run-cleanup");
  // Whoever reads the run's output must not have to wait for the watcher.
  ::closefrom(0);
  ::prctl(PR_SET_PDEATHSIG, SIGHUP);
  while (::getppid() == parent) ::sigwaitinfo(&all, nullptr);
  clean();
  ::_exit(0);
}

void Cleanup::clean() {
  // A process may start another just as it is killed, and may write files until it has gone.
  constexpr int kMostRounds = 500;
  for (int round = 0; round < kMostRounds && kill_marked(mark_, started_); ++round)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  folder_.reset();
}

}  // namespace harness
