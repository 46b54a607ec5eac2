// The lines that a formula of AND, OR and NOT selects. The engine is given the formula in its own
// syntax, and the reference only its terms, one at a time.
#include "model/dialect/dialect_pair.hpp"
#include "model/operations/search.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

template <typename Part, typename Test>
bool any_part(Part& formula, const Test& test) {
  return test(formula) ||
         std::ranges::any_of(formula.operands, [&](Part& part) { return any_part(part, test); });
}

Formula draw_filter(const FormulaSyntax& syntax, const Draw& draw) {
  Formula filter{Formula::kFile, 0, draw(2) == 0 ? "txt" : "log"};
  if (!syntax.has(Formula::kNot) || draw(3) > 0) return filter;
  return {.type = Formula::kNot, .operands = {filter}};
}

// Only ignoring case means the same for a term as for the whole query.
bool goes_with_a_formula(const std::string& flag, const DialectPair& dialects) {
  return flag == "ignore-case" || flag == "fixed" || flag == kPerFile ||
         dialects.constant.has(flag);
}

bool is_string_with_filters(const Query& query, const Formula& formula) {
  return query.flags.has("fixed") && query.patterns.size() == 1 && formula.type == Formula::kAnd &&
         formula.operands[0].type == Formula::kTerm;
}

Formula draw_formula(size_t first, size_t end, const FormulaSyntax& syntax, const Draw& draw) {
  const auto maybe = [&](Formula::Type type, uint32_t odds) {
    return syntax.has(type) && draw(odds) == 0;
  };
  Formula formula{Formula::kTerm, first};
  if (end - first > 1) {
    const size_t middle = first + 1 + draw(static_cast<uint32_t>(end - first - 1));
    formula = {maybe(Formula::kOr, 2) ? Formula::kOr : Formula::kAnd};
    formula.operands.push_back(draw_formula(first, middle, syntax, draw));
    formula.operands.push_back(draw_formula(middle, end, syntax, draw));
  } else if (maybe(Formula::kFile, 6)) {
    formula = {.type = maybe(Formula::kOr, 4) ? Formula::kOr : Formula::kAnd,
               .operands = {formula, draw_filter(syntax, draw)}};
  }
  if (maybe(Formula::kNot, 5)) formula = {.type = Formula::kNot, .operands = {formula}};
  if (maybe(Formula::kGroup, 8)) formula = {.type = Formula::kGroup, .operands = {formula}};
  return formula;
}

void generate_boolean(Case& drawn, const DialectPair& dialects, const Draw& draw) {
  const FormulaSyntax& syntax = dialects.engine.formulas;
  Query& query = drawn.query;
  Formula formula{Formula::kAnd};
  if (syntax.only_filters) {
    query.patterns.resize(1);
    formula.operands = {Formula(), draw_filter(syntax, draw)};
  } else {
    formula = draw_formula(0, query.patterns.size(), syntax, draw);
  }
  query.formula = print(formula);
  if (syntax.per_file) query.flags.add(kPerFile);
  for (const std::string& flag : Strings(query.flags.names())) {
    if (!goes_with_a_formula(flag, dialects)) query.flags.remove(flag);
  }
  if (syntax.has(Formula::kFile)) drawn.own_texts.back().name = "d.log";
}

bool admits_boolean(const Query& query, const DialectPair& dialects) {
  const FormulaSyntax& syntax = dialects.engine.formulas;
  const auto fits = [&](const std::string& flag) { return goes_with_a_formula(flag, dialects); };
  if (query.flags.has(kPerFile) != syntax.per_file ||
      !std::ranges::all_of(query.flags.names(), fits))
    return false;
  Strings spelt;
  dialects.spell_for_engine(query, spelt);
  for (const std::string& term : spelt) {
    if (term.empty() || term.find_first_of(syntax.forbidden) != std::string::npos) return false;
  }
  try {
    const Formula formula = parse_formula(query.formula, spelt.size());
    return (!syntax.only_filters || is_string_with_filters(query, formula)) &&
           !any_part(formula, [&](const Formula& part) { return !syntax.has(part.type); });
  } catch (const Error&) {
    return false;  // an edit took away a pattern that it names
  }
}

// The case with this formula, and only the patterns that it names, in its order.
Case with_formula(Case single, Formula formula) {
  std::vector<Node> named;
  any_part(formula, [&](Formula& part) {
    if (part.type != Formula::kTerm) return false;
    named.push_back(single.query.patterns[part.term]);
    part.term = named.size() - 1;
    return false;
  });
  if (named.empty()) named = {literal('a')};
  single.query.patterns = std::move(named);
  single.query.formula = print(formula);
  return single;
}

bool shrink_boolean(const Case& single, const Offer& offer) {
  for (size_t term = 0; term < single.query.patterns.size(); ++term) {
    if (offer({term_of(single.query, term), single.own_texts})) return true;
  }
  Formula formula = parse_formula(single.query.formula, single.query.patterns.size());
  return any_part(formula, [&](Formula& part) {
    const Formula old = part;
    std::vector<Formula> smaller = old.operands;
    for (ptrdiff_t i = 0; i < std::ssize(old.operands) && old.operands.size() > 2; ++i) {
      auto& fewer = smaller.emplace_back(old).operands;
      fewer.erase(fewer.begin() + i);
    }
    for (const Formula& other : smaller) {
      part = other;
      if (offer(with_formula(single, formula))) return true;
    }
    part = old;
    return false;
  });
}

}  // namespace

const Operation kBoolean{.name = "boolean",
                         .weight = 24,
                         .complexity = 2,
                         .takes_several = true,
                         .options = {kPerFile},
                         .generate = generate_boolean,
                         .admits = admits_boolean,
                         .shrink = shrink_boolean};

}  // namespace harness
