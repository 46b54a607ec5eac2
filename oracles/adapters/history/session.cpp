#include "oracles/adapters/history/session.hpp"

#include <utility>

#include "model/dialect/dialect_pair.hpp"
#include "model/history.hpp"
#include "oracles/adapters/hits.hpp"

namespace harness {

HistorySession::HistorySession(const Engine& engine, const Path& scratch)
    : engine_(engine),
      scratch_(scratch),
      workspace_{scratch_.path()},
      tree_{scratch_.path() / "files", {}},
      folder_(shared_folder(workspace_, engine, tree_)),
      searcher_(engine.description.service ? open_searcher(engine, workspace_) : nullptr) {
  std::filesystem::create_directories(tree_.root);
}

bool HistorySession::leads_to(const Case& history) const {
  return std::ranges::mismatch(played_, history.earlier).in1 == played_.end();
}

void HistorySession::play(const Request& request, Reply& reply) {
  const Case& history = *request.question;
  while (played_.size() < history.earlier.size())
    take(played_.emplace_back(history.earlier[played_.size()]));
  played_.push_back(step_of(history.query));
  catch_up();
  search(request, reply);
}

void HistorySession::take(const Case& step) {
  const Event event = step.event.value_or(Event());
  if (event.type == Event::kInitial) return edit(event);
  // A restart of a stopped engine only starts it.
  const bool was_stopped = state_ == State::kStopped;
  if (!event.is_edit() || state_ == State::kNew) catch_up();
  if (event.is_edit()) {
    edit(event);
    pending_.push_back(event);
  } else if (event.type == Event::kStop || (event.type == Event::kRestart && !was_stopped)) {
    searcher_->stop();
    state_ = State::kStopped;
    if (event.type == Event::kRestart) catch_up();
  } else if (!step.event) {
    // This search is compared as a case of its own. Here it only leaves its traces in the engine.
    Reply ignored(step.own_texts.size());
    search({&step, spelt_in(engine_.dialect, step.query)}, ignored);
  }
}

void HistorySession::edit(const Event& event) {
  namespace fs = std::filesystem;
  const Path file = tree_.root / event.file;
  if (event.type == Event::kDelete) return void(fs::remove_all(file));
  if (event.type == Event::kRename) {
    fs::create_directories((tree_.root / event.to).parent_path());
    return fs::rename(file, tree_.root / event.to);
  }
  fs::create_directories(file.parent_path());
  // An index may read a recent file again whatever its time says, which would hide a stale entry.
  // So the initial files are old, and no two are of one age.
  const auto time = event.type == Event::kRewrite
                        ? fs::last_write_time(file)
                        : fs::file_time_type::clock::now() - std::chrono::days(played_.size());
  write_file(file, event.content);
  if (event.type != Event::kWrite) fs::last_write_time(file, time);
}

void HistorySession::catch_up() {
  const State before = std::exchange(state_, State::kRunning);
  if (before == State::kNew && searcher_) {
    index_afresh(engine_, tree_.root, folder_);
    searcher_->open(tree_.root, folder_);
  } else if (before == State::kNew) {
    // A command indexes a corpus when it is first asked about it.
    const Case first = step_of(Query{{literal('a')}});
    Reply ignored(1);
    search({&first, {"a"}}, ignored);
  } else if (before == State::kStopped) {
    searcher_->resume();
  }
  if (pending_.empty()) return;
  const std::vector<Event> edits = std::exchange(pending_, {});
  searcher_ ? searcher_->update(edits)
            : run_indexer(engine_, engine_.description.upkeep.update, tree_.root, folder_);
}

void HistorySession::search(const Request& request, Reply& reply) {
  const Case& question = *request.question;
  if (searcher_) {
    search_texts(*searcher_, engine_, request, "", Seconds(engine_.description.timeout), reply);
    return leave_out(files_skipped(engine_, question.own_texts), reply);
  }
  tree_.files = question.own_texts;
  const Case in_place{question.query, {}, &tree_};
  const Request asked{&in_place, request.patterns};
  open_adapter(engine_, workspace_)->finish({&asked, 1}, {&reply, 1}, Patience::kLong);
}

}  // namespace harness
