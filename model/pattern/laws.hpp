// Rewrites that keep a pattern's meaning. They give an engine with no peer something to be compared
// with.
#pragma once

#include <span>
#include <string_view>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

// Where in a pattern a law is being tried.
struct Site {
  const DialectPair* dialects;
  bool root;
  bool in_lookbehind;  // whose width must stay as plain to the engine as it was
  bool committed;      // inside an atomic construct, where the order of trying decides what matches
  bool folding;        // case may be ignored here
};

struct Law {
  std::string_view name;
  Keeps keeps;
  // Rewrites the node and returns true, if the law applies to it.
  bool (*apply)(Node& node, const Site& site);
};

std::span<const Law> laws();
Strings law_names();
// Throws Error for an unknown name.
const Law& law_named(std::string_view name);
// How much of an answer the law keeps for these dialects.
Keeps kept_by(std::string_view law, const DialectPair& dialects);

// Applies the law wherever it holds. False, with the query unchanged, if that is nowhere.
bool rewrite(Query& query, std::string_view law, const DialectPair& dialects);

}  // namespace harness
