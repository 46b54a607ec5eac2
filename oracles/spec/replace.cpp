// Replacing: what a template gives for one match, and the subject with those put in.
#include "oracles/spec/operations.hpp"

namespace harness::spec {
namespace {

class Expansion {
  using Token = ReplacementToken;

 public:
  Expansion(const Pattern& pattern, const Reading& reading, const Captures& found, size_t last_end)
      : pattern_(pattern),
        reading_(reading),
        stances_(reading.setting.stances),
        found_(found),
        last_end_(last_end) {}

  std::string of(const Replacement& tokens) {
    for (const Token& token : tokens) {
      if (token.type == Token::kElse) {
        taken_.back() = !taken_.back();
      } else if (token.type == Token::kEnd) {
        taken_.pop_back();
      } else {
        if (!has(taken_, false)) expand(token);
        if (token.type == Token::kIfSet || token.type == Token::kDefault)
          taken_.push_back(group(token.value).has_value() == (token.type == Token::kIfSet));
      }
    }
    return out_;
  }

  [[nodiscard]] bool changes_case() const { return case_ != Token::kEndCase; }

 private:
  void expand(const Token& token) {
    const Extent whole = *found_[0];
    switch (token.type) {
      case Token::kText:
      case Token::kEscape: return write(encode(std::u32string(1, token.value)));
      case Token::kWhole: return write(whole);
      case Token::kBefore:
        return write(Extent{stances_.text_before.empty() ? 0 : last_end_, whole.start});
      case Token::kAfter: return write(Extent{whole.end, reading_.subject.size()});
      case Token::kGroup:
      case Token::kDefault: return write(group(token.value));
      case Token::kName: {
        const auto number = group_named(pattern_, token.text);
        return write(number ? found_[*number] : std::nullopt);
      }
      case Token::kIfSet: return;
      default:
        if (is_for_next(case_) || (is_for_next(token.type) && changes_case()))
          abstain("the manual does not say how two changes of case combine");
        case_ = token.type;
    }
  }

  [[nodiscard]] std::optional<Extent> group(uint32_t number) const {
    const auto is_named = [](const Term& term) {
      return term.is(Construct::kCapture) && term.node->is(Construct::kNamedCapture);
    };
    if (!stances_.numbers_beside_names.empty() && find_term(pattern_.root, is_named) != nullptr)
      return std::nullopt;
    return number < found_.size() ? found_[number] : std::nullopt;
  }

  static bool is_for_next(Token::Type type) {
    return type == Token::kUpperNext || type == Token::kLowerNext;
  }

  void write(const std::optional<Extent>& span) {
    if (span && span->start > span->end) abstain("a match ends before it starts");
    write(span ? reading_.text(span->start, span->end) : "");
  }

  void write(const std::string& text) {
    if (changes_case() && (!is_ascii(text) || (text.empty() && is_for_next(case_))))
      abstain("a change of case is modelled only for ASCII");
    for (const unsigned char byte : text) {
      const bool upper = case_ == Token::kUpper || case_ == Token::kUpperNext;
      out_ += static_cast<char>(!changes_case() ? byte : upper ? toupper(byte) : tolower(byte));
      if (is_for_next(case_)) case_ = Token::kEndCase;
    }
  }

  const Pattern& pattern_;
  const Reading& reading_;
  const Stances& stances_;
  const Captures& found_;
  size_t last_end_;  // of the match before
  std::string out_;
  std::vector<bool> taken_;  // for each open choice, whether this branch of it counts
  Token::Type case_ = Token::kEndCase;
};

// Whether or not anything matches, since some engines check the template before they search.
void require_groups(const Replacement& tokens, const Pattern& pattern, const Stances& stances) {
  for (const ReplacementToken& token : tokens) {
    if (token.type == ReplacementToken::kName
            ? !group_named(pattern, token.text) && stances.missing_groups != "empty"
            : token.has_number() && token.value > pattern.groups && stances.missing_groups.empty())
      abstain("the template refers to a group that the pattern lacks");
  }
}

}  // namespace

Answer replaced(const Pattern& pattern, const Reading& reading, const Query& query) {
  const Setting& setting = reading.setting;
  const Stances& stances = setting.stances;
  if (!is_unambiguous(query.replacement, setting.language.dialect.replacement_for(query.flags)))
    abstain("the template is malformed, or in syntax that is not modelled");
  require_groups(query.replacement, pattern, stances);
  std::vector<Captures> matches;
  if (query.flags.has("all")) {
    matches = all_matches(
        pattern, reading, 0,
        stances.replace_iteration.empty() ? stances.iteration : stances.replace_iteration);
  } else if (Captures first = reading.matcher(pattern).search(0, setting.not_empty_at_start);
             !first.empty()) {
    matches.push_back(std::move(first));
  }
  std::string out;
  size_t copied = 0;
  for (const Captures& found : matches) {
    Expansion expansion(pattern, reading, found, copied);
    out += reading.text(copied, found[0]->start) + expansion.of(query.replacement);
    if (expansion.changes_case() && matches.size() > 1)
      abstain("the manual does not say whether a change of case lasts until the next match");
    copied = found[0]->end;
  }
  out += reading.text(copied, reading.subject.size());
  // Replacing may bring the halves of a character together.
  const bool halves = reading.setting.code_units || reading.setting.flags.has(kSurrogatesFlag);
  return {Replaced{halves ? with_pairs_joined(out) : out}};
}

}  // namespace harness::spec
