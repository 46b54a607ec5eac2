#include "model/history.hpp"

#include "support/error.hpp"

namespace harness {
namespace {

bool is_inside_tree(const std::string& path) {
  return !has(path, '\0') && std::ranges::none_of(split(path, "/"), [](std::string_view part) {
    return part.empty() || part == "." || part == "..";
  });
}

}  // namespace

bool is_at_or_below(const std::string& path, const std::string& top) {
  return path == top || path.starts_with(top + "/");
}

Case step_of(Event event) { return {.query = {}, .event = std::move(event)}; }

Case step_of(Query query) { return {std::move(query), {{"", std::string(kPlainFileName)}}}; }

std::optional<Event::Type> event_named(std::string_view name) {
  const auto* found = std::ranges::find(Event::kNames, name);
  if (found == Event::kNames.end()) return std::nullopt;
  return static_cast<Event::Type>(found - Event::kNames.begin());
}

Event::Type chief_event(const StoredCase& history) {
  Event::Type chief = Event::kInitial;
  for (const StoredCase& step : history.earlier) {
    if (step.event) chief = std::max(chief, step.event->type);
  }
  return chief;
}

bool FileTree::apply(const Event& event) {
  if (event.type == Event::kInitial && (started_ || files_.contains(event.file))) return false;
  if (event.type == Event::kStop && stopped_) return false;
  if (event.is_edit() && !edit(event)) return false;
  if (!event.is_edit()) stopped_ = event.type == Event::kStop;
  started_ |= event.type != Event::kInitial;
  return true;
}

bool FileTree::is_followed(const Event& event, const Dialect& dialect) const {
  return has(dialect.events, event.name()) &&
         !(stopped_ && has(dialect.unseen_while_stopped, event.name()));
}

std::vector<Text> FileTree::texts() const {
  std::vector<Text> all;
  all.reserve(ever_.size());
  for (const std::string& file : ever_)
    all.push_back({files_.contains(file) ? files_.at(file) : "", file});
  return all;
}

// Whether a file could be put there: it is no folder, and none of its folders is a file.
bool FileTree::has_room_for(const std::string& path) const {
  return is_inside_tree(path) && !folders_.contains(path) &&
         std::ranges::none_of(files_,
                              [&](const auto& file) { return path.starts_with(file.first + "/"); });
}

bool FileTree::edit(const Event& event) {
  const auto file = files_.find(event.file);
  const bool is_file = file != files_.end();
  if (event.has_content()) {
    const bool same_size = is_file && file->second.size() == event.content.size();
    if (!has_room_for(event.file) || (event.type == Event::kRewrite && !same_size)) return false;
    files_[event.file] = event.content;
    ever_.insert(event.file);
    add_parents(event.file);
    return true;
  }
  if (!is_file && !folders_.contains(event.file)) return false;
  if (event.type == Event::kRename &&
      (!has_room_for(event.to) || is_at_or_below(event.to, event.file) ||
       (!is_file && files_.contains(event.to))))
    return false;
  move(event.file, event.type == Event::kRename ? event.to : "");
  return true;
}

void FileTree::add_parents(const std::string& path) {
  for (size_t slash = 0; (slash = path.find('/', slash + 1)) != std::string::npos;)
    folders_.insert(path.substr(0, slash));
}

// With no `to`, it is deleted.
void FileTree::move(const std::string& from, const std::string& to) {
  for (const auto& [file, content] : std::map(files_)) {
    if (!is_at_or_below(file, from)) continue;
    files_.erase(file);
    if (!to.empty()) files_[*ever_.insert(to + file.substr(from.size())).first] = content;
  }
  for (const std::string& folder : std::set(folders_)) {
    if (!is_at_or_below(folder, from)) continue;
    folders_.erase(folder);
    if (!to.empty()) folders_.insert(to + folder.substr(from.size()));
  }
  add_parents(to);
}

template <typename AnyCase>
FileTree tree_after(const AnyCase& history) {
  FileTree tree;
  for (size_t i = 0; i < history.earlier.size(); ++i) {
    if (tree.take(history.earlier[i])) continue;
    throw Error("step {} of the history, `{}`, cannot follow the steps before it", i + 1,
                history.earlier[i].event.value_or(Event()).name());
  }
  return tree;
}
template FileTree tree_after(const Case&);
template FileTree tree_after(const StoredCase&);

Case history_of(Query query, std::span<const Case> steps, const Dialect& dialect) {
  Case history{std::move(query)};
  FileTree tree;
  for (const Case& step : steps) {
    if ((!step.event || tree.is_followed(*step.event, dialect)) && tree.take(step))
      history.earlier.push_back(step);
  }
  history.own_texts = tree.texts();
  return history;
}

std::vector<Case> merge_calls(std::span<const Case> calls) {
  std::vector<Case> merged;
  for (const Case& call : calls) {
    if (merged.empty() || merged.back().query != call.query) merged.push_back({call.query});
    merged.back().own_texts.append_range(call.own_texts);
  }
  return merged;
}

}  // namespace harness
