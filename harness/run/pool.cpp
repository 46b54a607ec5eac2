#include "harness/run/pool.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#include "support/error.hpp"

namespace harness {
namespace {

constexpr int kTickMilliseconds = 20;
// A reply starts with one of these, and ends with a NUL, since an error's text may have many lines.
constexpr char kResult = '=';
constexpr char kFailure = '!';

std::optional<std::string> take_message(std::string& received) {
  const size_t end = received.find('\0');
  if (end == std::string::npos) return std::nullopt;
  std::string message = received.substr(0, end);
  received.erase(0, end + 1);
  return message;
}

void answer_tasks(const Descriptor& channel, const Pool::Perform& perform) {
  std::string received;
  while (channel.read_into(received)) {
    const auto task = take_message(received);
    if (task && !channel.write(kResult + perform(*task) + '\0')) return;
  }
}

}  // namespace

StuckWorker::StuckWorker(pid_t pid, std::shared_ptr<WorkerState> state, uint64_t beats)
    : pid_(pid), state_(std::move(state)), beats_(beats) {
  ::kill(-pid_, SIGSTOP);
}

StuckWorker::~StuckWorker() { kill_and_wait(-pid_); }

bool StuckWorker::stays_stuck(Seconds timeout) const {
  ::kill(-pid_, SIGCONT);
  for (Timer timer(timeout); !timer.expired(pid_) && !is_bloated(pid_);
       std::this_thread::sleep_for(Timer::kTick / 4)) {
    if (state_->heartbeat.beats != beats_ || interrupted()) return false;
  }
  return true;
}

Pool::Worker::Worker() {
  void* shared = ::mmap(nullptr, sizeof(WorkerState), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    throw Error("cannot share memory with workers: {}", std::strerror(errno));
  state.reset(new (shared) WorkerState,
              [](WorkerState* old) { ::munmap(old, sizeof(WorkerState)); });
}

Pool::Pool(size_t jobs, Setup setup) : setup_(std::move(setup)), workers_(jobs) {}

Pool::~Pool() {
  for (const Worker& worker : workers_) {
    if (worker.pid == 0) continue;
    ::shutdown(worker.channel.get(), SHUT_RDWR);
    if (worker.busy) ::kill(worker.pid, SIGTERM);
  }
  // Each worker gets a moment to end its own children, and whatever they started.
  const auto deadline = after(Seconds(2));
  for (const Worker& worker : workers_) {
    while (worker.pid != 0 && ::waitpid(worker.pid, nullptr, WNOHANG) == 0) {
      if (Clock::now() > deadline) ::kill(-worker.pid, SIGKILL);
      ::usleep(200);
    }
  }
}

std::optional<size_t> Pool::idle() const {
  const auto found = std::ranges::find(workers_, false, &Worker::busy);
  return found == workers_.end() ? std::nullopt : std::optional<size_t>(found - workers_.begin());
}

bool Pool::busy() const { return std::ranges::any_of(workers_, &Worker::busy); }

void Pool::assign(size_t worker, const std::string& task) {
  if (!alive(worker)) spawn(worker);
  workers_[worker].busy = true;
  // If it has died, wait() will say so.
  (void)workers_[worker].channel.write(task + '\0');
}

void Pool::spawn(size_t number) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("cannot make a socket: {}", std::strerror(errno));
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  (void)std::fflush(nullptr);
  const pid_t pid = ::fork();
  if (pid < 0) throw Error("cannot start a worker: {}", std::strerror(errno));
  if (pid == 0) serve(theirs, state(number));
  workers_[number].pid = pid;
  workers_[number].channel = std::move(ours);
}

// A worker runs no destructors as it leaves: all that it inherited, the scratch folder included, is
// the supervisor's. It leads a process group, so that whatever a plugin starts ends with it.
void Pool::serve(const Descriptor& channel, WorkerState& own) const {
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
  const Descriptor nowhere(::open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    ::dup2(nowhere.get(), stream);
  try {
    answer_tasks(channel, setup_(own));
  } catch (const std::exception& error) {
    (void)channel.write(kFailure + std::string(error.what()) + '\0');
  }
  ::kill(-::getpid(), SIGKILL);
  ::_exit(0);
}

bool Pool::is_stuck(size_t number) {
  Worker& worker = workers_[number];
  const uint64_t beats = worker.state->heartbeat.beats.load(std::memory_order_relaxed);
  if (beats % 2 == 0 || beats != std::exchange(worker.beats, beats)) {
    worker.last_beat = Clock::now();
    return false;
  }
  // Rerunning a batch costs more than waiting, so wait longer until some worker has been stuck.
  if (Clock::now() - worker.last_beat <= (any_stuck_ ? kShortestDeadline : kSlowAnswer))
    return false;
  return any_stuck_ = true;
}

Pool::Event Pool::end_worker(size_t number, const std::optional<std::string>& death) {
  const Worker worker = std::exchange(workers_[number], Worker());
  const int status = kill_and_wait(-worker.pid);
  return {number, std::nullopt, death.value_or(describe_status(status)), worker.state};
}

Pool::Event Pool::stop_worker(size_t number) {
  const Worker worker = std::exchange(workers_[number], Worker());
  return {number, std::nullopt, "", worker.state,
          std::make_shared<StuckWorker>(worker.pid, worker.state, worker.beats)};
}

std::optional<Pool::Event> Pool::wait() {
  std::vector<pollfd> watched;
  for (const Worker& worker : workers_) {
    watched.push_back({worker.busy ? worker.channel.get() : -1, POLLIN, 0});
    if (worker.busy && interrupted()) ::kill(worker.pid, SIGTERM);
  }
  ::poll(watched.data(), watched.size(), kTickMilliseconds);
  for (size_t number = 0; number < workers_.size(); ++number) {
    Worker& worker = workers_[number];
    if (worker.busy && is_stuck(number)) return stop_worker(number);
    // Check memory too: a plugin that leaks a little on each call never looks stuck.
    if (worker.busy && worker.state->heartbeat.beats > 0 && is_bloated(worker.pid))
      return end_worker(number, std::string(kOutOfMemory));
    if (watched[number].revents == 0) continue;
    if (!worker.channel.read_into(worker.received)) return end_worker(number);
    const auto message = take_message(worker.received);
    if (!message) continue;
    worker.busy = false;
    if (message->starts_with(kResult)) return Event{number, message->substr(1)};
    throw_if_interrupted();
    throw Error("{}", message->substr(1));
  }
  return std::nullopt;
}

}  // namespace harness
