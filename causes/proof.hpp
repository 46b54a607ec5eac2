// The two ways to show that a difference is a known bug. It shrinks to a form that the bug's entry
// lists. Or the bug is a *mistake*, one construct taken for another, and the specification gives
// the engine's very answer once it makes that mistake too.
#pragma once

#include <functional>

#include "causes/resemblance.hpp"
#include "shrinkers/passes.hpp"

namespace harness {

// The same for two cases if one is the other with its characters renamed. A character is renamed
// only to one of its own kind and width, and ASCII only if it is a letter of the pattern.
std::string form_key(const Case& single, const DialectPair& dialects);

// The specification's answer for the engine's dialect. It is `unsupported` where that abstains.
using Specify = std::function<Answer(const Query&, const Text&)>;

// The mistakes that an engine could make of the query's constructs, such as "end as text-end".
Strings mistakes_in(const Query& query);

// Whether the words have the form "CONSTRUCT as CONSTRUCT|nothing|case-sensitive".
bool is_mistake(std::string_view words);

// A cover's mistake holds on any text, but only where the pattern and flags meet its needs.
bool mistake_applies(const Cover& cover, const Features& features);

// The query as an engine with this mistake reads it.
Query mistaken(Query query, std::string_view mistake, const DialectPair& dialects);

}  // namespace harness
