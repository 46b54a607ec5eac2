#include "generators/patterns.hpp"

namespace harness {
namespace {

constexpr std::string_view kSyntaxCharacters = "\\()[]{}|?*+^$.-,:<>=!'#&0123789";
constexpr std::string_view kClassSyntax = "--^][&:\\";
constexpr std::array<std::string_view, 6> kIgnorable{" ", " ", "\t", "(?#)", "#\n", "\\E"};

// Some token of the dialect, with its slot filled by a short run of anything.
std::string loose_token(Dice& dice, const Syntax& syntax) {
  constexpr std::string_view kFiller = "0123456789 0123abcdefAFnx,-+^";
  const auto& spellings = dice.pick(syntax.spellings);
  if (spellings.empty()) return {'\\', static_cast<char>(dice.between('!', '~'))};
  const Spelling& spelling = dice.pick(spellings);
  std::string token = spelling.prefix;
  for (uint32_t left = spelling.slot == Slot::kNone ? 0 : dice.below(5); left > 0; --left)
    token += dice.pick(kFiller);
  return token + spelling.suffix;
}

// Draws a metacharacter that suits position `at`, which may be inside a class or outside.
char32_t syntax_character(Dice& dice, const std::u32string& text, size_t at) {
  const size_t bracket = text.find_first_of(U"[]", at);
  const bool in_class = bracket != std::u32string::npos && text[bracket] == ']';
  return static_cast<char32_t>(dice.pick(in_class ? kClassSyntax : kSyntaxCharacters));
}

// Repeats the text in braces or angle brackets as a list, as in `\u{41 42}`. Some dialects allow
// that, and the rest should refuse it.
void repeat_argument(Dice& dice, std::u32string& text, size_t at) {
  const size_t open = text.find_first_of(U"{<", at);
  const size_t close = text.find_first_of(U"}>", open);
  if (close == std::u32string::npos) return;
  std::u32string again = (dice.one_in(4) ? U"," : U" ") + text.substr(open + 1, close - open - 1);
  if (is_digit(again.back())) again.back() = '0' + dice.below(10);
  text.insert(close, again);
}

}  // namespace

Node split_a_token(Dice& dice, const DialectPair& dialects, const Node& pattern) {
  const Syntax& syntax = dialects.engine.syntax;
  std::string text = print(pattern, syntax);
  const auto is_among = [](std::string_view marks, char byte) { return marks.contains(byte); };
  size_t chosen = text.size();
  for (size_t at = 1, seen = 0; at < text.size(); ++at) {
    const bool inside = is_among("([{<?*+,:^-", text[at - 1]) || is_among("{}]>?+,:-", text[at]);
    if (inside && dice.one_in(++seen)) chosen = at;
  }
  return parse(text.insert(chosen, dice.pick(kIgnorable)), syntax);
}

Node misspell(Dice& dice, const DialectPair& dialects, const Node& pattern) {
  const Syntax& syntax = dialects.engine.syntax;
  std::u32string text = decode(print(pattern, syntax));
  for (uint32_t edits = 1 + dice.skewed(3); edits > 0; --edits) {
    const size_t at = dice.below(text.size() + 1);
    switch (dice.below(10)) {
      case 0: text.erase(at, 1); break;
      case 1: text.insert(at, text.substr(at, 1)); break;
      case 2:
      case 3: text.insert(at, 1, syntax_character(dice, text, at)); break;
      case 4: text.insert(at, decode(loose_token(dice, syntax))); break;
      case 5:
        text.insert(at, {'\\', dice.one_in(2) ? dice.between('0', '9') : dice.between('!', '~')});
        break;
      case 6: repeat_argument(dice, text, at / 2); break;
      case 7:
        // Just inside a closing bracket is where a parser looks ahead to decide what a token was.
        if (const size_t close = text.find_first_of(U"]})", at); close != std::u32string::npos) {
          text.insert(close, decode(dice.pick(kIgnorable)));
          if (dice.one_in(2)) text.insert(close, 1, syntax_character(dice, text, close));
        }
        break;
      default: text.insert(at, decode(dice.pick(kIgnorable)));
    }
  }
  return parse(encode(text), syntax);
}

}  // namespace harness
