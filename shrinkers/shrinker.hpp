// Reduces pattern, flags and text together while the difference keeps its symptom. The
// result depends only on the case and the engines' answers: never on timing, or on how candidates
// are batched.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "shrinkers/passes.hpp"

namespace harness {

// The differences on the texts of one candidate.
using Differences = std::vector<Difference>;
using Evaluate = std::function<std::vector<Differences>(std::span<const Case>)>;

struct ShrinkOptions {
  size_t batch = 1;        // the most candidates worth evaluating at once
  uint64_t budget = 4000;  // in evaluations
  bool only_cuts = false;  // cut flags, nodes and text, but make nothing plainer
  bool eager = false;      // a batch costs little more than one candidate, so each is filled
  // Asked before every step: true ends the shrink there.
  std::function<bool(const DifferingCase&)> recognised{};
  std::function<bool()> out_of_time{};
};

// A difference on some text of a case that may have many.
struct RawDifference {
  Case question;
  Difference difference;

  // Returns the case with only the text that differs, without running it again.
  [[nodiscard]] DifferingCase alone() const;
};

// Adds to `met` the first difference of each family that it lacks, except the family of `kind`.
void note_other_families(const Case& question, const Differences& differences, Kind kind,
                         std::vector<RawDifference>& met);

struct Shrunk {
  DifferingCase best;
  bool finished = false;  // false if the budget or the time ran out
  uint64_t evaluations = 0;
  std::vector<RawDifference> met{};  // the first of each other family that showed on the way
};

// Narrows a raw difference to one text. Gives nothing if it does not repeat on any text alone.
std::optional<DifferingCase> isolate(const RawDifference& raw, const Evaluate& evaluate);

Shrunk shrink(DifferingCase start, const DialectPair& dialects, const Evaluate& evaluate,
              const ShrinkOptions& options);

// Tidies a query after an edit. False if either side's dialect does not admit it.
bool make_runnable(Query& query, const DialectPair& dialects);
// Variations of one file need names of their own to be searched together.
void name_files_apart(Case& candidate);

// The first of the differences that is of this family; null if there is none.
const Difference* find_family(const Differences& differences, Kind kind);

}  // namespace harness
