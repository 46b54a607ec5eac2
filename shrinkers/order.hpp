// The one order in which cases get smaller: fewer nodes and flags, then fewer bytes of text, then
// less nesting, then plainer constructs and characters. Only finitely many cases lie below any
// case, so shrinking ends.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

// A sort key, compared lexicographically. It starts with the weight of the query, and then the
// length of the text.
using Size = std::vector<uint32_t>;
Size size_of(const Query& query, const Text& text);
inline Size size_of(const Case& single) { return size_of(single.query, single.text()); }

// The weight of a node or a flag. A plain character weighs a little less.
constexpr uint32_t kNode = 3;
uint32_t weight_of(const Node& node);

// The characters that the shrinker renames to: a few of each kind, plainest first.
constexpr std::u32string_view kPlainCharacters =
    U"abcAB01- _\n\r\t\x01éÉ×\xa0²αΑ٣\u0301€あ😀\x110080\x1100ff";
uint32_t rank_of(char32_t character);
bool has_wide_character(const Node& pattern);

}  // namespace harness
