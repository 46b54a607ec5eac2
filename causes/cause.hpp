// What is essential to a shrunk failure, found by experiment. Whatever survived shrinking is
// needed; the experiments find what could stand in its place, and a rewrite that steps around the
// bug.
#pragma once

#include <string>
#include <vector>

#include "causes/cover.hpp"
#include "shrinkers/shrinker.hpp"

namespace harness {

struct Cause {
  Cover cover;
  Strings cures{};       // every law and mistake under which the two sides agree on this form
  std::string varies{};  // a note for people, such as "any letter"
  bool operator==(const Cause&) const = default;
};

// The cause that covers exactly these features, with no experiment.
Cause plain_cause(Kind kind, const Features& features);

Cause find_cause(const DifferingCase& shrunk, const DialectPair& dialects,
                 const Evaluate& evaluate);

// Steps around a bug by a law, or has the reference imitate a mistake. False if it does not apply.
bool apply_cure(Query& query, std::string_view cure, const DialectPair& dialects);

// Cuts out the middle of the text, so it is shorter than the cover needs. False if it cannot.
bool cut_below_size(Case& single, const Cover& cover);

// Whether the cure (a law or a mistake) applies to the case and makes the two sides agree.
bool is_cured(Case single, std::string_view cure, const DialectPair& dialects,
              const Evaluate& evaluate);

// Whether the cause needs a feature that is missing from `before`, and that the shrinker's bold
// steps may have introduced (see Shrunk::cautious).
bool was_brought_in(const Cause& cause, const Features& before);

// The cause in words, such as "needs: lazy-repeat inside atomic; any letter".
std::string describe(const Cause& cause);

// The smallest part of a case that has what the cause needs, with no other flags. If that alone
// differs, the case holds the known bug. Gives nothing if no part is smaller than the whole.
std::optional<Case> smallest_part_with_needs(const Case& single, const Cause& cause,
                                             const DialectPair& dialects);

}  // namespace harness
