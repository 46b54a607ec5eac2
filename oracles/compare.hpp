// Whether two answers agree. "No answer" is never "agrees".
#pragma once

#include <optional>

#include "model/answer.hpp"
#include "model/case.hpp"

namespace harness {

// How much of an answer is compared, which is what both sides promise to give.
struct Strictness {
  Keeps keeps = Keeps::kCaptures;
  bool error_types = false;  // only two builds of one dialect name their errors alike
  const Operation* operation = &kFirstMatch;
};

// Whether there is anything to compare: neither side declined, and they did not both give up.
bool comparable(const Answer& engine, const Answer& reference);

// The answers must be comparable. Gives nothing if they agree.
std::optional<Kind> compare(const Answer& engine, const Answer& reference,
                            const Strictness& strictness);

// The lines that only one side reports.
std::vector<int64_t> differing_lines(const Answer& engine, const Answer& reference);

}  // namespace harness
