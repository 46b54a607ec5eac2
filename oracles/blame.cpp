#include "oracles/blame.hpp"

#include "model/operations/search.hpp"
#include "oracles/adapters/spec/spec_adapter.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

// Under a law, the reference is given another pattern than the engine.
Query as_reference_reads(const Sides& sides, Query query) {
  if (query.law.empty() || query.flags.has("fixed")) return query;
  Strings ours;
  Strings theirs;
  sides.dialects.spell_for_engine(query, ours);
  sides.dialects.spell_for_reference(query, ours, theirs);
  query.patterns.clear();
  try {
    for (const std::string& pattern : theirs)
      query.patterns.push_back(parse(pattern, sides.reference.dialect.syntax));
  } catch (const Error&) {
    // It is too long or too deep to parse, and the specification abstains on raw text.
    query.patterns = {make(Construct::kRaw)};
  }
  return query;
}

Standing standing_if(bool right) { return right ? Standing::kRight : Standing::kWrong; }

bool broke_down(const Answer& answer) {
  return answer.gave_up() || answer.is(Reason::kCrash) || answer.is(Reason::kInvalid);
}

Standing standing_of(const Engine& side, const Query& query, const Text& text, const Answer& answer,
                     Kind kind) {
  const bool only_compiles = is_refusal(kind) && !answer.is(Reason::kError);
  const spec::Result result = only_compiles ? side.specification->read(query, text)
                                            : side.specification->answer(query, text);
  const Strictness strictness = strictness_of(side, query);
  const auto agrees = [&](const spec::Result& right) {
    const Answer expected = as_answer(right);
    return only_compiles ? expected.is(Reason::kRefused) == answer.is(Reason::kRefused)
                         : !compare(answer, expected, strictness);
  };
  const auto* abstention = std::get_if<spec::Abstention>(&result);
  if (abstention == nullptr) return standing_if(agrees(result));
  if (abstention->leeway == spec::Abstention::kCertain)
    return standing_if(std::ranges::any_of(abstention->allowed, agrees));
  // An answer that no reading of the manual gives is wrong, whichever reading is meant.
  return abstention->allowed.empty() || std::ranges::any_of(abstention->allowed, agrees)
             ? Standing::kUnknown
             : Standing::kWrong;
}

Standing standing_on_line(const Engine& side, const Query& query, std::string_view line,
                          size_t number, const Answer& answer) {
  const bool across =
      query.flags.has(kAcrossLinesFlag) || has(side.dialect.always, kAcrossLinesFlag);
  if (across && may_cross_lines(query)) return Standing::kUnknown;
  // Only at the start of a file is a byte order mark stripped.
  const int64_t place = number > 1 && line.starts_with(kByteOrderMark) ? 2 : 1;
  const spec::Result result =
      side.specification->answer(query, Text{(place == 2 ? "\n" : "") + std::string(line)});
  const auto* lines = std::get_if<Answer>(&result);
  if (lines == nullptr) return Standing::kUnknown;
  return standing_if(has(lines->lines(), place) ==
                     std::ranges::binary_search(answer.lines(), static_cast<int64_t>(number)));
}

}  // namespace

Wrong Standings::wrong() const {
  if (engine == Standing::kWrong)
    return reference == Standing::kWrong ? Wrong::kBoth : Wrong::kEngine;
  return reference == Standing::kWrong ? Wrong::kReference : Wrong::kUnknown;
}

Standings judge_answers(const Sides& sides, const Query& query, const Text& text,
                        const Difference& difference) {
  const auto blamed_if = [](bool failed) { return failed ? Standing::kWrong : Standing::kUnknown; };
  if (broke_down(difference.engine) || broke_down(difference.reference))
    return {blamed_if(broke_down(difference.engine)), blamed_if(broke_down(difference.reference))};
  return {standing_of(sides.engine, query, text, difference.engine, difference.kind),
          standing_of(sides.reference, as_reference_reads(sides, query), text, difference.reference,
                      difference.kind)};
}

Standings judge_line(const Sides& sides, const Query& query, std::string_view line,
                     const Difference& difference) {
  return {standing_on_line(sides.engine, query, line, difference.line, difference.engine),
          standing_on_line(sides.reference, as_reference_reads(sides, query), line, difference.line,
                           difference.reference)};
}

Strictness strictness_of(const Engine& side, const Query& query) {
  return {side.build.gives_captures() ? Keeps::kCaptures : Keeps::kSpan, false, query.operation};
}

bool is_as_specified(const Engine& side, const Query& query, const Text& text,
                     const Answer& answer) {
  return (answer.decided() || answer.is(Reason::kRefused)) &&
         standing_of(side, query, text, answer, Kind::kMiss) == Standing::kRight;
}

std::string_view why_by_design(const Standings& standings, const DialectPair& dialects,
                               const Query& query, const Text& text, const Difference& difference) {
  // Two refusals that differ in the class of their error are both right, and still differ.
  if (standings.engine == Standing::kRight && standings.reference == Standing::kRight &&
      difference.kind != Kind::kError)
    return kAsSpecified;
  // The one error that an engine may raise by design, as it matches, is for invalid UTF-8.
  const bool internal = raised_error(difference) && is_utf8(text.content);
  if (standings.wrong() != Wrong::kUnknown || internal) return {};
  return excuse(dialects, query, text, difference);
}

Answer specification_answer(const Engine& engine, const Query& query, const Text& text) {
  Answer answer = as_answer(engine.specification->answer(query, text));
  if (auto* groups = std::get_if<Groups>(&answer.value);
      groups != nullptr && answer.matched() && !engine.build.gives_captures())
    groups->items.resize(1);
  return answer;
}

std::string specified_answer(const Engine& engine, const Query& query, const Text& text) {
  const Answer answer = as_answer(engine.specification->answer(query, text));
  return answer.is(Reason::kUnsupported) ? "" : show(answer);
}

}  // namespace harness
