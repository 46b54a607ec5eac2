// The features that only a search has: those of its ignore rules, its tree and its formula.
#pragma once

#include "model/case.hpp"

namespace harness {

inline constexpr auto kRuleTraits = std::to_array<std::string_view>(
    {"negated rule", "anchored rule", "folder rule", "double star", "wildcard", "bracket", "escape",
     "blank in a rule", "carriage return in a rule", "byte order mark", "second rule",
     "nested ignore file"});
inline constexpr auto kQueryTraits =
    std::to_array<std::string_view>({"subfolder", "hidden file", "earlier file", "AND", "OR", "NOT",
                                     "bracketed term", "file filter", "line feed in its template"});

using Traits = std::vector<std::string_view>;
Traits search_traits(const Query& query, const Text& text);

}  // namespace harness
