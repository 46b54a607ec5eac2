// The searcher for a server, whether we start it, share another process's, or attach to a user's.
#include <fcntl.h>
#include <sys/file.h>

#include <thread>
#include <unordered_set>

#include "model/dialect/dialect_pair.hpp"
#include "oracles/adapters/command/command.hpp"
#include "oracles/adapters/indexed/daemon.hpp"
#include "oracles/adapters/indexed/http.hpp"
#include "oracles/adapters/indexed/json_reply.hpp"
#include "oracles/adapters/indexed/server_query.hpp"
#include "oracles/adapters/indexed/templates.hpp"
#include "oracles/adapters/messages.hpp"

namespace harness {
namespace {

constexpr Seconds kDyingTime{1};
constexpr Seconds kListingLimit{120};
// The value of {size} that asks for every hit, when no cap is declared. It fits in 32 bits.
constexpr uint64_t kEveryHit = 1'000'000'000;

constexpr std::string_view kMarkerWord = "harnessmarker";

class ServerSearcher : public Searcher {
 public:
  ServerSearcher(const Engine& engine, const Workspace& workspace)
      : engine_(engine), service_(*engine.description.service), scratch_(workspace.scratch) {}

  Build describe() override { return attached() ? Build{"", "unknown"} : ask_version(engine_); }

  void open(const Path& root, const Path& folder) override {
    // The old server may have died of its last search, after answering it.
    if (daemon_) throw_if_ended({});
    daemon_.reset();
    borrowed_ = {};
    folder_ = folder;
    values_ = {{"root", root}, {"root_name", root.filename()}, {"index", folder / "index"}};
    values_["size"] = std::to_string(service_.caps.hits > 0 ? service_.caps.hits : kEveryHit);
    prefixes_ = {expand(service_.reply.path_prefix, values_), root / "", "./"};
    url_ = engine_.description.url;
    while (url_.ends_with('/')) url_.pop_back();
    if (attached()) return await_ready();
    if (!std::filesystem::exists(folder / "url")) return start();
    url_ = read_file(folder / "url");
    server_ = std::stoi(read_file(folder / "pid"));
    // NOLINTNEXTLINE(*-vararg)
    borrowed_ = Descriptor(::open((folder / "url").c_str(), O_RDONLY | O_CLOEXEC));
  }

  void update(std::span<const Event> /*edits*/) override {
    const Upkeep& upkeep = engine_.description.upkeep;
    const Path root = values_.at("root");
    if (upkeep.marker) {
      // Each has a new name, so that what the index holds of the last one cannot pass for it.
      if (markers_ > 0) std::filesystem::remove(root / marker());
      ++markers_;
      write_file(root / marker(), std::string(kMarkerWord) + "\n");
    }
    run_indexer(engine_, upkeep.update, root, folder_);
    if (service_.refresh) require_success(send(service_.refresh, values_, kListingLimit));
    if (upkeep.marker) await("find a new file", [this] { return finds_marker(); });
    if (!service_.caught_up) return;
    await("pass `caught_up`", [this] {
      return passes(service_.caught_up, send(service_.caught_up, values_, kListingLimit));
    });
  }

  void stop() override {
    if (!daemon_) return;
    throw_if_ended({});
    const std::string& signal = engine_.description.upkeep.stop;
    daemon_->signal(signal);
    const auto status = daemon_->end(patience_for_start());
    const std::string said = "on " + signal + "\n" + tail_of(daemon_->log());
    daemon_.reset();
    if (!status) throw UnansweredError(Reason::kHang, {}, "it does not end " + said);
    // A server may exit with any status when told to stop, but Rust's 101 is a panic.
    if (*status == "exit 101" || (!status->starts_with("exit") && *status != signal))
      throw UnansweredError(Reason::kCrash, *status, said);
  }

  void resume() override { start(); }

  bool share() override {
    if (!daemon_) return false;
    std::filesystem::create_symlink(daemon_->log(), folder_ / "log");
    write_file(folder_ / "pid", std::to_string(server_));
    write_file(folder_ / "url", url_);
    return true;
  }

  // Globs filter paths already, which could clash with our own filter. So could any operator of a
  // native query, unless that filter is sent apart from it.
  [[nodiscard]] bool can_narrow(const Query& query) const override {
    const bool apart = std::ranges::any_of(service_.search.params, [](const auto& param) {
      return param.second.contains("{within}") && !param.second.contains("{query}");
    });
    return !service_.narrow.file.empty() && (query.native.empty() || apart) && query.globs.empty();
  }

  Page search(const SearchRequest& ask, const TimeLimit& limit) override {
    const Call& call = ask.size > 0 && service_.page ? service_.page : service_.search;
    Values known = values_;
    if (const Query& query = ask.request->question->query; query.operation == &kBoolean) {
      const Strings& terms = ask.request->patterns;
      known["formula"] = join(
          print(parse_formula(query.formula, terms.size()), engine_.dialect.formulas, terms), "");
    }
    const Values values = values_for(service_, ask, std::move(known));
    const HttpReply& reply =
        send(as_typed(service_, call, ask.request->question->query, values), values, limit);
    if (reply.end == HttpReply::End::kTooLong) return {.runs = {}, .more = true, .total = {}};
    read(reply, ask.request);
    Page page =
        json_.page(service_.reply, prefixes_, ask.request->question->query.operation == &kSpans);
    page.pace = reply.pace;
    return page;
  }

  std::vector<bool> indexed(const Strings& files) override {
    const auto listed = [&](const Call& call) {
      const Strings paths = call ? files_from(call, values_) : Strings();
      return std::unordered_set<std::string>(paths.begin(), paths.end());
    };
    const auto in = listed(service_.indexed);
    const auto out = listed(service_.not_indexed);
    std::vector<bool> known;
    for (const std::string& file : files) {
      known.push_back((!service_.indexed || in.contains(file)) && !out.contains(file) &&
                      (!service_.has_file || has_file(file)));
    }
    return known;
  }

  std::optional<Strings> imports(const std::string& file) override {
    if (!service_.imports) return std::nullopt;
    return files_from(service_.imports, with_file(file));
  }

 private:
  [[nodiscard]] bool attached() const { return !engine_.description.url.empty(); }

  [[nodiscard]] Values with_file(const std::string& file) const {
    Values values = values_;
    values["file"] = file;
    return values;
  }

  bool has_file(const std::string& file) {
    const HttpReply& reply = send(service_.has_file, with_file(file), kListingLimit);
    if (reply.status >= 500) read(reply);
    return reply.status == 200;
  }

  Strings files_from(const Call& call, const Values& values) {
    read(send(call, values, kListingLimit));
    return json_.files(call.files, prefixes_);
  }

  void start() {
    daemon_.emplace(engine_, values_, scratch_);
    url_ = daemon_->url();
    server_ = daemon_->pid();
    await_ready();
    daemon_->require_loopback();
  }

  bool passes(const Call& call, const HttpReply& reply) {
    if (reply.end != HttpReply::End::kWhole || reply.status != 200) return false;
    if (call.when.empty() && call.unless.empty()) return true;
    const auto holds_now = [&](const ReplyTest& test) { return json_.passes(test); };
    return json_.parse(reply.body) && std::ranges::all_of(call.when, holds_now) &&
           std::ranges::none_of(call.unless, holds_now);
  }

  static void require_success(const HttpReply& reply) {
    if (reply.status / 100 != 2)
      throw UnansweredError(Reason::kError, std::to_string(reply.status), reply.body);
  }

  [[nodiscard]] std::string marker() const {
    return fmt::format("harness-marker-{}.txt", markers_);
  }

  bool finds_marker() {
    Case question{{{literals(std::string(kMarkerWord))}, Flags({"fixed"})}};
    const Request request{&question, spelt_in(engine_.dialect, question.query)};
    return has(search({&request}, kListingLimit).runs, Page::Run{marker(), {1}});
  }

  static Seconds pause_after(Seconds waited) {
    return std::clamp(waited / 8, Seconds(0.002), Seconds(0.1));
  }

  // Polls until the server has caught up. It is timed by its own clock, as for a search.
  void await(std::string_view what, const std::function<bool()>& done) {
    const auto started = Clock::now();
    const Seconds limit(3 * engine_.description.timeout);
    for (Timer timer(limit); !done();) {
      if (timer.expired(server_)) {
        throw UnansweredError(
            Reason::kInvalid, "behind",
            fmt::format("it does not {} within {} s of the edits", what, limit.count()));
      }
      std::this_thread::sleep_for(
          std::min<Seconds>(pause_after(Clock::now() - started), Timer::kTick));
    }
  }

  void await_ready() {
    const auto started = Clock::now();
    while (service_.ready) {
      const HttpReply& reply = fetch(service_.ready, values_, kListingLimit);
      if (passes(service_.ready, reply)) return;
      const bool whole = reply.end == HttpReply::End::kWhole;
      // Keep waiting if the server may be indexing. A 4xx status, or no reply from a server that
      // should already be running, means that the set-up is wrong.
      const Seconds waited = Clock::now() - started;
      const bool lost = whole ? reply.status / 100 == 4 : attached();
      if (lost || waited > patience_for_start()) {
        throw Error("engine `{}` is not ready after {:.0f} s: {}{} answers {}\n{}", engine_.label,
                    waited.count(), url_, service_.ready.path, in_quotes(reply.body),
                    daemon_ ? tail_of(daemon_->log()) : "");
      }
      const Seconds pause = pause_after(waited);
      if (!attached() && daemon_->end(pause) && daemon_->lost_its_port()) return start();
      attached() ? std::this_thread::sleep_for(pause) : throw_if_ended({});
    }
  }

  // Staged files are few and small, so do not wait an hour for a `ready` test that never passes.
  [[nodiscard]] Seconds patience_for_start() const {
    const bool staged = values_.at("root").starts_with(scratch_.string());
    return staged ? Seconds(10 * engine_.description.timeout) : kIndexingLimit;
  }

  void throw_if_ended(Seconds grace) {
    const auto status = daemon_->end(grace);
    if (!status) return;
    const std::string said = tail_of(daemon_->log());
    daemon_.reset();
    throw UnansweredError(Reason::kCrash, *status, said);
  }

  const HttpReply& fetch(const Call& call, const Values& values, const TimeLimit& limit) {
    std::string url = url_ + call.path;
    for (const auto& [key, text] : call.params)
      url +=
          (has(url, '?') ? '&' : '?') + url_encoded(key) + '=' + url_encoded(expand(text, values));
    const auto body = call.json ? std::optional(fill_json(*call.json, values)) : std::nullopt;
    return client_.fetch(url, body, limit, server_);
  }

  // A server that says it is busy is asked again.
  const HttpReply& fetch_patiently(const Call& call, const Values& values, const TimeLimit& limit) {
    const auto deadline = after(limit.stop);
    for (Seconds pause(0.002);; pause *= 2) {
      const HttpReply& reply = fetch(call, values, limit);
      if ((reply.status != 503 && reply.status != 429) || after(pause) > deadline ||
          pause > kDyingTime)
        return reply;
      std::this_thread::sleep_for(pause);
    }
  }

  const HttpReply& send(const Call& call, const Values& values, const TimeLimit& limit) {
    if (borrowed_) return send_borrowed(call, values, limit);
    if (!daemon_ && !attached()) start();
    const HttpReply& reply = fetch_patiently(call, values, limit);
    if (reply.end == HttpReply::End::kTimedOut) {
      daemon_.reset();
      throw UnansweredError(Reason::kHang, {}, {}, reply.pace);
    }
    if (reply.end != HttpReply::End::kBroken) return reply;
    if (attached()) {
      const std::string why = reply.body;
      if (fetch(service_.ready ? service_.ready : call, values_, limit).end ==
          HttpReply::End::kBroken)
        throw Error("engine `{}` at {} no longer answers: {}", engine_.label, url_, why);
      throw UnansweredError(Reason::kError, "connection", why);
    }
    throw_if_ended(kDyingTime / 4);
    throw UnansweredError(Reason::kError, "connection", reply.body);
  }

  // When a shared server dies, every worker's query fails. Each retries on its own server under a
  // shared lock, so only the guilty query fails again. If none does, one worker reports the crash.
  const HttpReply& send_borrowed(const Call& call, const Values& values, const TimeLimit& limit) {
    ::flock(borrowed_.get(), LOCK_SH);
    const HttpReply& reply = fetch_patiently(call, values, limit);
    if (reply.end != HttpReply::End::kBroken) {
      ::flock(borrowed_.get(), LOCK_UN);
      if (reply.end == HttpReply::End::kTimedOut)
        throw UnansweredError(Reason::kHang, {}, {}, reply.pace);
      return reply;
    }
    const Descriptor lock = std::exchange(borrowed_, {});
    const Path reported = folder_ / "death-reported";
    try {
      send(call, values, limit);
    } catch (const UnansweredError&) {
      write_file(reported, "");
      throw;
    }
    ::flock(lock.get(), LOCK_EX);
    if (std::filesystem::exists(reported)) return reply;
    write_file(reported, "");
    throw UnansweredError(
        Reason::kCrash, {},
        "the server stopped answering, though a new one answers the same query\n" +
            tail_of(folder_ / "log"));
  }

  // A server may survive a crash in one part of a search, and say so beside the other parts' hits.
  void throw_if_crashed() const {
    for (const ReplyTest& test : service_.reply.crashed) {
      if (!json_.passes(test)) continue;
      throw UnansweredError(
          Reason::kCrash, "reported",
          fmt::format("its reply has {} at `{}`\n{}", json_.text(test.pointer).value_or(""),
                      test.pointer,
                      attached() ? "" : tail_of(daemon_ ? daemon_->log() : folder_ / "log")));
    }
  }

  // Leaves a good reply in `json_`. `request` is that of a search, which an error may quote.
  void read(const HttpReply& reply, const Request* request = nullptr) {
    const bool parsed = json_.parse(reply.body);
    if (parsed) throw_if_crashed();
    const auto error = parsed && json_.passes({service_.reply.error})
                           ? json_.text(service_.reply.error)
                           : std::nullopt;
    if (reply.status == 200 && !error) {
      if (parsed) return;
      throw UnansweredError(Reason::kInvalid, "reply", "not JSON: " + in_quotes(reply.body));
    }
    const std::string said = error.value_or(reply.body).substr(0, 2048);
    const auto says = [&](const Strings& phrases) {
      return request != nullptr && says_any(said, phrases, *request);
    };
    if (says(engine_.description.limit_messages) || reply.status == 413 || reply.status == 414)
      throw UnansweredError(Reason::kLimit, {}, said);
    if (reply.status == 400 || reply.status == 422 ||
        says(engine_.description.command_line.refusal_messages))
      throw UnansweredError(Reason::kRefused, {}, said);
    throw UnansweredError(Reason::kError, reply.status == 200 ? "" : std::to_string(reply.status),
                          said);
  }

  const Engine& engine_;
  const Service& service_;
  Path scratch_;
  Path folder_;
  Values values_;
  Strings prefixes_;
  std::string url_;
  pid_t server_ = 0;      // zero for a server that the user started
  uint64_t markers_ = 0;  // how many have been written
  std::optional<Daemon> daemon_;
  Descriptor borrowed_;  // open while the server is another process's
  HttpClient client_;
  JsonReply json_;
};

}  // namespace

std::unique_ptr<Searcher> open_server(const Engine& engine, const Workspace& workspace) {
  return std::make_unique<ServerSearcher>(engine, workspace);
}

}  // namespace harness
