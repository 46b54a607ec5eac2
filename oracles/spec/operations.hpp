// What each operation answers for one subject. All are short functions over the matcher.
#pragma once

#include "oracles/spec/matcher.hpp"

namespace harness::spec {

// One subject under one way of settling the open questions.
struct Reading {
  const Subject& subject;
  const Setting& setting;
  Doubts& doubts;
  Budget& budget;

  [[nodiscard]] Matcher matcher(const Pattern& pattern) const {
    return {pattern, subject, setting, doubts, budget};
  }
  // The bytes of the subject between two positions.
  [[nodiscard]] std::string text(size_t start, size_t end) const;
};

// Calls `run` once for each way of settling the open questions that it meets, and abstains unless
// all give one answer.
Answer in_every_reading(std::string_view bytes, const Setting& setting,
                        const std::function<Answer(const Reading&)>& run);

Answer answer_for_subject(std::span<const Pattern> patterns, std::string_view bytes,
                          const Query& query, const Setting& setting);

template <typename... Constructs>
bool uses(const Pattern& pattern, Constructs... constructs) {
  return find_term(pattern.root, [&](const Term& term) { return (term.is(constructs) || ...); }) !=
         nullptr;
}

Answer as_groups(const Captures& captures, const Subject& subject);
// The one group with this name; nothing if there is none.
std::optional<uint32_t> group_named(const Pattern& pattern, const std::string& name);
// The matches that an iterator gives, by this stance on `iteration`.
std::vector<Captures> all_matches(const Pattern& pattern, const Reading& reading, size_t from,
                                  std::string_view stance);

// In replace.cpp, split.cpp and partial.cpp.
Answer replaced(const Pattern& pattern, const Reading& reading, const Query& query);
Answer split_up(const Pattern& pattern, const Reading& reading, uint64_t limit);
Answer partial_match(const Pattern& pattern, std::string_view bytes, const Query& query,
                     const Setting& setting);

}  // namespace harness::spec
