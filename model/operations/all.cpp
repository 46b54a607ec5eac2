// Every match in a subject, from left to right.
#include "model/case.hpp"

namespace harness {
namespace {

bool generate_all(Query& /*query*/, const Draw& draw) { return draw(16) == 0; }

// If the first match may end in different places, later ones may differ too, so ignore them.
std::optional<Kind> compare_all(const Answer& engine, const Answer& reference, Keeps keeps) {
  const bool agree = keeps == Keeps::kStart ? engine.spans()[0].start == reference.spans()[0].start
                                            : engine == reference;
  return agree ? std::nullopt : std::optional(Kind::kSpan);
}

// A later match is the first one from some offset: the second `a` of "aa" is the first from 1.
bool shrink_all(const Case& single, const Offer& offer) {
  const std::string& subject = single.text().content;
  for (size_t offset = 1; offset <= std::min<size_t>(subject.size(), 8); ++offset) {
    Case first = single;
    first.query.operation = &kFirstMatch;
    first.query.offset = offset;
    if (!is_continuation(subject[offset]) && offer(std::move(first))) return true;
  }
  return false;
}

}  // namespace

const Operation kAllMatches{"all", generate_all, compare_all, shrink_all};

}  // namespace harness
