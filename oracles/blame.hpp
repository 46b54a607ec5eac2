// Which side of a difference is wrong. Each is held to the specification of its own dialect.
#pragma once

#include "oracles/pair.hpp"

namespace harness {

enum class Standing : uint8_t { kRight, kWrong, kUnknown };

struct Standings {
  Standing engine = Standing::kUnknown;
  Standing reference = Standing::kUnknown;

  [[nodiscard]] Wrong wrong() const;
};

// Of a refusal, only whether the pattern compiles is judged.
Standings judge_answers(const Sides& sides, const Query& query, const Text& text,
                        const Difference& difference);
// For one line of a file, which only one side reports.
Standings judge_line(const Sides& sides, const Query& query, std::string_view line,
                     const Difference& difference);

// How closely this engine's answers can be compared with those of another dialect.
Strictness strictness_of(const Engine& side, const Query& query);

// Whether the specification is sure of the answer, and this is it.
bool is_as_specified(const Engine& side, const Query& query, const Text& text,
                     const Answer& answer);

inline bool raised_error(const Difference& difference) {
  return difference.engine.is(Reason::kError) || difference.reference.is(Reason::kError);
}

constexpr std::string_view kAsSpecified = "each side answers as its own dialect specifies";

// Why a difference with these standings is by design; empty if it is not. Rules and declared sets
// speak only where the specification leaves a side's answer open, and shows neither to be wrong.
std::string_view why_by_design(const Standings& standings, const DialectPair& dialects,
                               const Query& query, const Text& text, const Difference& difference);

// What the engine should answer, with no more detail than its build gives.
Answer specification_answer(const Engine& engine, const Query& query, const Text& text);
// What the engine should answer, as it is shown. Empty if the specification abstains.
std::string specified_answer(const Engine& engine, const Query& query, const Text& text);

}  // namespace harness
