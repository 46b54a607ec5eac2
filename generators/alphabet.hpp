// The few characters that one case is made of. With a tiny alphabet the parts of a pattern collide
// with each other and with the text, which is where optimisers go wrong.
#pragma once

#include <string>

#include "generators/dice.hpp"
#include "model/dialect/dialect_pair.hpp"

namespace harness {

struct Alphabet {
  std::u32string pattern;
  std::u32string text;  // `pattern`, its other cases, and an unrelated character or two
  bool wide = false;    // otherwise each character is one byte

  // If there are any, the pattern is built of these. They share starts, ends and middles, which
  // literal optimisers pick out and search for.
  std::vector<std::u32string> words{};

  void write(std::string& bytes, char32_t character) const {
    append(bytes, wide || character < 0x80 || character > 0xff
                      ? character
                      : stray(static_cast<unsigned char>(character)));
  }
};

// The characters of the query's patterns; only the ASCII ones unless `wide`.
std::u32string characters_of(const Query& query, bool wide);

// `given` holds the characters of a pattern that already exists, if there is one.
Alphabet draw_alphabet(Dice& dice, const DialectPair& dialects, const Query& query,
                       std::u32string given = {});

// Any one character, from every kind that engines treat apart.
char32_t draw_character(Dice& dice, const DialectPair& dialects, bool wide);

// A run of the alphabet's pattern characters.
std::u32string draw_word(Dice& dice, const Alphabet& alphabet, uint32_t length);

// Whether the anchor looks for the edge of a word, and not of a line or the text.
constexpr bool is_word_anchor(Construct anchor) {
  return positive(anchor) == Construct::kBoundary || anchor == Construct::kWordStart ||
         anchor == Construct::kWordEnd;
}

// Another case of the character, or the character itself.
char32_t other_case(Dice& dice, const Unicode& unicode, char32_t character, bool wide);

}  // namespace harness
