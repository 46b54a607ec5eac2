// Patterns at the two ends of the scale: a token or two that try the parser, and great numbers of
// one thing that try the compiler's tables and stacks.
#include "generators/patterns.hpp"

namespace harness {

using enum Construct;

Node PatternMaker::token() {
  constexpr std::array kEscapes{kHexEscape, kHexEscape,      kOctalEscape, kControlEscape,
                                kQuoted,    kEscapedLiteral, kNamedEscape};
  escapes_ = {};
  if (const Construct escape = dice_.pick(kEscapes); dialects_.has(escape)) escapes_.add(escape);
  const Construct kind = dice_.one_in(3) ? kNotClass : kClass;
  if (dice_.one_in(2) || !dialects_.has(kind)) return part(dice_.between(1, 2));
  if (dialects_.has(kRange) && dice_.one_in(2)) members_.add(kRange);
  return bracket(kind);
}

Node PatternMaker::bulk() {
  // A table that overflows at one size does so at any greater one, so the greatest is the
  // likeliest.
  constexpr std::array<uint32_t, 8> kCopies{10, 17, 33, 65, 130, 258, 258, 258};
  const uint32_t copies = dice_.pick(kCopies);
  const uint32_t kind = dice_.below(8);
  if (kind == 0) {
    Node nested = atom();
    const Construct outer = wrappers_.size > 0 ? draw(false) : dialects_.wrapper;
    const bool simple = shape(outer) == Shape::kGroup || positive(outer) == kLookahead;
    for (uint32_t left = std::min(copies, 65U); left > 0; --left)
      nested = around(simple ? outer : dialects_.wrapper, std::move(nested));
    return nested;
  }
  Node list = make(kind < 3 && dialects_.has(kAlternation) ? kAlternation : kSequence);
  if (kind == 1) {
    while (list.children.size() < copies)
      list.children.push_back(word(draw_word(dice_, alphabet_, dice_.between(1, 6))));
    return list;
  }
  list.children.assign(copies, dice_.one_in(2) ? character(dice_.pick(alphabet_.pattern), false)
                                               : part(dice_.between(1, 2)));
  // A part after the copies gets the highest group numbers and the farthest jumps.
  if (dice_.one_in(2)) list.children.push_back(part(dice_.between(1, 3)));
  return list;
}

}  // namespace harness
