#include "generators/corpus_queries.hpp"

#include <utf8proc.h>

#include "model/pattern/charset.hpp"

namespace harness {
namespace {

constexpr size_t kLongestLine = 240;

bool is_word_character(char32_t character) {
  return character == '_' || holds("LNM", static_cast<char32_t>(category(character)[0]));
}
bool is_punctuation(char32_t character) {
  return holds("PS", static_cast<char32_t>(category(character)[0]));
}
bool is_past_ascii(char32_t character) { return character >= 0x80; }

// The longest run of such characters around a random one of them; empty if there is none.
std::u32string_view run_of(Dice& dice, std::u32string_view line, bool (*belongs)(char32_t)) {
  for (size_t i = 0, first = dice.below(line.size()); i < line.size(); ++i) {
    size_t start = (first + i) % line.size();
    size_t end = start;
    if (!belongs(line[start])) continue;
    while (start > 0 && belongs(line[start - 1])) --start;
    while (end < line.size() && belongs(line[end])) ++end;
    return line.substr(start, end - start);
  }
  return {};
}

// Most source text is ASCII, while half of all search bugs are not, so such lines are sought out.
size_t draw_position(Dice& dice, std::string_view content, bool past_ascii) {
  const size_t start = dice.below(content.size());
  if (!past_ascii) return start;
  const std::string_view window = content.substr(start, 1U << 16U);
  const auto* found = std::ranges::find_if(
      window, [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; });
  return found == window.end() ? std::string_view::npos
                               : start + static_cast<size_t>(found - window.begin());
}

// Adds a word that a match can do without, as in `a(?:word)?`. A search tool that picks files by a
// pattern's literals must not ask for this one.
void add_decoy(Dice& dice, const DialectPair& dialects, Node& items) {
  using enum Construct;
  Node word;
  for (uint32_t left = dice.between(3, 14); left > 0; --left)
    word.children.push_back(literal('a' + dice.below(26)));
  if (dialects.has(kAlternation) && dice.one_in(2)) {
    Node branches = make(kAlternation, std::move(items), std::move(word));
    if (dice.one_in(2)) std::swap(branches.children[0], branches.children[1]);
    items = make(kSequence, std::move(branches));
  } else if (dialects.has(kRepeat)) {
    const uint32_t most = dice.pick(std::array{0U, 1U, 1U, kUnbounded});
    const uint32_t place = dice.below(items.children.size() + 1);
    items.children.insert(items.children.begin() + place,
                          repeat(kRepeat, std::move(word), 0, most));
  }
}

}  // namespace

std::u32string draw_line(Dice& dice, const Corpus& corpus) {
  const bool past_ascii = dice.one_in(4);
  for (int tries = 0; tries < 64; ++tries) {
    const std::string_view content = dice.pick(corpus.files).content;
    const size_t at = content.empty() ? std::string_view::npos
                                      : draw_position(dice, content, past_ascii && tries < 32);
    if (at == std::string_view::npos) continue;
    const size_t from = at - std::min(at, kLongestLine / 2);
    std::string_view line = content.substr(from, kLongestLine);
    line = line.substr(0, line.find_first_of("\r\n", at - from));
    line.remove_prefix(line.find_last_of("\r\n") + 1);
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    std::u32string characters = decode(line);
    // A stray byte or a NUL cannot be typed into a query.
    std::erase_if(characters, is_stray);
    if (!has(characters, U'\0') && characters.find_first_not_of(U" \t") != std::u32string::npos)
      return characters;
  }
  return {};
}

std::u32string draw_term(Dice& dice, std::u32string_view line) {
  const uint32_t kind = dice.below(8);
  std::u32string_view term = dice.one_in(2) ? run_of(dice, line, is_past_ascii) : U"";
  if (term.empty() && kind < 3) term = run_of(dice, line, is_word_character);
  if (term.empty() && kind == 3) term = run_of(dice, line, is_punctuation);
  if (term.empty() && kind == 4)
    term = line.substr(dice.one_in(2) ? 0 : line.find_first_not_of(U" \t"));
  if (term.empty()) {
    term = line.substr(dice.below(line.size()));
    term = term.substr(0, 1 + dice.skewed(24));
  }
  // Usually widen a short term: with no trigram it bypasses an index, and people type whole words.
  if (term.size() < 3 && !dice.one_in(4)) {
    const auto start = static_cast<size_t>(term.data() - line.data());
    const size_t before = std::min<size_t>(start, dice.between(1, 3));
    term = line.substr(start - before, before + term.size() + dice.between(1, 3));
  }
  return std::u32string(term);
}

std::u32string recase(Dice& dice, const Unicode& unicode, std::u32string term) {
  const uint32_t kind = dice.below(5);
  for (char32_t& character : term) {
    const auto value = static_cast<utf8proc_int32_t>(character);
    if (kind == 0) character = static_cast<char32_t>(utf8proc_tolower(value));
    if (kind == 1) character = static_cast<char32_t>(utf8proc_toupper(value));
    if (kind == 2 && dice.one_in(2)) character = other_case(dice, unicode, character, true);
  }
  return term;
}

Node generalise(Dice& dice, const DialectPair& dialects, PatternMaker& maker,
                std::u32string_view term) {
  using enum Construct;
  constexpr std::array kWider{kWord, kDigit, kSpace, kNotWord, kNotSpace, kNotDigit, kDot};
  Node items;
  const uint32_t odds = dice.between(3, 8);
  for (size_t i = 0; i < term.size(); ++i) {
    Node wider = make(dice.pick(kWider));
    if (!dice.one_in(odds) || !dialects.has(wider.construct) || !contains(wider, term[i])) {
      items.children.push_back(maker.character(term[i], false));
      continue;
    }
    if (dialects.has(kRepeat) && dice.one_in(2)) {
      while (i + 1 < term.size() && contains(wider, term[i + 1]) && !dice.one_in(8)) ++i;
      wider = repeat(kRepeat, std::move(wider), dice.below(2), kUnbounded);
    }
    items.children.push_back(std::move(wider));
  }
  if (dialects.search() && dice.one_in(3)) {
    add_decoy(dice, dialects, items);
    tidy(items, dialects.wrapper);
  }
  for (uint32_t edits = dice.below(3); edits > 0; --edits) maker.mutate(items);
  maker.finish(items);
  return items;
}

}  // namespace harness
