// Whether two answers agree. "No answer" is never "agrees".
#pragma once

#include <optional>

#include "model/answer.hpp"
#include "model/case.hpp"
#include "model/laws.hpp"

namespace harness {

// How much both sides promise.
struct Strictness {
  Keeps keeps = Keeps::kCaptures;
  bool error_types = false;  // only two builds of one dialect name their errors alike
  bool all_matches = false;  // the places are those of every match, not of groups
};

// Whether there is anything to compare: neither side passed, and they did not both give up.
bool comparable(const Answer& engine, const Answer& reference);

// For comparable answers. Gives nothing if they agree.
std::optional<Kind> compare(const Answer& engine, const Answer& reference,
                            const Strictness& strictness);

// Whether even a plain backtracking engine should manage the case, so that a hang or a limit is a
// fault.
bool is_small(const Query& query, const Text& text, Kind gave_up);

// Whether plain backtracking may rightly miss a deadline on one of the case's texts.
bool is_costly(const Case& question);

// The lines that only one side reports.
std::vector<int64_t> differing_lines(const Answer& engine, const Answer& reference);

}  // namespace harness
