// Cases that are one change away from a shrunk one. Those that still differ in the same way show
// what could stand in for each thing that the cause needs.
#pragma once

#include <vector>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

struct Variant {
  Case single;
  // The replacement alone, without the rest of the cause. If it differs too, it has its own bug.
  std::optional<Case> control{};
  char32_t character = 0;  // the character that was put in
};

// Replaces a construct with a related one: `\W` with `\D`, greedy with lazy, `a?` with `a|`.
std::vector<Variant> with_kindred_constructs(const Case& single, const DialectPair& dialects);

// Replaces one member of a class with another set, as in `[a\d]` to `[a\s]`, on new texts.
std::vector<Variant> with_other_members(const Case& single, const DialectPair& dialects);

// Replaces a part that can match empty with unrelated constructs. In an engine with several
// matchers or a fast path, some bugs need only some construct that the fast path cannot handle.
std::vector<Variant> with_stand_ins(const Case& single, const DialectPair& dialects);

std::vector<Variant> with_other_flags(const Case& single, const DialectPair& dialects);

// Replaces the least plain character, the likeliest to be needed, with one of each kind.
std::vector<Variant> with_other_characters(const Case& single, const DialectPair& dialects);

// Replaces each non-ASCII character with one letter per byte. No variants if there is none.
std::vector<Variant> with_letters_for_bytes(const Case& single, const DialectPair& dialects);

// Replaces two characters that case-fold together oddly, like `ſ` and `s`, with other such pairs.
std::vector<Variant> with_other_folds(const Case& single, const DialectPair& dialects);

// The case's own text, and many that are short or like it.
std::vector<Text> texts_around(const Case& single, const DialectPair& dialects);

}  // namespace harness
