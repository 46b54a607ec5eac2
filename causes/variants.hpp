// The neighbours of a form: cases that are one change away from it.
#pragma once

#include <vector>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

// The case with one construct, flag or character replaced by a related one: `\W` by `\D`, a greedy
// repeat by a lazy one, `é` by `あ`. Both dialects admit each of them.
std::vector<Case> variants_of(const Case& single, const DialectPair& dialects);

// Cases that the shrinker would take to this one in a step: with a character more at either end of
// the text, another digit in it, or a greater count.
std::vector<Case> one_step_larger(const Case& single, const DialectPair& dialects);

// The case's own text, and many that are short or like it.
std::vector<Text> texts_around(const Case& single, const DialectPair& dialects);

}  // namespace harness
