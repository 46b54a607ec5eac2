// One run of an engine over a tree that changes, from its first start to its last search.
#pragma once

#include "oracles/adapters/indexed/searcher.hpp"

namespace harness {

class HistorySession {
 public:
  // The engine must outlive it.
  HistorySession(const Engine& engine, const Path& scratch);

  // Whether the history starts with all that has been played, so that it can go on from here.
  [[nodiscard]] bool leads_to(const Case& history) const;
  // Plays the rest of the steps, and then the search. Throws UnansweredError if the engine fails.
  void play(const Request& request, Reply& reply);

 private:
  void take(const Case& step);
  void edit(const Event& event);
  void catch_up();
  void search(const Request& request, Reply& reply);

  const Engine& engine_;
  Scratch scratch_;
  Workspace workspace_;
  Corpus tree_;                         // its files are those of the search under way
  Path folder_;                         // holds the index
  std::unique_ptr<Searcher> searcher_;  // null for a command, which runs anew for each search
  enum class State : uint8_t { kNew, kRunning, kStopped } state_ = State::kNew;
  std::vector<Case> played_;
  std::vector<Event> pending_;  // the edits that the engine has not caught up with
};

}  // namespace harness
