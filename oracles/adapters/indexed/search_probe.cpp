// The searcher for a search probe: the lines of docs/search-probe-protocol.md.
#include <unordered_set>

#include "oracles/adapters/indexed/json_reply.hpp"
#include "support/escapes.hpp"

namespace harness {
namespace {

constexpr Seconds kProbeStartUp{30};

class ProbeSearcher : public Searcher {
 public:
  explicit ProbeSearcher(const Engine& engine) : engine_(engine) {}

  Build describe() override {
    if (!child_) launch();
    return {"", version_};
  }

  void open(const Path& root, const Path& folder) override {
    root_ = root;
    folder_ = folder;
    prefixes_ = {root / "", "./"};
    if (!child_) launch();
    exchange(opening("index"), kIndexingLimit);
  }

  // A probe is sent only the requests that it has offered to take. Any other indexes again.
  void update(std::span<const Event> edits) override {
    run_indexer(engine_, engine_.description.upkeep.update, root_, folder_);
    if (!has(offers_, "update")) return put(opening("index"), kIndexingLimit);
    Strings listed;
    for (const Event& edit : edits) {
      listed.push_back(fmt::format(
          R"({{"event":"{}","file":{}{}}})", edit.has_content() ? "write" : edit.name(),
          json_string(edit.file), edit.to.empty() ? "" : R"(,"to":)" + json_string(edit.to)));
    }
    put(fmt::format(R"({{"op":"update","edits":[{}]}})", join(listed, ",")), kIndexingLimit);
  }

  void stop() override {
    if (has(offers_, "save")) put(R"({"op":"save"})", kIndexingLimit);
    child_.reset();
  }

  void resume() override {
    launch();
    exchange(opening(has(offers_, "load") ? "load" : "index"), kIndexingLimit);
  }

  Page search(const SearchRequest& ask, const TimeLimit& limit) override {
    const Query& query = ask.request->question->query;
    const std::string paging = ask.size == 0
                                   ? ""
                                   : fmt::format(R"(,"size":{},"offset":{},"mode":{})", ask.size,
                                                 ask.offset, json_string(ask.mode));
    put(fmt::format(R"({{"op":"{}","patterns":{},"flags":{},"native":{},"globs":{}{}}})",
                    ask.size == 0 ? "search" : "page", json_strings(ask.request->patterns),
                    json_strings(query.flags.names()), json_string(query.native),
                    json_strings(query.native.empty() ? query.globs : Strings()), paging),
        limit);
    Page page = json_.page({.path = "/hits/*/0",
                            .line = "/hits/*/1",
                            .total = "/total",
                            .more = {{"/more"}},
                            .partial = {{"/partial"}}},
                           prefixes_);
    page.pace = pace_;
    return page;
  }

  std::vector<bool> indexed(const Strings& files) override {
    const auto listed = files_from(R"({"op":"files"})");
    std::unordered_set<std::string> names;
    if (listed) names.insert(listed->begin(), listed->end());
    std::vector<bool> known;
    for (const std::string& file : files) known.push_back(!listed || names.contains(file));
    return known;
  }

  std::optional<Strings> imports(const std::string& file) override {
    return files_from(fmt::format(R"({{"op":"imports","file":{}}})", json_string(file)));
  }

 private:
  [[nodiscard]] std::string opening(std::string_view op) const {
    return fmt::format(R"({{"op":"{}","root":{},"index":{}}})", op, json_string(root_.string()),
                       json_string((folder_ / "index").string()));
  }

  std::optional<Strings> files_from(const std::string& request) {
    try {
      put(request, kIndexingLimit);
    } catch (const UnansweredError& failure) {
      if (failure.answer.is(Reason::kUnsupported)) return std::nullopt;
      throw;
    }
    return json_.files("/files/*", prefixes_);
  }

  void launch() {
    child_.emplace(engine_.command(engine_.description.command), true);
    try {
      receive(kProbeStartUp);
    } catch (const UnansweredError& failure) {
      throw Error("engine `{}` wrote no first line (does it flush?): {}\n{}", engine_.label,
                  show(failure.answer), failure.answer.message);
    }
    version_ = json_.text("/version").value_or("");
    offers_.clear();
    for (int i = 0; const auto offer = json_.text(fmt::format("/offers/{}", i)); ++i)
      offers_.push_back(*offer);
    if (version_.empty())
      throw Error(R"(the first line of engine `{}` must be like {{"version": "1.0"}})",
                  engine_.label);
  }

  void put(const std::string& request, const TimeLimit& limit) {
    if (!child_) {
      launch();
      exchange(opening("index"), kIndexingLimit);
    }
    exchange(request, limit);
  }

  void exchange(const std::string& request, const TimeLimit& limit) {
    child_->send(request + '\n');
    receive(limit);
    for (const auto& [pointer, reason] :
         {std::pair("/refused", Reason::kRefused), std::pair("/error", Reason::kError),
          std::pair("/limit", Reason::kLimit), std::pair("/unsupported", Reason::kUnsupported)}) {
      if (const auto message = json_.text(pointer)) throw UnansweredError(reason, {}, *message);
    }
  }

  void receive(const TimeLimit& limit) {
    Timer timer(limit);
    std::string& output = child_->output;
    for (size_t searched = 0; output.find('\n', searched) == std::string::npos;) {
      searched = output.size();
      const Child::Event event = child_->wait(timer);
      if (event == Child::Event::kOutput) continue;
      const std::string status = child_->cause_of_death();
      const std::string said = child_->errors;
      child_.reset();
      if (event == Child::Event::kEnded) throw UnansweredError(Reason::kCrash, status, said);
      throw UnansweredError(Reason::kHang, {}, said, timer.pace());
    }
    pace_ = timer.pace();
    // Two lines do not parse as one JSON value, so this also catches an unrequested line.
    if (!json_.parse(output))
      throw Error("engine `{}` must answer with one line of JSON, not {}", engine_.label,
                  in_quotes(output));
    output.clear();
  }

  const Engine& engine_;
  std::optional<Child> child_;
  std::string version_;
  Strings offers_;
  Path root_;
  Path folder_;
  Strings prefixes_;
  JsonReply json_;
  Pace pace_ = Pace::kPrompt;
};

}  // namespace

std::unique_ptr<Searcher> open_search_probe(const Engine& engine) {
  return std::make_unique<ProbeSearcher>(engine);
}

}  // namespace harness
