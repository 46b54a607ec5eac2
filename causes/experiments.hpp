// What a form's bug needs, found by experiment. Whatever survived shrinking is needed, and the
// experiments find what else would do in its place, and whether one mistake explains it.
#pragma once

#include "causes/proof.hpp"
#include "causes/resemblance.hpp"
#include "shrinkers/shrinker.hpp"

namespace harness {

Cover find_cover(const DifferingCase& form, const DialectPair& dialects, const Evaluate& evaluate,
                 const Specify& specify);

}  // namespace harness
