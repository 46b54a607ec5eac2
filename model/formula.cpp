#include "model/formula.hpp"

#include <ranges>
#include <set>

#include "model/operations/search.hpp"
#include "support/error.hpp"
#include "support/placeholders.hpp"

namespace harness {
namespace {

constexpr size_t kLongestFormula = 4096;

class FormulaParser {
 public:
  FormulaParser(std::string_view text, size_t patterns)
      : text_(text), rest_(text), patterns_(patterns) {}

  Formula whole() {
    if (text_.size() > kLongestFormula) fail("it is too long");
    Formula formula = list(Formula::kOr);
    if (!peek().empty()) fail(fmt::format("`{}` is out of place", peek()));
    return formula;
  }

 private:
  [[noreturn]] void fail(std::string_view why) const {
    throw Error("{} is not a formula like \"1 and not (2 or *.c)\": {}", in_quotes(text_), why);
  }

  std::string_view peek() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    return rest_.substr(0, std::max<size_t>(1, rest_.find_first_of(" ()")));
  }

  bool take(std::string_view word) {
    if (peek() != word) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  Formula list(Formula::Type type) {
    Formula formula{type};
    do formula.operands.push_back(type == Formula::kOr ? list(Formula::kAnd) : operand());
    while (take(type == Formula::kOr ? "or" : "and"));
    return formula.operands.size() == 1 ? formula.operands[0] : formula;
  }

  Formula operand() {
    if (take("not")) return {.type = Formula::kNot, .operands = {operand()}};
    if (take("(")) {
      Formula group{.type = Formula::kGroup, .operands = {list(Formula::kOr)}};
      if (!take(")")) fail("a bracket is not closed");
      return group;
    }
    const std::string_view word = peek();
    take(word);
    if (word.starts_with("*.")) return {Formula::kFile, 0, std::string(word.substr(2))};
    const uint64_t number = to_number(word).value_or(0);
    if (number == 0 || number > patterns_)
      fail(fmt::format("`{}` is not the number of one of its {}", word,
                       counted(patterns_, "pattern")));
    return {Formula::kTerm, number - 1};
  }

  std::string_view text_;
  std::string_view rest_;
  size_t patterns_;
};

void add_words(const Formula& formula, const FormulaSyntax& syntax, const Strings& patterns,
               Strings& words) {
  const auto add = [&](const Formula& operand, bool bracketed) {
    if (bracketed) words.append_range(syntax.open);
    add_words(operand, syntax, patterns, words);
    if (bracketed) words.append_range(syntax.close);
  };
  const Formula::Type looser = syntax.or_binds_tighter ? Formula::kAnd : Formula::kOr;
  switch (formula.type) {
    case Formula::kTerm:
      return words.append_range(expand(syntax.term, {{"pattern", patterns[formula.term]}}));
    case Formula::kFile:
      return words.append_range(expand(syntax.file, {{"extension", formula.extension}}));
    case Formula::kGroup: return add(formula.operands[0], true);
    case Formula::kNot:
      words.append_range(syntax.not_word);
      return add(formula.operands[0], formula.operands[0].type >= Formula::kAnd);
    default:
      for (const Formula& operand : formula.operands) {
        if (&operand != formula.operands.data())
          words.append_range(formula.type == Formula::kAnd ? syntax.and_word : syntax.or_word);
        add(operand, operand.type == looser && formula.type != looser);
      }
  }
}

// Whether the formula holds. `shown` gets the terms that make it hold, other than negated ones.
bool evaluate(const Formula& formula, const Text& file, const std::function<bool(size_t)>& term,
              std::set<size_t>& shown) {
  if (formula.type == Formula::kFile) return file.name.ends_with("." + formula.extension);
  if (formula.type == Formula::kTerm)
    return term(formula.term) && (shown.insert(formula.term), true);
  std::set<size_t> own;
  size_t holding = 0;
  for (const Formula& operand : formula.operands)
    holding += evaluate(operand, file, term, own) ? 1 : 0;
  if (formula.type == Formula::kNot) return holding == 0;
  if (holding < (formula.type == Formula::kAnd ? formula.operands.size() : 1)) return false;
  shown.merge(own);
  return true;
}

}  // namespace

bool FormulaSyntax::has(Formula::Type type) const {
  return !std::array{&term, &file, &not_word, &open, &and_word, &or_word}[type]->empty();
}

Formula parse_formula(std::string_view text, size_t patterns) {
  return FormulaParser(text, patterns).whole();
}

std::string print(const Formula& formula) {
  static const FormulaSyntax kStored{
      {"{pattern}"}, {"*.{extension}"}, {" and "}, {" or "}, {"not "}, {"("}, {")"}};
  Strings numbers;
  const auto reach = [&](this const auto& self, const Formula& part) -> void {
    while (numbers.size() <= part.term) numbers.push_back(std::to_string(numbers.size() + 1));
    std::ranges::for_each(part.operands, self);
  };
  reach(formula);
  return join(print(formula, kStored, numbers), "");
}

Strings print(const Formula& formula, const FormulaSyntax& syntax, const Strings& patterns) {
  Strings words;
  add_words(formula, syntax, patterns, words);
  return words;
}

Answer compose(const Query& query, const Text& file, std::span<const Answer> of_terms) {
  for (const Answer& answer : of_terms) {
    if (!answer.decided()) return answer;
    if (answer.is_bare_match())
      return {Reason::kUnsupported, {}, "it does not say which lines match"};
  }
  const Formula formula = parse_formula(query.formula, of_terms.size());
  std::set<int64_t> lines;
  std::set<size_t> shown;
  if (query.flags.has(kPerFile)) {
    evaluate(formula, file, [&](size_t term) { return of_terms[term].matched(); }, shown);
    for (const size_t term : shown) lines.insert_range(of_terms[term].lines());
  } else {
    for (const int64_t line :
         std::views::iota(int64_t{1}, std::ssize(lines_of(file.content)) + 1)) {
      const auto on_line = [&](size_t term) {
        return std::ranges::binary_search(of_terms[term].lines(), line);
      };
      if (evaluate(formula, file, on_line, shown)) lines.insert(line);
    }
  }
  return {Lines{{lines.begin(), lines.end()}}};
}

Query term_of(Query query, size_t number) {
  query.ask(kFirstMatch);
  query.patterns = {Node(query.patterns[number])};
  query.reference_patterns.clear();
  return query;
}

}  // namespace harness
