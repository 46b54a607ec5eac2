#include "oracles/adapters/probe/probe.hpp"

#include <optional>
#include <thread>

#include "oracles/adapters/messages.hpp"
#include "oracles/adapters/probe/probe_protocol.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

constexpr Seconds kStartUp{30};
// The processor time after which a probe is asked to abandon a subject. Abandoning needs no
// restart, so this can be far below the short deadline.
constexpr Seconds kShortestNudge{0.01};
constexpr Seconds kLongestNap{0.002};

class ProbeAdapter : public Adapter {
 public:
  ProbeAdapter(const Engine& engine, Command command)
      : engine_(engine),
        command_(std::move(command)),
        deadline_(kShortestDeadline, engine),
        nudge_(kShortestNudge, engine) {}

  Build describe() override {
    if (!child_) launch();
    return build_;
  }

  [[nodiscard]] size_t batch_size() const override { return 256; }

  void start(std::span<const Request> requests) override {
    if (!child_) launch();
    std::string lines;
    ids_.clear();
    for (const Request& request : requests) {
      ids_.push_back(protocol_->write_request(next_id_, request, lines) ? std::optional(next_id_++)
                                                                        : std::nullopt);
    }
    child_->send(lines);
  }

  void finish(std::span<const Request> requests, std::span<Reply> replies,
              Patience patience) override {
    const auto started = Clock::now();
    for (size_t i = 0; i < requests.size(); ++i) {
      if (!ids_[i]) {
        fail_all(replies[i], Reason::kUnsupported, {}, "it takes only valid UTF-8");
        continue;
      }
      const Case& question = *requests[i].question;
      Timer timer(deadline_.limit(patience, question, std::exchange(start_up_, {})));
      if (const auto line =
              next_line(timer, requests.size() - i, nudge_.limit(patience, question).late)) {
        blaming(*line, [&] { protocol_->read_reply(*ids_[i], *line, requests[i], replies[i]); });
        set_pace(replies[i], timer.pace());
        continue;
      }
      report_death(requests[i], replies[i]);
      set_pace(replies[i], timer.pace());
      if (i + 1 == requests.size()) return;
      start(requests.subspan(i + 1));
      ids_.insert(ids_.begin(), i + 1, std::nullopt);
    }
    pace_ = (Clock::now() - started) / requests.size();
    deadline_.observe(pace_);
    nudge_.observe(pace_);
    const std::string_view extra = std::string_view(child_->output).substr(used_);
    if (!extra.empty())
      blaming(extra.substr(0, extra.find('\n')),
              [] { throw Error("this line answers no request"); });
  }

 private:
  template <typename Read>
  void blaming(std::string_view line, const Read& read) const {
    try {
      read();
    } catch (const Error& error) {
      throw Error("engine `{}`, line {} of its output: {}: {}", engine_.label, lines_read_,
                  error.what(), in_quotes(line));
    }
  }

  void launch() {
    child_.emplace(command_, true);
    used_ = lines_read_ = 0;
    const auto started = Clock::now();
    Timer timer(std::max(kStartUp, Seconds(engine_.description.timeout)));
    const auto line = next_line(timer, 1);
    start_up_ = 2 * (Clock::now() - started);
    if (!line) {
      const std::string end = timed_out_ ? "is silent (does it flush?)"
                                         : "ended with " + describe_status(child_->end());
      throw Error("engine `{}` {} before its build line: {}\n{}", engine_.label, end,
                  join(command_.arguments, " "), child_->errors);
    }
    blaming(*line, [&] {
      const BuildLine read = read_build_line(*line);
      for (const std::string& flag : read.flags ? engine_.dialect.flags : Strings()) {
        if (flag != kOffsetFlag && !has(*read.flags, flag) && !has(read.build.offers, flag))
          throw Error(
              "it does not know the flag `{}`; take that out of its description with `without`",
              flag);
      }
      build_ = read.build;
    });
    protocol_.emplace(engine_, build_);
  }

  // Valid until the next call. Gives nothing if the probe ends or hangs first.
  std::optional<std::string_view> next_line(Timer& timer, size_t awaited,
                                            std::optional<Seconds> nudge = {}) {
    std::string& output = child_->output;
    size_t end = output.find('\n', used_);
    while (end == std::string::npos) {
      output.erase(0, std::exchange(used_, 0));
      // Waking for each line would cost both sides more than the line does, so this waits for
      // about half of them.
      if (awaited > 4) std::this_thread::sleep_for(std::min(pace_ * awaited / 2, kLongestNap));
      const size_t searched = output.size();
      const Child::Event event = child_->wait(timer, nudge);
      end = output.find('\n', searched);
      timed_out_ = event != Child::Event::kEnded;
      if (end == std::string::npos && event != Child::Event::kOutput) return std::nullopt;
    }
    std::string_view line = std::string_view(output).substr(used_, end - used_);
    used_ = end + 1;
    ++lines_read_;
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

  void report_death(const Request& request, Reply& reply) {
    const std::string status = child_->cause_of_death();
    const bool limit =
        !timed_out_ && says_any(child_->errors, engine_.description.limit_messages, request);
    fail_all(reply,
             timed_out_ ? Reason::kHang
             : limit    ? Reason::kLimit
                        : Reason::kCrash,
             timed_out_ || limit ? "" : status, child_->errors);
    child_.reset();
  }

  const Engine& engine_;
  Command command_;
  Deadline deadline_;
  Deadline nudge_;
  std::optional<Child> child_;
  std::optional<ProbeProtocol> protocol_;
  Build build_;
  // The id of each request of the batch; nothing for one that was not sent.
  std::vector<std::optional<uint64_t>> ids_;
  uint64_t next_id_ = 1;
  size_t used_ = 0;
  size_t lines_read_ = 0;
  Seconds start_up_{};
  Seconds pace_{};  // the time for one request in the last batch
  bool timed_out_ = false;
};

}  // namespace

std::unique_ptr<Adapter> open_probe(const Engine& engine, Command command) {
  return std::make_unique<ProbeAdapter>(engine, std::move(command));
}

}  // namespace harness
