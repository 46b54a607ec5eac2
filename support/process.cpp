#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>
#include <utility>
#include <vector>

#include "support/error.hpp"

namespace harness {
namespace {

constexpr size_t kErrorsKept = 8192;
constexpr size_t kMostUnreadOutput = size_t{256} << 20U;
constexpr std::chrono::milliseconds kCheckInterval{50};
constexpr std::chrono::milliseconds kNudgeTick{3};

struct Pipe {
  Descriptor read;
  Descriptor write;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Error("cannot make a pipe: {}", std::strerror(errno));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<char*> pointers_to(Strings& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

Strings environment_of(const Command& command) {
  const auto& added = command.environment;
  Strings entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    if (!added.contains(name) && !has(command.unset, name)) entries.emplace_back(text);
  }
  for (const auto& [key, value] : added) entries.push_back(key + "=" + value);
  return entries;
}

// Uses vfork: posix_spawn cannot set a parent-death signal, and fork slows as our memory grows.
// NOLINTBEGIN(*-vfork, *.Vfork, bugprone-unsafe-functions)
[[gnu::noinline]] pid_t spawn(char** arguments, char** environment, const char* folder,
                              const std::array<int, 3>& streams, volatile int& failure) {
  const pid_t pid = ::vfork();
  if (pid != 0) return pid;
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  (void)std::signal(SIGPIPE, SIG_DFL);
  ::dup2(streams[0], STDIN_FILENO);
  ::dup2(streams[1], STDOUT_FILENO);
  ::dup2(streams[2], STDERR_FILENO);
  if (*folder == '\0' || ::chdir(folder) == 0) ::execve(arguments[0], arguments, environment);
  failure = errno;
  ::_exit(127);
}
// NOLINTEND(*-vfork, *.Vfork, bugprone-unsafe-functions)

}  // namespace

std::optional<Path> find_program(const std::string& name) {
  const auto runnable = [](const Path& path) {
    return ::access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
  };
  const char* search = std::getenv("PATH");
  const bool is_path = name.find('/') != std::string::npos || search == nullptr;
  for (const std::string_view folder : split(is_path ? "." : search, ":")) {
    const Path path = Path(folder) / name;
    if (runnable(path)) return std::filesystem::absolute(path).lexically_normal();
  }
  return std::nullopt;
}

bool is_bloated(pid_t process) {
  uint64_t size = 0;
  uint64_t resident = 0;
  uint64_t mapped_files = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> size >> resident >> mapped_files;
  return (resident - mapped_files) * static_cast<uint64_t>(::getpagesize()) > kMostResidentBytes;
}

Strings stat_fields(const Path& file) {
  std::string content;
  std::getline(std::ifstream(file), content, '\0');
  // The program's name comes first, and may hold blanks, brackets and line feeds.
  const size_t name_end = content.rfind(") ");
  if (name_end == std::string::npos) return {};
  const auto fields = split(std::string_view(content).substr(name_end + 2), " ");
  return {fields.begin(), fields.end()};
}

int kill_and_wait(pid_t target) {
  ::kill(target, SIGKILL);
  int status = 0;
  while (::waitpid(std::abs(target), &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

std::string describe_status(int wait_status) {
  if (WIFEXITED(wait_status)) return fmt::format("exit {}", WEXITSTATUS(wait_status));
  const char* abbreviation = ::sigabbrev_np(WTERMSIG(wait_status));
  return abbreviation != nullptr ? fmt::format("SIG{}", abbreviation) : "signal";
}

Child::Child(const Command& command, bool with_input) : next_check_(after(kCheckInterval)) {
  Strings arguments = command.arguments;
  const auto program = find_program(arguments.at(0));
  if (!program) throw Error("cannot find the program `{}`", arguments[0]);
  arguments[0] = *program;
  Strings environment = environment_of(command);
  Pipe in = with_input ? make_pipe()
                       : Pipe{Descriptor(::open(command.input.c_str(), O_RDONLY | O_CLOEXEC)),
                              Descriptor()};
  const auto make_output = [&] {
    if (command.log.empty()) return make_pipe();
    const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC;
    return Pipe{Descriptor(), Descriptor(::open(command.log.c_str(), flags, 0600))};
  };
  Pipe out = make_output();
  Pipe error = make_output();
  volatile int failure = 0;
  pid_ =
      spawn(pointers_to(arguments).data(), pointers_to(environment).data(), command.folder.c_str(),
            {in.read.get(), out.write.get(), error.write.get()}, failure);
  if (pid_ < 0) throw Error("cannot start {}: {}", arguments[0], std::strerror(errno));
  if (failure != 0) {
    end();
    throw Error("cannot start {}: {}", arguments[0], std::strerror(failure));
  }
  input_ = std::move(in.write);
  output_ = std::move(out.read);
  errors_ = std::move(error.read);
  if (!with_input) return;
  // Enlarge the pipes to hold a whole batch, so one probe can work while we wait for the other.
  for (const Descriptor* end : {&input_, &output_}) ::fcntl(end->get(), F_SETPIPE_SZ, 1 << 18);
  ::fcntl(input_.get(), F_SETFL, O_NONBLOCK);
}

void Child::send(std::string_view bytes) {
  unsent_ += bytes;
  flush();
}

void Child::flush() {
  const ssize_t written = ::write(input_.get(), unsent_.data(), unsent_.size());
  if (written > 0) unsent_.erase(0, static_cast<size_t>(written));
  if (written < 0 && errno == EPIPE) unsent_.clear();
}

void Child::read_errors() {
  if (!errors_.read_into(errors)) errors_ = Descriptor();
  if (errors.size() > kErrorsKept) errors.erase(0, errors.size() - kErrorsKept);
}

bool Child::has_exited() const {
  siginfo_t info{};
  return ::waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

bool Child::has_worked_for(Seconds work, std::optional<Seconds>& since) const {
  clockid_t clock = 0;
  timespec time{};
  if (::clock_getcpuclockid(pid_, &clock) != 0 || ::clock_gettime(clock, &time) != 0) return false;
  const Seconds spent = std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  if (since && spent - *since < work) return false;
  return std::exchange(since, spent).has_value();
}

Child::Event Child::wait(Timer& timer, std::optional<Seconds> nudge) {
  const auto tick = nudge ? kNudgeTick : Timer::kTick;
  std::optional<Seconds> working_since;
  for (auto pause = std::chrono::microseconds(20);;
       pause = std::min<decltype(pause)>(2 * pause, tick)) {
    throw_if_interrupted();
    if (const auto now = Clock::now(); now >= next_check_) {
      next_check_ = now + kCheckInterval;
      bloated_ = is_bloated(pid_) || output.size() > kMostUnreadOutput;
      if (bloated_) return Event::kEnded;
      // Kill the child's leftover descendants, which may be holding the pipes open.
      if (has_exited()) ::kill(-pid_, SIGKILL);
    }
    const bool closed = !output_ && !errors_;
    if (closed && has_exited()) return Event::kEnded;

    std::array<pollfd, 3> watched{{{output_.get(), POLLIN, 0},
                                   {errors_.get(), POLLIN, 0},
                                   {unsent_.empty() ? -1 : input_.get(), POLLOUT, 0}}};
    const bool expired = timer.expired(pid_);
    const timespec timeout{0,
                           expired ? 0 : std::chrono::nanoseconds(closed ? pause : tick).count()};
    ::ppoll(watched.data(), watched.size(), &timeout, nullptr);
    if (watched[2].revents != 0) flush();
    if (watched[1].revents != 0) read_errors();
    if (watched[0].revents != 0) {
      if (output_.read_into(output)) return timer.overdue() ? Event::kTimedOut : Event::kOutput;
      output_ = Descriptor();
    }
    if (expired) return Event::kTimedOut;
    if (nudge && has_worked_for(*nudge, working_since) && timer.may_cut_short())
      ::kill(pid_, SIGURG);
  }
}

bool Child::ends_within(Seconds grace) {
  bloated_ = is_bloated(pid_);
  for (const auto deadline = after(grace); !bloated_ && !has_exited();) {
    throw_if_interrupted();
    if (Clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

std::string Child::cause_of_death() {
  const int status = end();
  return bloated_ ? std::string(kOutOfMemory) : describe_status(status);
}

int Child::end() {
  if (!status_) status_ = kill_and_wait(-pid_);
  return *status_;
}

Finished run(const Command& command, TimeLimit limit,
             const std::function<void(std::string&)>& consume) {
  Child child(command);
  Timer timer(std::move(limit));
  Child::Event event = Child::Event::kOutput;
  while (event == Child::Event::kOutput) {
    event = child.wait(timer);
    if (consume) consume(child.output);
  }
  const int status = child.end();
  return {WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt,
          event == Child::Event::kTimedOut,
          child.cause_of_death(),
          std::move(child.output),
          std::move(child.errors),
          timer.pace()};
}

std::string run_step(const Command& command, std::string_view purpose, Seconds limit) {
  Finished finished = run(command, limit);
  if (finished.code == 0) return finished.output + finished.errors;
  const std::string said = finished.output.substr(finished.output.size() -
                                                  std::min(finished.output.size(), kErrorsKept)) +
                           finished.errors;
  throw Error("{} failed ({}): {}\n{}", purpose, finished.timed_out ? "timed out" : finished.status,
              join(command.arguments, " "), said);
}

}  // namespace harness
