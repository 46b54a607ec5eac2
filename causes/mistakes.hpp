// Guesses at what an engine does in place of what a pattern says, written as "end as text-end".
// A law steps around a bug; a mistake imitates it. If the reference, given the mistaken pattern,
// answers just as the engine does, then the mistake explains the whole of a difference.
#pragma once

#include <string_view>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

// The mistakes that an engine could make of the query's constructs.
Strings mistakes_in(const Query& query);

// Whether it is a construct's name, "as", and then another's, "nothing" or "case-sensitive".
bool is_mistake(std::string_view words);

// Gives the reference alone the mistaken patterns. False if there is nothing to mistake.
bool imitate(Query& query, std::string_view mistake, const DialectPair& dialects);

}  // namespace harness
