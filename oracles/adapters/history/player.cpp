#include "oracles/adapters/history/player.hpp"

#include "model/history.hpp"
#include "oracles/adapters/history/session.hpp"
#include "oracles/adapters/indexed/service.hpp"

namespace harness {
namespace {

// Answers histories itself, and passes all else on.
class HistoryPlayer : public Adapter {
 public:
  HistoryPlayer(const Engine& engine, const Workspace& workspace, Edits edits)
      : engine_(engine),
        scratch_(workspace.scratch),
        edits_(edits),
        inner_(open_adapter(engine, workspace)) {}

  Build describe() override { return inner_->describe(); }
  [[nodiscard]] size_t batch_size() const override { return inner_->batch_size(); }

  void finish(std::span<const Request> requests, std::span<Reply> replies,
              Patience patience) override {
    std::vector<Request> plain;
    std::vector<Reply> answers;
    places_.clear();
    for (size_t i = 0; i < requests.size(); ++i) {
      if (is_history(*requests[i].question)) continue;
      places_.push_back(i);
      plain.push_back(requests[i]);
      answers.push_back(std::move(replies[i]));
    }
    for (size_t i = 0; i < requests.size(); ++i) {
      if (has(places_, i)) continue;
      edits_ == Edits::kPlayed ? play(requests[i], replies[i])
                               : ask_about_the_end(requests[i], replies[i]);
    }
    if (!plain.empty()) ask_inner(plain, answers, patience);
    for (size_t i = 0; i < places_.size(); ++i) replies[places_[i]] = std::move(answers[i]);
  }

  [[nodiscard]] const PagingResult* paging_result(size_t number) const override {
    const auto place = std::ranges::find(places_, number);
    if (place == places_.end()) return nullptr;
    return inner_->paging_result(static_cast<size_t>(place - places_.begin()));
  }

 private:
  void ask_inner(std::span<const Request> requests, std::span<Reply> replies, Patience patience) {
    inner_->start(requests);
    inner_->finish(requests, replies, patience);
  }

  void play(const Request& request, Reply& reply) {
    const Case& history = *request.question;
    (void)tree_after(history);  // it refuses a path outside the tree
    if (!engine_.description.url.empty())
      return fail_all(reply, Reason::kUnsupported, {}, "a running server's files cannot be edited");
    if (history_of(history.query, history.earlier, engine_.dialect).earlier != history.earlier)
      return fail_all(reply, Reason::kUnsupported, {}, "its `history` does not have these events");
    if (!session_ || !session_->leads_to(history)) session_.emplace(engine_, scratch_);
    try {
      session_->play(request, reply);
    } catch (const UnansweredError& failure) {
      std::ranges::fill(reply, failure.answer);
      session_.reset();
    }
  }

  // A file that has gone has no matching line.
  void ask_about_the_end(const Request& request, Reply& reply) {
    const Case& history = *request.question;
    const FileTree tree = tree_after(history);
    const auto is_there = [&](const Text& text) { return tree.files().contains(text.name); };
    Case now{history.query};
    std::ranges::copy_if(history.own_texts, std::back_inserter(now.own_texts), is_there);
    const Request asked{&now, request.patterns};
    Reply answers(now.own_texts.size());
    if (!answers.empty()) ask_inner({&asked, 1}, {&answers, 1}, Patience::kLong);
    for (size_t i = 0, next = 0; i < reply.size(); ++i)
      reply[i] = is_there(history.own_texts[i]) ? answers[next++] : Answer(Lines());
  }

  const Engine& engine_;
  Path scratch_;
  Edits edits_;
  std::unique_ptr<Adapter> inner_;
  std::optional<HistorySession> session_;
  std::vector<size_t> places_;  // of the last batch's requests that were passed on
};

}  // namespace

std::unique_ptr<Adapter> with_histories(const Engine& engine, const Workspace& workspace,
                                        Edits edits) {
  if (!engine.dialect.search) return open_adapter(engine, workspace);
  return std::make_unique<HistoryPlayer>(engine, workspace, edits);
}

std::string settle_history(Description& description, Dialect& dialect) {
  Upkeep& upkeep = description.upkeep;
  if (upkeep.update.empty()) upkeep.update = description.command_line.index;
  if (dialect.events.empty() || description.adapter == "search-probe") return {};
  if (description.adapter == "http") {
    const Service& service = *description.service;
    const bool can_tell = upkeep.marker || service.refresh || service.caught_up;
    return can_tell ? ""
                    : "needs a way to know that it has caught up with edits: `history.marker`, "
                      "`refresh` or `caught_up`";
  }
  if (description.adapter != "command" || description.command_line.index.empty())
    return "has a `history` but keeps no index";
  std::erase_if(dialect.events,
                [](const std::string& event) { return event == "restart" || event == "stop"; });
  return {};
}

}  // namespace harness
