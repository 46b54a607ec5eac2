// A searcher is one running engine with an index of one folder. It relays questions and answers;
// what to ask, and what the answers mean, is the same for a server and a probe.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "oracles/adapters/adapter.hpp"

namespace harness {

// Whatever an engine does instead of answering, from refusing a pattern to dying.
struct UnansweredError : std::exception {
  UnansweredError(Reason reason, std::string_view type, std::string_view message,
                  Pace pace = Pace::kPrompt) {
    answer.fail(reason, type, message);
    answer.pace = pace;
  }
  Answer answer;
};

struct SearchRequest {
  const Request* request = nullptr;
  Strings within{};   // files, and folders with a final slash; empty for everywhere
  uint64_t size = 0;  // hits per page; zero for all hits, with as many limits off as possible
  uint64_t offset = 0;
  std::string mode{};
};

struct Page {
  // Hits that follow each other in one file. Line 0 is a hit on its name.
  struct Run {
    std::string path;  // relative to the root
    std::vector<uint64_t> lines;
    bool operator==(const Run&) const = default;
  };
  // A match, in the engine's own unit. Only a search for spans has these.
  struct Mark {
    uint64_t line;
    int64_t start;
    int64_t end;
    auto operator<=>(const Mark&) const = default;
  };
  std::vector<Run> runs;
  size_t hits = 0;
  std::optional<bool> more;  // whether more hits remain, if the engine says
  bool partial = false;
  std::optional<uint64_t> total;
  Pace pace = Pace::kPrompt;
  std::map<std::string, std::vector<Mark>> marks{};  // by path
};

// Each call throws UnansweredError if the engine does not answer, and restarts a dead engine.
class Searcher {
 public:
  Searcher() = default;
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;
  virtual ~Searcher() = default;

  virtual Build describe() = 0;
  // `folder` holds what the description's `index` command made of the root.
  virtual void open(const Path& root, const Path& folder) = 0;
  // Returns once the engine has caught up with these edits to the root.
  virtual void update(std::span<const Event> edits) = 0;
  // Ends the engine in the way that lets it save its index, and starts it again from that.
  virtual void stop() = 0;
  virtual void resume() = 0;
  // Lets the other searchers that open this folder use this one's engine. False if they cannot.
  virtual bool share() { return false; }
  [[nodiscard]] virtual bool can_narrow(const Query& /*query*/) const { return false; }

  virtual Page search(const SearchRequest& ask, const TimeLimit& limit) = 0;
  // For each file, whether the engine lists it as indexed. All true if the engine keeps no list.
  virtual std::vector<bool> indexed(const Strings& files) = 0;
  // The files that this one imports; nothing if the engine keeps no graph.
  virtual std::optional<Strings> imports(const std::string& file) = 0;
};

// The engine must outlive these.
std::unique_ptr<Searcher> open_server(const Engine& engine, const Workspace& workspace);
std::unique_ptr<Searcher> open_search_probe(const Engine& engine);
std::unique_ptr<Searcher> open_searcher(const Engine& engine, const Workspace& workspace);

// Runs one of the description's commands on the root, with the index that `folder` holds.
void run_indexer(const Engine& engine, const Strings& arguments, const Path& root,
                 const Path& folder);
// Makes that index anew.
void index_afresh(const Engine& engine, const Path& root, const Path& folder);

// Asks for every hit in the request's texts, whose names have `prefix` before them in the index.
void search_texts(Searcher& searcher, const Engine& engine, const Request& request,
                  const std::string& prefix, const TimeLimit& limit, Reply& reply);

// The time limit for indexing. It is generous, since a query's deadline does not apply to it.
constexpr Seconds kIndexingLimit = std::chrono::hours(1);

}  // namespace harness
