#include "oracles/adapters/terms.hpp"

#include <deque>

namespace harness {

void finish_by_terms(Adapter& adapter, std::span<const Request> requests, std::span<Reply> replies,
                     Patience patience) {
  const auto is_boolean = [](const Request& request) {
    return request.question->query.operation == &kBoolean;
  };
  if (std::ranges::none_of(requests, is_boolean))
    return adapter.finish(requests, replies, patience);
  std::deque<Case> terms;
  std::vector<Request> asked;
  for (const Request& request : requests) {
    if (!is_boolean(request)) asked.push_back(request);
    for (size_t term = 0; is_boolean(request) && term < request.patterns.size(); ++term) {
      terms.push_back({term_of(request.question->query, term), request.question->own_texts});
      asked.push_back({&terms.back(), {request.patterns[term]}});
    }
  }
  std::vector<Reply> given;
  given.reserve(asked.size());
  for (const Request& request : asked) given.emplace_back(request.question->texts().size());
  adapter.finish(asked, given, patience);

  for (size_t i = 0, next = 0; i < requests.size(); ++i) {
    if (!is_boolean(requests[i])) {
      replies[i] = std::move(given[next++]);
      continue;
    }
    const Case& question = *requests[i].question;
    const auto own = std::span(given).subspan(next, requests[i].patterns.size());
    next += own.size();
    for (size_t text = 0; text < replies[i].size(); ++text) {
      std::vector<Answer> of_terms;
      for (const Reply& reply : own) of_terms.push_back(reply[text]);
      replies[i][text] = compose(question.query, question.own_texts[text], of_terms);
    }
  }
}

}  // namespace harness
