// A history is a search whose earlier steps edit the files under a live index. Its texts are the
// files as they now are, and an empty one for each name that has gone, so that a hit there differs.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "model/dialect/dialect.hpp"

namespace harness {

// What the files of a history are made of. They are of one length, so that a rewrite can keep a
// file's size, and they share no trigram.
constexpr std::array<std::string_view, 6> kHistoryWords{"alpha", "bravo", "cider",
                                                        "dough", "emcee", "flint"};

template <typename AnyCase>
bool is_history(const AnyCase& question) {
  return std::ranges::any_of(question.earlier,
                             [](const AnyCase& step) { return step.event.has_value(); });
}

bool is_at_or_below(const std::string& path, const std::string& top);

Case step_of(Event event);
Case step_of(Query query);
std::optional<Event::Type> event_named(std::string_view name);

// The most particular of its events, which is taken for the cause of a difference.
Event::Type chief_event(const StoredCase& history);

// The files that the steps so far have left, and whether the engine is running.
class FileTree {
 public:
  // False, with nothing changed, if the event cannot happen now, or names a path outside the tree.
  bool apply(const Event& event);
  // Applies a step of either sort. A search starts the engine, as an update does.
  template <typename AnyCase>
  bool take(const AnyCase& step) {
    return apply(step.event.value_or(Event()));
  }
  // Whether an engine with this dialect is meant to follow the event, if it comes next.
  [[nodiscard]] bool is_followed(const Event& event, const Dialect& dialect) const;

  [[nodiscard]] const std::map<std::string, std::string>& files() const { return files_; }
  [[nodiscard]] const std::set<std::string>& folders() const { return folders_; }
  // Each file that there has ever been, in order of name.
  [[nodiscard]] std::vector<Text> texts() const;

 private:
  [[nodiscard]] bool has_room_for(const std::string& path) const;
  bool edit(const Event& event);
  void add_parents(const std::string& path);
  void move(const std::string& from, const std::string& to);

  std::map<std::string, std::string> files_;
  std::set<std::string> folders_;
  std::set<std::string> ever_;
  bool started_ = false;
  bool stopped_ = false;
};

// The tree at the end of a history. Throws Error at a step that cannot happen.
template <typename AnyCase>
FileTree tree_after(const AnyCase& history);

// The query after those of the steps that can happen, and that the engine is meant to follow.
Case history_of(Query query, std::span<const Case> steps, const Dialect& dialect);

// Joins consecutive calls with one query, so that they share a request and a compiled pattern.
std::vector<Case> merge_calls(std::span<const Case> calls);

}  // namespace harness
