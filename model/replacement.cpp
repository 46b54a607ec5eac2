#include "model/replacement.hpp"

#include <ranges>

namespace harness {
namespace {

using Token = ReplacementToken;

bool is_name_character(char32_t character) {
  return character >= 0x80 || character == '_' || isalnum(static_cast<int>(character)) != 0;
}

// Another dialect may have fewer spellings.
const Spelling* spelling_of(const Token& token, const ReplacementSyntax& syntax) {
  const auto& spellings = syntax.spellings[token.type];
  return spellings.empty() ? nullptr : &spellings[token.spelling % spellings.size()];
}

bool write_token(const Token& token, const ReplacementSyntax& syntax, std::string& out) {
  if (token.is_character() || token.type == Token::kRaw) {
    const bool special = token.type != Token::kRaw && holds(syntax.special, token.value);
    if (special || token.type == Token::kEscape) {
      const auto escape = syntax.escapes.find(encode(std::u32string(1, token.value)));
      if (escape != syntax.escapes.end()) return out += escape->second, true;
    }
    append(out, token.value);
    return !special;
  }
  const Spelling* spelling = spelling_of(token, syntax);
  if (spelling == nullptr) return false;
  out += spelling->prefix;
  if (spelling->slot != Slot::kNone)
    out += token.has_number() ? std::to_string(token.value) : token.text;
  out += spelling->suffix;
  return true;
}

// Fills the token from the start of `text`, and gives the length read, or 0.
size_t read_token(std::string_view text, const Spelling& spelling, Token& token) {
  if (!text.starts_with(spelling.prefix)) return 0;
  text.remove_prefix(spelling.prefix.size());
  if (spelling.slot == Slot::kNone) return spelling.prefix.size();
  const bool number = token.has_number();
  const std::string_view slot(text.begin(), std::ranges::find_if_not(text, [&](unsigned char byte) {
                                return number ? is_digit(byte) : is_name_character(byte);
                              }));
  if (slot.empty() || !text.substr(slot.size()).starts_with(spelling.suffix) ||
      (number ? slot[0] == '0' || slot.size() > 5 : is_digit(static_cast<unsigned char>(slot[0]))))
    return 0;
  number ? void(token.value = static_cast<uint32_t>(*to_number(slot))) : void(token.text = slot);
  return spelling.prefix.size() + slot.size() + spelling.suffix.size();
}

// The choices that are open at one place in a template.
class OpenChoices {
 public:
  [[nodiscard]] bool empty() const { return open_.empty(); }
  [[nodiscard]] bool allows(Token::Type type) const {
    if (type == Token::kElse) return !empty() && open_.back() == Token::kIfSet;
    return type != Token::kEnd || !empty();
  }
  void pass(Token::Type type) {
    if (type == Token::kElse || type == Token::kEnd) open_.pop_back();
    if (type == Token::kIfSet || type == Token::kDefault || type == Token::kElse)
      open_.push_back(type);
  }

 private:
  std::vector<Token::Type> open_;
};

bool mean_the_same(const Token& one, const Token& other) {
  return (one.type == other.type || (one.is_character() && other.is_character())) &&
         one.value == other.value && one.text == other.text;
}

// Where a name needs no closing bracket, `$1a` may be the group named "1a".
bool may_run_into(const Token& token, char32_t next, const ReplacementSyntax& syntax) {
  if (token.type != Token::kGroup && token.type != Token::kWhole) return false;
  std::string written;
  write_token(token, syntax, written);
  const bool open_names = std::ranges::any_of(
      syntax.spellings[Token::kName], [](const Spelling& name) { return name.suffix.empty(); });
  return is_digit(static_cast<unsigned char>(written.back())) &&
         (token.value > 9 || is_digit(next) || (open_names && is_name_character(next)));
}

}  // namespace

std::optional<std::string> print(const Replacement& replacement, const ReplacementSyntax& syntax) {
  std::string out;
  for (const Token& token : replacement) {
    if (!write_token(token, syntax, out)) return std::nullopt;
  }
  return out;
}

Replacement parse(std::string_view text, const ReplacementSyntax& syntax) {
  Replacement tokens;
  OpenChoices choices;
  while (!text.empty()) {
    std::string_view rest = text;
    const char32_t first = take_character(rest);
    Token best{holds(syntax.special, first) ? Token::kRaw : Token::kText, first};
    size_t longest = 0;
    for (const auto& [character, escape] : syntax.escapes) {
      if (escape.size() <= longest || !text.starts_with(escape)) continue;
      best = {Token::kEscape, decode(character)[0]};
      longest = escape.size();
    }
    for (const auto& [type, spellings] : std::views::enumerate(syntax.spellings)) {
      for (const auto& [number, spelling] : std::views::enumerate(spellings)) {
        Token token{.type = static_cast<Token::Type>(type),
                    .spelling = static_cast<uint8_t>(number)};
        const size_t size = read_token(text, spelling, token);
        if (size <= longest || !choices.allows(token.type)) continue;
        best = std::move(token);
        longest = size;
      }
    }
    text = longest > 0 ? text.substr(longest) : rest;
    choices.pass(best.type);
    tokens.push_back(std::move(best));
  }
  return tokens;
}

bool is_unambiguous(const Replacement& replacement, const ReplacementSyntax& syntax) {
  const auto written = print(replacement, syntax);
  if (!written) return false;
  const Replacement read = parse(*written, syntax);
  OpenChoices choices;
  for (size_t i = 0; i < read.size(); ++i) {
    const bool before_text = i + 1 < read.size() && read[i + 1].type == Token::kText;
    if (read[i].type == Token::kRaw ||
        may_run_into(read[i], before_text ? read[i + 1].value : 0, syntax))
      return false;
    choices.pass(read[i].type);
  }
  return choices.empty() && std::ranges::equal(replacement, read, mean_the_same);
}

bool has_its_groups(const Replacement& replacement, const Node& pattern) {
  return std::ranges::all_of(replacement, [&](const Token& token) {
    if (token.type != Token::kName && !token.has_number()) return true;
    return any_node(pattern, [&](const Node& node) {
      return node.captures() &&
             (token.has_number() ? node.value == token.value : node.text == token.text);
    });
  });
}

void follow_groups(Replacement& replacement, const Node& edited) {
  for (Token& token : replacement) {
    uint32_t place = 0;
    const auto is_meant = [&](const Node& node) {
      return node.captures() && (++place, node.value == token.value);
    };
    if (token.has_number() && any_node(edited, is_meant)) token.value = place;
  }
}

}  // namespace harness
