// The subject with its first match, or with every match, replaced by a template.
#include "model/dialect/dialect_pair.hpp"

namespace harness {
namespace {

class TemplateMaker {
  using Token = ReplacementToken;

 public:
  TemplateMaker(const Query& query, const DialectPair& dialects, const Draw& draw)
      : draw_(draw),
        ours_(dialects.engine.replacement_for(query.flags)),
        theirs_(dialects.reference.replacement_for(query.flags)),
        strays_(dialects.same_dialect),
        names_(names_of(query)) {
    walk(query.patterns.front(), [&](const Node& node) { groups_ += node.captures() ? 1 : 0; });
    if (dialects.wide(query)) characters_ += U"é😀";
    characters_ += decode(ours_.special);
  }

  Replacement make() {
    add_some(4);
    std::u32string written = decode(print(tokens_, ours_).value_or(""));
    if (strays_ && draw_(5) == 0) misspell(written);
    return parse(encode(written), ours_);
  }

 private:
  template <typename Range>
  auto pick(const Range& range) {
    return range[draw_(static_cast<uint32_t>(std::size(range)))];
  }

  void add_some(uint32_t most) {
    for (uint32_t left = draw_(most + 1); left > 0; --left) add_one(most);
  }

  // Half of the draws are of characters and groups, and the rest are of any type.
  void add_one(uint32_t most) {
    constexpr std::array kCommon{Token::kText, Token::kText, Token::kGroup, Token::kName};
    for (;;) {
      Token token{draw_(2) == 0 ? pick(kCommon) : static_cast<Token::Type>(draw_(Token::kElse))};
      token.spelling = static_cast<uint8_t>(draw_(6));
      if (!fill(token) || !can_be_written(token)) continue;
      tokens_.push_back(token);
      if (token.type != Token::kIfSet && token.type != Token::kDefault) return;
      add_some(most - 1);
      if (token.type == Token::kIfSet && draw_(2) == 0) {
        tokens_.push_back({Token::kElse});
        add_some(most - 1);
      }
      return tokens_.push_back({Token::kEnd});
    }
  }

  [[nodiscard]] bool can_be_written(const Token& token) const {
    const Replacement alone{token};
    return print(alone, ours_) && print(alone, theirs_);
  }

  // Only two builds of one dialect have to agree on a group that the pattern lacks.
  bool fill(Token& token) {
    const bool missing = strays_ && draw_(12) == 0;
    if (token.is_character()) token.value = pick(characters_);
    if (token.has_number()) {
      if (groups_ == 0 && !missing) return false;
      token.value = missing ? groups_ + 1 + 9 * draw_(2) : 1 + draw_(groups_);
    }
    if (token.type != Token::kName) return true;
    if (missing || !names_.empty()) token.text = missing ? "z" : pick(names_);
    return !token.text.empty();
  }

  // Drops a character, or adds one that means something in a template.
  void misspell(std::u32string& written) {
    const size_t at = draw_(static_cast<uint32_t>(written.size()) + 1);
    const std::u32string marks =
        decode(ours_.special + ours_.special + "{}<>01:+-&'`gkEQ") + written;
    draw_(2) == 0 ? written.erase(at, 1) : written.insert(at, 1, pick(marks));
  }

  const Draw& draw_;
  const ReplacementSyntax& ours_;
  const ReplacementSyntax& theirs_;
  bool strays_;
  Strings names_;
  uint32_t groups_ = 0;
  std::u32string characters_ = U"aB0-\n";
  Replacement tokens_;
};

void generate_replace(Case& drawn, const DialectPair& dialects, const Draw& draw) {
  // A template may copy all the rest of the subject for each match.
  constexpr size_t kLongestSubject = 300;
  Query& query = drawn.query;
  for (uint32_t left = draw(3); left > 0; --left) add_group(query, dialects, draw, draw(3) == 0);
  query.replacement = TemplateMaker(query, dialects, draw).make();
  for (Text& text : drawn.own_texts) {
    if (text.content.size() <= kLongestSubject) continue;
    size_t end = kLongestSubject;
    while (end > 0 && is_continuation(text.content[end])) --end;
    text.content.resize(end);
  }
}

bool shrink_replace(const Case& single, const Offer& offer) {
  using Token = ReplacementToken;
  const Replacement& tokens = single.query.replacement;
  const auto offer_edit = [&](const auto& edit) {
    Case copy = single;
    edit(copy.query.replacement);
    return offer(std::move(copy));
  };
  if (offer_the_search(single, offer)) return true;
  for (ptrdiff_t size = std::ssize(tokens); size > 0; --size) {
    for (ptrdiff_t at = 0; at + size <= std::ssize(tokens); ++at) {
      if (offer_edit(
              [&](Replacement& copy) { copy.erase(copy.begin() + at, copy.begin() + at + size); }))
        return true;
    }
  }
  for (size_t i = 0; i < tokens.size(); ++i) {
    Token respelt = tokens[i];
    respelt.spelling = 0;
    for (const Token& plainer : {Token{Token::kText, 'a'}, Token{Token::kText, 'B'},
                                 Token{Token::kWhole}, Token{Token::kGroup, 1}, respelt}) {
      if (offer_edit([&](Replacement& copy) { copy[i] = plainer; })) return true;
    }
  }
  return false;
}

}  // namespace

const Operation kReplace{.name = "replace",
                         .weight = 7,
                         .complexity = 2,
                         .takes_offset = false,
                         .options = {"all", kExtendedTemplate},
                         .generate = generate_replace,
                         .compare = compare_output,
                         .shrink = shrink_replace};

}  // namespace harness
