#include "oracles/side.hpp"

#include "model/history.hpp"
#include "oracles/adapters/terms.hpp"

namespace harness {

void Side::finish_part(size_t first, size_t count, Patience patience) {
  const auto requests = std::span(requests_).subspan(first, count);
  const auto replies = std::span(replies_).subspan(first, count);
  by_terms_ ? finish_by_terms(*adapter_, requests, replies, patience)
            : adapter_->finish(requests, replies, patience);
}

void Side::finish(Patience patience) {
  finish_part(0, size_, patience);
  // A crash or a hang is the answer for every text of a request, so checking the first is enough.
  for (size_t i = 0; i < size_; ++i) {
    crashes_ += replies_[i].front().is(Reason::kCrash) ? 1 : 0;
    hangs_ += replies_[i].front().is(Reason::kHang) ? 1 : 0;
  }
}

std::span<Request> Side::prepare(std::span<const Case> cases) {
  size_ = cases.size();
  requests_.resize(std::max(requests_.size(), size_));
  replies_.resize(requests_.size());
  for (size_t i = 0; i < size_; ++i) {
    requests_[i].question = &cases[i];
    replies_[i].resize(cases[i].texts().size());
  }
  return {requests_.data(), size_};
}

const Reply& Side::ask(const Case& question, Strings patterns, Patience patience) {
  prepare({&question, 1}).front().patterns = std::move(patterns);
  start();
  finish(patience);
  return reply(0);
}

void Side::redo_with_steps(size_t number, const std::function<Strings(const Query&)>& spell,
                           Patience patience) {
  const Case& question = *requests_[number].question;
  // The adapter has played a history already.
  if (is_history(question)) return;
  std::vector<Case> calls = question.earlier;
  calls.push_back({question.query, question.own_texts});
  calls = merge_calls(calls);
  Side fresh(engine_, {scratch_});
  for (Request& request : fresh.prepare(calls)) request.patterns = spell(request.question->query);
  fresh.start();
  fresh.finish(patience);
  replies_[number].assign_range(
      std::span(fresh.reply(calls.size() - 1)).last(question.own_texts.size()));
}

}  // namespace harness
