// Cases that are one change away from a shrunk one. Those that still differ in the same way show
// what could stand in for each thing that the cause needs.
#pragma once

#include <vector>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

struct Variant {
  Case single;
  // What was put in, without the rest of the cause. If that differs too, it has a bug of its own.
  std::optional<Case> control{};
  char32_t character = 0;  // the character that was put in
};

// A construct gives way to its kin: `\D` for `\W`, lazy for greedy, an empty branch for `?`.
std::vector<Variant> with_kindred_constructs(const Case& single, const DialectPair& dialects);

// One member of a class gives way to another set, as in `[a\s]` for `[a\d]`, on new texts.
std::vector<Variant> with_other_members(const Case& single, const DialectPair& dialects);

// A part that can match nothing gives way to unrelated ones. An engine with several matchers, or a
// fast path, has bugs that need just any construct that the fast path cannot do.
std::vector<Variant> with_stand_ins(const Case& single, const DialectPair& dialects);

std::vector<Variant> with_other_flags(const Case& single, const DialectPair& dialects);

// The least plain character, which is the one that may be needed, gives way to one of each kind.
std::vector<Variant> with_other_characters(const Case& single, const DialectPair& dialects);

// Each character past ASCII gives way to as many letters as it has bytes. Nothing if there is none.
std::vector<Variant> with_letters_for_bytes(const Case& single, const DialectPair& dialects);

// Two characters that fold together in an odd way give way to other such pairs.
std::vector<Variant> with_other_folds(const Case& single, const DialectPair& dialects);

// The case's own text, and many that are short or like it.
std::vector<Text> texts_around(const Case& single, const DialectPair& dialects);

}  // namespace harness
