#include "generators/alphabet.hpp"

namespace harness {
namespace {

using namespace std::string_view_literals;

constexpr auto kSeparators = U"  --__..\n\n\n\r\t019"sv;
constexpr auto kControls = U"\0\v\f\r\x1c\x7f\x01\x1b"sv;
// The first and last code point of each UTF-8 width, and those beside the surrogates.
constexpr auto kEdges = U"\x7f\x80\xff\x100\x7ff\x800\xd7ff\xe000\xfffd\xffff\x10000\x10ffff"sv;
constexpr auto kByteEdges = U"\x7f\x80\xff"sv;
// A letter, a symbol, a digit, a blank and a mark, at several widths and on both sides of Latin-1.
constexpr auto kWide =
    U"éñÖøÿαΩжЯāあ日𐐀𝐀×¿€—😀²٣５\xa0\x85\u2003\u2028\u3000\u0301\u093f\u200d\ufeff"sv;
// Marks that compose with many letters, with few, and with none.
constexpr auto kMarks = U"\u0301\u0323\u0345\u093f\u20dd\ufe0f"sv;

bool is_forbidden(const DialectPair& dialects, char32_t character) {
  return holds(dialects.engine.forbidden, character) ||
         holds(dialects.reference.forbidden, character);
}

char32_t draw_wide(Dice& dice, const DialectPair& dialects) {
  const Unicode& unicode = *dialects.unicode;
  const uint32_t kind = dice.below(8);
  if (kind < 4) return dice.pick(kWide);
  if (kind == 4) return dice.pick(kEdges);
  const char32_t character = dice.pick(kind == 5 ? unicode.axis() : unicode.odd_folders());
  return unicode.newer_than(character, dialects.unicode_limit) ? U'é' : character;
}

char32_t draw_letter(Dice& dice) {
  const char32_t first = dice.one_in(5) ? 'A' : 'a';
  return first + dice.below(26);
}

// Adds a character with an unusual case folding, and one that it folds with. Those that fold to
// ASCII, like the Kelvin sign, are preferred, since an engine's ASCII fast paths must handle them.
void add_odd_fold(Dice& dice, const DialectPair& dialects, Alphabet& alphabet) {
  const Unicode& unicode = *dialects.unicode;
  std::u32string kin;
  char32_t odd = 0;
  for (int tries = 0; tries < 8 && (kin.empty() || std::ranges::min(kin) >= 0x80); ++tries) {
    odd = dice.pick(unicode.odd_folders());
    kin = std::u32string(unicode.fold_group(odd)).append(unicode.expansion(odd));
  }
  if (kin.empty() || unicode.newer_than(odd, dialects.unicode_limit)) return;
  // The pattern may name only what the character folds to, as `ss` for `ß`.
  alphabet.pattern += dice.one_in(3) ? draw_wide(dice, dialects) : odd;
  alphabet.pattern += dice.pick(kin);
  alphabet.text += odd;
  if (!unicode.expansion(odd).empty()) alphabet.words.emplace_back(unicode.expansion(odd));
}

void add_words(Dice& dice, Alphabet& alphabet) {
  for (uint32_t left = dice.below(5); left > 0; --left) alphabet.pattern += draw_letter(dice);
  const uint32_t longest = dice.one_in(12) ? 40 : 5;
  const std::u32string first = draw_word(dice, alphabet, dice.between(2, longest));
  alphabet.words.push_back(first);
  for (uint32_t left = dice.between(1, 3); left > 0; --left) {
    const size_t cut = dice.below(first.size());
    const std::u32string shared = dice.one_in(2) ? first.substr(0, cut + 1) : first.substr(cut);
    const std::u32string own = draw_word(dice, alphabet, dice.below(4));
    alphabet.words.push_back(dice.one_in(2) ? shared + own : own + shared);
  }
}

}  // namespace

std::u32string draw_word(Dice& dice, const Alphabet& alphabet, uint32_t length) {
  std::u32string word;
  while (word.size() < length) word += dice.pick(alphabet.pattern);
  return word;
}

char32_t draw_character(Dice& dice, const DialectPair& dialects, bool wide) {
  const uint32_t kind = dice.below(32);
  if (kind < 8) return draw_letter(dice);
  if (kind < 18) return dice.pick(kSeparators);
  if (kind < 21) return dice.between('!', '~');
  if (kind < 22) return dice.pick(kControls);
  if (wide) return draw_wide(dice, dialects);
  if (kind < 24) return dice.pick(kByteEdges);
  return kind < 27 ? dice.between(0x80, 0xff) : draw_letter(dice);
}

char32_t other_case(Dice& dice, const Unicode& unicode, char32_t character, bool wide) {
  const bool ascii_letter = (character | 0x20U) >= 'a' && (character | 0x20U) <= 'z';
  // Of ASCII, only k and s fold with anything past it.
  if (character < 0x80 && (!wide || !holds("ksKS", character) || dice.one_in(2)))
    return ascii_letter ? character ^ 0x20U : character;
  const std::u32string_view group = unicode.fold_group(character);
  const char32_t other = group.empty() ? character : dice.pick(group);
  return wide || other <= 0xff ? other : character;
}

std::u32string characters_of(const Query& query, bool wide) {
  std::u32string characters;
  for (const Node& pattern : query.patterns) {
    walk(pattern, [&](const Node& node) {
      if (node.is(Shape::kCharacter) && (wide || node.value < 0x80) && !is_stray(node.value) &&
          !has(characters, node.value))
        characters += node.value;
    });
  }
  return characters;
}

Alphabet draw_alphabet(Dice& dice, const DialectPair& dialects, const Query& query,
                       std::u32string given) {
  Alphabet alphabet{std::move(given), {}, dialects.wide(query)};
  const Unicode& unicode = *dialects.unicode;
  const bool folding = dialects.on(query, "ignore-case");
  std::u32string& own = alphabet.pattern;
  own.reserve(8);
  const bool fresh = own.empty();
  if (fresh && folding && alphabet.wide && dice.one_in(4)) add_odd_fold(dice, dialects, alphabet);
  const bool letters_only = dice.one_in(3);
  for (uint32_t left = own.empty() ? dice.between(1, 3) : 0; left > 0; --left) {
    const char32_t drawn = letters_only || dice.one_in(3)
                               ? draw_letter(dice)
                               : draw_character(dice, dialects, alphabet.wide);
    const char32_t character = is_forbidden(dialects, drawn) ? draw_letter(dice) : drawn;
    own += character;
    if (dice.one_in(6)) own += other_case(dice, unicode, character, alphabet.wide);
  }
  if (fresh && dice.one_in(dialects.search() ? 3 : 8)) add_words(dice, alphabet);
  alphabet.text.reserve(12);
  alphabet.text += own;
  // Sometimes add a neighbouring code point, to catch off-by-one errors in ranges and tables.
  if (const char32_t character = dice.pick(own); dice.one_in(6) && character > ' ') {
    const char32_t next = dice.one_in(3) ? character - 1 : character + 1;
    if (category(next)[0] != 'C') alphabet.text += next;
  }
  if (folding || dice.one_in(4)) {
    const char32_t character = dice.pick(own);
    alphabet.text += other_case(dice, unicode, character, alphabet.wide);
  }
  for (uint32_t left = dice.below(3); left > 0; --left)
    alphabet.text += draw_character(dice, dialects, alphabet.wide);
  if (dialects.search() ? dice.one_in(16) : query.flags.has("invalid-utf")) {
    const uint32_t byte = dice.one_in(2) ? dice.between(0x80, 0xbf) : dice.between(0xc0, 0xff);
    alphabet.text += stray(static_cast<unsigned char>(byte));
  }
  if (query.flags.has(kSurrogatesFlag)) {
    // The halves of a character that the pattern names are the likeliest to be taken for it.
    const char32_t whole = std::ranges::max(own) > 0xffff ? std::ranges::max(own) : U'😀';
    const uint32_t halves = dice.between(1, 3);
    if ((halves & 1U) != 0) alphabet.text += lead_surrogate(whole);
    if ((halves & 2U) != 0) alphabet.text += trail_surrogate(whole);
    if (dice.one_in(2)) (fresh ? own : alphabet.text) += whole;
  }
  // Only a mark can join the character before it.
  if (query.flags.has("canonical-equivalence") && alphabet.wide) alphabet.text += dice.pick(kMarks);
  if (query.flags.has("crlf") && !dialects.search()) alphabet.text += U"\r\n";
  if (fresh && dialects.on(query, kAcrossLinesFlag) &&
      dice.one_in(query.flags.has(kAcrossLinesFlag) ? 2 : 8))
    own += '\n';
  // Flags such as `multiline` and `dotall` matter only if the text has a line ending, so add one.
  for (const std::string& flag : query.flags.names()) {
    if (flag.find("line") == std::string::npos && flag.find("dot") == std::string::npos) continue;
    const char32_t line_end = dice.one_in(4) ? '\r' : '\n';
    alphabet.text += line_end;
    if (flag.ends_with("-any"))
      alphabet.text += dice.pick(alphabet.wide ? U"\v\f\x85\u2028"sv : U"\v\f\x85"sv);
    if (dice.one_in(3) && !is_forbidden(dialects, line_end)) own += line_end;
  }
  return alphabet;
}

}  // namespace harness
