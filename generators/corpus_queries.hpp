// Queries taken from real text, as a person searching it would type them.
#pragma once

#include <string>
#include <string_view>

#include "generators/patterns.hpp"

namespace harness {

// A line with something on it, without its line ending, and cut to a length that fits in a query.
// Empty if several tries find none.
std::u32string draw_line(Dice& dice, const Corpus& corpus);

// An identifier, a substring, the whole line, a run of punctuation or a run of non-ASCII text. One
// of under three characters mostly comes with its neighbours.
std::u32string draw_term(Dice& dice, std::u32string_view line);

// The term as it is, or in another case.
std::u32string recase(Dice& dice, const Unicode& unicode, std::u32string term);

// A pattern that the term should match, with some of its characters widened to sets and repeats.
Node generalise(Dice& dice, const DialectPair& dialects, PatternMaker& maker,
                std::u32string_view term);

}  // namespace harness
