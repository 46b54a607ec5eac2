// Guesses at what an engine does in place of what a pattern says, written as "end as text-end".
// A law steps around a bug; a mistake imitates it. If the reference, given the mistaken pattern,
// answers just as the engine does, then the mistake explains the whole of a difference.
#pragma once

#include <string_view>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

// The mistakes that an engine could make of the query's constructs.
Strings mistakes_in(const Query& query);

// Whether the words have the form "CONSTRUCT as CONSTRUCT|nothing|case-sensitive".
bool is_mistake(std::string_view words);

// Applies the mistake to the reference's patterns only. False if it cannot be applied.
bool imitate(Query& query, std::string_view mistake, const DialectPair& dialects);

}  // namespace harness
