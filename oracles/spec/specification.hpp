// The executable specification: what a dialect's manual says that a query answers. It is an oracle,
// written to be read and believed, so it has no optimiser and gives up on a budget.
//
//   reader.cpp, brackets.cpp        a pattern's tree as the dialect reads it, or a refusal
//   checks.cpp                      the refusals that depend on one part of it
//   class_strings.cpp               a class that holds strings, as an alternation
//   lookbehind.cpp, recursion.cpp   the refusals that depend on the whole pattern
//   sets.cpp, folding.cpp           which characters a set holds
//   subject.cpp                     what holds at one position
//   matcher.cpp, repeats.cpp        backtracking
//   full_folding.cpp                backtracking where one character equals several
//   posix_groups.cpp                the groups of the longest match
//   operations.cpp                  the first match, all matches, sets and so on
//   replace.cpp, split.cpp, partial.cpp
//   search.hpp                      what a search tool answers
//   specification.cpp               whether a query is modelled
#pragma once

#include <optional>
#include <span>

#include "oracles/spec/result.hpp"
#include "oracles/spec/setting.hpp"

namespace harness::spec {

class Specification {
 public:
  // The rules say where a stance that is not known here matters.
  Specification(Language language, const std::vector<Rule>& rules);

  // One result for each text.
  [[nodiscard]] std::vector<Result> answer(const Query& query, std::span<const Text> texts) const;
  [[nodiscard]] Result answer(const Query& query, const Text& text) const;
  // Only whether the dialect takes the query. If it does, the answer is empty.
  [[nodiscard]] Result read(const Query& query, const Text& text) const;

 private:
  [[nodiscard]] std::vector<Result> answer_formula(const Query& query,
                                                   std::span<const Text> texts) const;
  [[nodiscard]] Setting setting_for(const Query& query) const;
  void require_known_stances(const Query& query, const Text& text) const;

  // Each difference is judged, blamed and shown, so what is known of the last query is kept.
  struct Recent {
    Query query;
    std::optional<bool> may_meet_unknown{};  // on some text, a rule of `unknown_` may fit
    std::optional<Result> reading{};
    std::vector<std::pair<Text, Result>> results{};
  };
  Recent& recent(const Query& query) const;

  Language language_;
  Flags always_;
  std::vector<Rule> unknown_;
  mutable Recent recent_;
};

}  // namespace harness::spec
