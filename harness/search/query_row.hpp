// What a report lists of each query on a corpus.
#pragma once

#include <cstdint>
#include <string>

#include "oracles/pair.hpp"

namespace harness {

// What a query's author says of it.
struct Annotation {
  std::string why;
  std::string known;  // why it may differ
  std::string place;  // "FILE:LINE"
};

struct QueryRow {
  std::string source;
  uint64_t number = 0;
  std::string corpus;  // the name of its folder
  std::string query;   // as the engine got it
  Strings flags;
  uint64_t engine_lines = 0;  // matching lines, in the files that were compared
  uint64_t reference_lines = 0;
  uint64_t unchecked_lines = 0;  // the reference's lines that lie past a limit of the engine
  std::string difference;        // its kind; empty if the sides agree
  Strings samples;               // as in "miss src/a.c:3: int main"
  std::string why;
  std::string known;
  std::string place;
};

QueryRow row_for(const DialectPair& dialects, const Case& question, const Comparison& comparison,
                 const Annotation& annotation);

// A `known` excuses wrong answers and refusals, and never a crash or a fault in paging.
constexpr bool is_excusable(Kind kind) { return is_wrong_answer(kind) || is_refusal(kind); }

}  // namespace harness
