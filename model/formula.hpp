// A boolean query over a query's patterns. It is stored as text, such as `1 and not (2 or *.c)`, in
// which a number is a pattern and `*.c` holds for the files with that extension.
#pragma once

#include "model/case.hpp"

namespace harness {

struct Formula {
  enum Type : uint8_t { kTerm, kFile, kNot, kGroup, kAnd, kOr };

  Type type = kTerm;
  size_t term = 0;          // which pattern, from 0
  std::string extension{};  // of kFile
  std::vector<Formula> operands{};
};

// How an engine writes a formula. Each part is a list of arguments; an empty one is an operator
// that the engine lacks.
struct FormulaSyntax {
  Strings term;  // with {pattern}
  Strings file;  // with {extension}
  Strings and_word, or_word, not_word, open, close;
  bool or_binds_tighter = false;
  bool per_file = false;      // the terms may hold on different lines
  bool only_filters = false;  // a query is one fixed string, and filters on files
  std::string forbidden;      // characters that a term cannot hold

  [[nodiscard]] bool has(Formula::Type type) const;
};

// Throws Error if the text is not a formula over so many patterns.
Formula parse_formula(std::string_view text, size_t patterns);
// As it is stored.
std::string print(const Formula& formula);
// With the brackets that the syntax needs, and those of each kGroup.
Strings print(const Formula& formula, const FormulaSyntax& syntax, const Strings& patterns);

// The lines of a file that the query's formula selects, from those that each pattern matches. If a
// pattern has no answer, that is the result.
Answer compose(const Query& query, const Text& file, std::span<const Answer> of_terms);
// The plain query for one of its patterns.
Query term_of(Query query, size_t number);

}  // namespace harness
