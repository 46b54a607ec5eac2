// The way in which a difference is wrong. A step of the shrinker must keep it: a smaller case that
// is wrong in another way may well show another bug, which would then hide the first.
#pragma once

#include "model/answer.hpp"

namespace harness {

bool keeps_symptom(const Difference& before, const Difference& after);

}  // namespace harness
