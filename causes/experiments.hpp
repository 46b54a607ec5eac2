// What a form's bug needs, found by experiment. Whatever survived shrinking is needed, and the
// experiments find what else would do in its place, and whether one mistake explains it.
#pragma once

#include "causes/proof.hpp"
#include "causes/resemblance.hpp"
#include "shrinkers/shrinker.hpp"

namespace harness {

Cover find_cover(const DifferingCase& form, const DialectPair& dialects, const Evaluate& evaluate,
                 const Specify& specify);

// Takes the cover's mistake out if it predicts a wrong answer on one of these cases, where in truth
// the sides agree. It would pass off as known a later bug that does give that answer.
void check_mistake(Cover& cover, std::span<const Case> cases, std::span<const Differences> outcomes,
                   const DialectPair& dialects, const Specify& specify);

}  // namespace harness
