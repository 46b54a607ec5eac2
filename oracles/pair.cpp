#include "oracles/pair.hpp"

#include "model/cost.hpp"
#include "model/operations/search.hpp"
#include "model/pattern/laws.hpp"
#include "oracles/adapters/command/pack.hpp"
#include "oracles/adapters/spec/spec_adapter.hpp"
#include "oracles/blame.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

constexpr std::string_view kFailed = "a side crashed, hung or gave up";
constexpr std::string_view kCostly = "one side gave up on a costly case";
// On more text than this, the specification is slower than starting a search tool.
constexpr size_t kMostSpecifiedBytes = 4096;

Version oldest_unicode(const Engine& engine, const Engine& reference) {
  const Version ours = parse_version(engine.build.unicode);
  const Version theirs = parse_version(reference.build.unicode);
  return ours.empty() || theirs.empty() ? std::max(ours, theirs) : std::min(ours, theirs);
}

void skip(Comparison& comparison, std::string_view reason) {
  if (comparison.skips.empty() || comparison.skips.back().reason != reason)
    comparison.skips.push_back({std::string(reason), 0});
  ++comparison.skips.back().count;
}

std::string why_unanswered(const Answer& engine, const Answer& reference, const Sides& sides) {
  const bool ours = engine.is(Reason::kUnsupported);
  if (!ours && !reference.is(Reason::kUnsupported))
    return engine.ran_away() || reference.ran_away() ? "both sides hung or gave up"
                                                     : "a resource limit was hit";
  const std::string& why = (ours ? engine : reference).message;
  if (!ours && sides.reference.name == kSpec) return "the specification abstains: " + why;
  return fmt::format("the {} cannot be asked{}{}", ours ? "engine" : "reference",
                     why.empty() ? "" : ": ", why);
}

// Whether the reference answered and the engine did not. `unsupported` counts only for a regex
// engine, since a search tool gives it for files that its description leaves out.
bool leaves_unanswered(const Answer& engine, const Answer& reference, const DialectPair& dialects) {
  return (reference.decided() || reference.is(Reason::kRefused)) &&
         (engine.gave_up() || (engine.is(Reason::kUnsupported) && !dialects.search()));
}

// Whether the base build is wrong in the same way. Files are compared line by line, so that fixing
// one of two wrong lines is not a regression.
bool is_inherited(const Difference& difference, const Answer& base) {
  if (difference.kind == Kind::kSlow) return base.pace != Pace::kPrompt;
  if (base == difference.engine || (base.ran_away() && difference.engine.ran_away())) return true;
  const auto by_line = [](const Answer& answer) { return answer.as<Lines>() != nullptr; };
  return by_line(base) && by_line(difference.engine) && by_line(difference.reference) &&
         std::ranges::includes(differing_lines(base, difference.reference),
                               differing_lines(difference.engine, difference.reference));
}

// Whether a line is selected for what it alone holds. A corpus's files are too long to judge whole.
bool is_judged_by_line(const Case& question, const DialectPair& dialects) {
  const Query& query = question.query;
  return query.operation == &kFirstMatch && !query.flags.has(kMaxCount) &&
         (question.corpus != nullptr || !dialects.on(query, kAcrossLinesFlag) ||
          !may_cross_lines(query));
}

// Whether the rule with this reason asks nothing of the text, so that it holds for every line.
bool excuses_any_line(const DialectPair& dialects, const Query& query, const Text& text,
                      std::string_view reason) {
  const auto rule = std::ranges::find(dialects.rules, reason, &Rule::reason);
  return rule != dialects.rules.end() && !rule->when.names({"empty text"}) &&
         std::ranges::none_of(rule->when.needs(), has_absence) &&
         rule->when.met_by(dialects.features(query, {"", text.name}));
}

}  // namespace

Sides::Sides(Engine engine_side, Engine reference_side, const std::vector<Rule>& rules,
             std::shared_ptr<const Unicode> unicode, bool self)
    : engine(std::move(engine_side)),
      reference(std::move(reference_side)),
      dialects(engine.dialect, reference.dialect, rules, std::move(unicode),
               oldest_unicode(engine, reference), self) {
  for (Engine* side : {&engine, &reference})
    side->specification = specification_of(*side, rules, dialects.unicode);
  if (engine.dialect.search == reference.dialect.search) return;
  throw Error("`{}` and `{}` cannot be paired: one searches files, and the other matches subjects",
              engine.label, reference.label);
}

Case trivial_case(const DialectPair& dialects) {
  return dialects.restore({.patterns = {"b"}, .text = {"abc\n"}});
}

Pair::Pair(const Sides& sides, const Workspace& workspace)
    : sides_(sides),
      engine_(sides.engine, workspace, Edits::kPlayed),
      reference_(sides.reference, workspace, Edits::kSkipped, sides.dialects.search()),
      may_spare_(sides.reference.description.adapter == "command" && !sides.dialects.self &&
                 reference_.batch_size() == 1) {
  if (sides.base) base_.emplace(*sides.base, workspace, Edits::kPlayed);
  const bool captures =
      sides.engine.build.gives_captures() && sides.reference.build.gives_captures();
  promised_ = {captures ? Keeps::kCaptures : Keeps::kSpan, sides.dialects.same_dialect};
}

Strings Pair::for_engine(const Query& query) const {
  Strings patterns;
  dialects().spell_for_engine(query, patterns);
  return patterns;
}

Strings Pair::for_reference(const Query& query) const {
  Strings patterns;
  dialects().spell_for_reference(query, for_engine(query), patterns);
  return patterns;
}

Strictness Pair::strictness(const Query& query) const {
  Strictness result = promised_;
  result.operation = query.operation;
  if (!query.law.empty()) result.keeps = std::min(result.keeps, kept_by(query.law, dialects()));
  return result;
}

std::span<Comparison> Pair::run(std::span<const Case> cases, Patience patience) {
  patience_ = patience;
  const auto ours = engine_.prepare(cases);
  const auto theirs = reference_.prepare(cases);
  for (size_t i = 0; i < cases.size(); ++i) {
    dialects().spell_for_engine(cases[i].query, ours[i].patterns);
    dialects().spell_for_reference(cases[i].query, ours[i].patterns, theirs[i].patterns);
    theirs[i].packed = cases[i].corpus != nullptr &&
                       sides_.reference.description.command_line.packs && can_pack(cases[i].query);
    theirs[i].again.clear();
  }
  ask_both(cases);
  comparisons_.resize(std::max(comparisons_.size(), cases.size()));
  for (size_t i = 0; i < cases.size(); ++i) {
    if (!cases[i].earlier.empty()) {
      engine_.redo_with_steps(i, std::bind_front(&Pair::for_engine, this), patience);
      reference_.redo_with_steps(i, std::bind_front(&Pair::for_reference, this), patience);
    }
    judge(cases[i], i, comparisons_[i]);
    if (theirs[i].packed && !comparisons_[i].differences.empty()) {
      theirs[i].packed = false;
      for (const Difference& difference : comparisons_[i].differences)
        theirs[i].again.push_back(difference.text);
      reference_.redo(i, patience);
      judge(cases[i], i, comparisons_[i]);
    }
    if (cases[i].corpus != nullptr) {
      add_paging_faults(i, comparisons_[i]);
    } else if (engine_.reply(i).front().pace == Pace::kSlow) {
      judge_pace(cases[i], i, comparisons_[i]);
    }
    if (base_ && !comparisons_[i].differences.empty())
      ask_base(cases[i], i, ours[i].patterns, comparisons_[i]);
    for (Difference& difference : comparisons_[i].differences) blame(cases[i], difference);
  }
  return {comparisons_.data(), cases.size()};
}

void Pair::ask_both(std::span<const Case> cases) {
  engine_.start();
  if (!may_spare_ || std::ranges::none_of(cases, &Case::spares_reference)) {
    reference_.start();
    engine_.finish(patience_);
    return reference_.finish(patience_);
  }
  engine_.finish(patience_);
  for (size_t i = 0; i < cases.size(); ++i) {
    is_settled(cases[i], engine_.reply(i)) ? reference_.adopt(i, engine_.reply(i))
                                           : reference_.redo(i, patience_);
  }
}

// Whether the specification shows the engine to be right, whatever the reference would answer.
bool Pair::is_settled(const Case& question, const Reply& reply) const {
  size_t bytes = 0;
  for (const Text& text : question.own_texts) bytes += text.content.size();
  if (!question.spares_reference || question.corpus != nullptr || !question.earlier.empty() ||
      bytes > kMostSpecifiedBytes)
    return false;
  return std::ranges::equal(reply, question.own_texts, [&](const Answer& answer, const Text& text) {
    return answer.pace == Pace::kPrompt &&
           is_as_specified(sides_.engine, question.query, text, answer);
  });
}

void Pair::judge(const Case& question, size_t number, Comparison& comparison) const {
  comparison.checks = 0;
  comparison.skips.clear();
  comparison.differences.clear();
  comparison.under_rule.reset();
  comparison.compiled = comparison.matched = comparison.stalled = comparison.ran_away = false;
  comparison.base_differs = comparison.walked = false;
  comparison.lines = {};
  const Reply& ours = engine_.reply(number);
  const Reply& theirs = reference_.reply(number);
  const Strictness strict = strictness(question.query);
  std::optional<std::string_view> refusal_excuse;
  for (size_t text = 0; text < ours.size(); ++text) {
    const bool decided = ours[text].decided() && theirs[text].decided();
    comparison.compiled |= decided;
    comparison.matched |= decided && theirs[text].matched();
    comparison.ran_away |= !decided && (ours[text].ran_away() || theirs[text].ran_away());
    comparison.stalled |= !decided && (ours[text].gave_up() || theirs[text].gave_up());
    if (!decided && question.must_answer &&
        leaves_unanswered(ours[text], theirs[text], dialects())) {
      comparison.differences.push_back({text,
                                        ours[text].is(Reason::kHang) ? Kind::kHang : Kind::kLimit,
                                        ours[text], theirs[text]});
      skip(comparison, kFailed);
      continue;
    }
    // With --reference self, a runaway is the engine's fault even if both sides have it.
    if (!decided && !comparable(ours[text], theirs[text]) &&
        !(dialects().self && ours[text].ran_away())) {
      skip(comparison, why_unanswered(ours[text], theirs[text], sides_));
      continue;
    }
    if (question.corpus != nullptr) {
      comparison.lines.engine += ours[text].lines().size();
      comparison.lines.reference += theirs[text].lines().size();
    }
    if (decided && std::min(ours[text].through(), theirs[text].through()) != kWholeFile) {
      judge_cut(question, text, ours[text], theirs[text], comparison);
      continue;
    }
    if (const auto kind = compare(ours[text], theirs[text], strict)) {
      Difference difference{text, *kind, ours[text], theirs[text]};
      // A refusal is of the pattern, so one reason serves for all its texts.
      const bool refusal = is_refusal(*kind) && !raised_error(difference);
      if (refusal && !refusal_excuse)
        refusal_excuse = by_design(question.query, {"", question.texts()[text].name}, difference);
      if (const std::string_view reason = refusal && !refusal_excuse->empty()
                                              ? *refusal_excuse
                                              : dismissal(question, difference);
          !reason.empty()) {
        skip(comparison, reason);
        if (reason != kAsSpecified && reason != kCostly && !comparison.under_rule) {
          difference.fits_rule = true;
          comparison.under_rule = std::move(difference);
        }
        continue;
      }
      comparison.differences.push_back(std::move(difference));
      if (is_breakdown(*kind)) {
        skip(comparison, kFailed);
        continue;
      }
    }
    ++comparison.checks;
  }
}

// Compares answers that a declared limit truncated: all lines before the cut, and each line that a
// side reports beyond its own cut. Even if those agree, the file does not count as checked.
void Pair::judge_cut(const Case& question, size_t text, const Answer& ours, const Answer& theirs,
                     Comparison& comparison) const {
  const auto as_far_as = [](Answer answer, const Answer& other) {
    if (auto* lines = std::get_if<Lines>(&answer.value)) {
      std::erase_if(lines->items, [&](int64_t line) {
        return line > other.through() && !std::ranges::binary_search(other.lines(), line);
      });
    }
    return answer;
  };
  Difference difference{text, Kind::kMiss, as_far_as(ours, theirs), as_far_as(theirs, ours)};
  comparison.lines.unchecked += theirs.lines().size() - difference.reference.lines().size();
  const auto kind = compare(difference.engine, difference.reference, {});
  difference.kind = kind.value_or(Kind::kMiss);
  const std::string_view reason =
      kind ? dismissal(question, difference) : "a declared limit cut the answer short";
  if (!reason.empty()) return skip(comparison, reason);
  comparison.differences.push_back(std::move(difference));
  ++comparison.checks;
}

void Pair::blame(const Case& question, Difference& difference) const {
  // Only the engine is timed, and only it has pages.
  if (is_paging_fault(difference.kind) || difference.kind == Kind::kSlow) {
    difference.wrong = Wrong::kEngine;
    return;
  }
  const Text& text = question.texts()[difference.text];
  const auto lines = lines_of(difference.line > 0 ? std::string_view(text.content) : "");
  const auto line = line_at(lines, difference.line);
  const Standings standings = line ? judge_line(sides_, question.query, *line, difference)
                                   : judge_answers(sides_, question.query, text, difference);
  // With --reference self, the engine gave both answers.
  difference.wrong = dialects().self ? Wrong::kEngine : standings.wrong();
  difference.engine_is_right =
      difference.wrong == Wrong::kReference && standings.engine == Standing::kRight;
  // A corpus's files are long, and a finding is never about one as it stands.
  if (question.corpus == nullptr)
    difference.spec_answer = specified_answer(sides_.engine, question.query, text);
}

// The two sides work at once, so the reference may only have seemed quick. It is asked again alone.
void Pair::judge_pace(const Case& question, size_t number, Comparison& comparison) {
  const Reply& ours = engine_.reply(number);
  const Reply& theirs = reference_.reply(number);
  for (size_t text = 0; text < ours.size(); ++text) {
    if (ours[text].gave_up() || !is_small(question.query, question.own_texts[text], Kind::kSlow))
      continue;
    reference_.redo(number, patience_);
    if (theirs[text].pace != Pace::kPrompt) return;
    comparison.differences.push_back({text, Kind::kSlow, ours[text], theirs[text]});
    comparison.differences.back().engine.message =
        fmt::format("after more than {} s", kSlowAnswer.count());
    return;
  }
}

void Pair::add_paging_faults(size_t number, Comparison& comparison) const {
  const PagingResult* paging_result = engine_.paging_result(number);
  if (paging_result == nullptr) return;
  comparison.walked = paging_result->walked;
  std::ranges::copy(paging_result->faults, std::back_inserter(comparison.differences));
  for (const std::string& reason : paging_result->unchecked) skip(comparison, reason);
}

std::string_view Pair::by_design(const Query& query, const Text& text,
                                 const Difference& difference) const {
  return why_by_design(judge_answers(sides_, query, text, difference), dialects(), query, text,
                       difference);
}

// Why the difference does not count; empty if it does. In a file, each line is judged by itself, so
// that one line with a carriage return does not excuse all the others.
std::string_view Pair::dismissal(const Case& question, Difference& difference) const {
  const Text& text = question.texts()[difference.text];
  if (difference.kind == Kind::kHang || difference.kind == Kind::kLimit) {
    // While exploring, a costly case times out only if the engine sleeps, so that hang counts.
    const bool asleep = patience_ == Patience::kExploring && question.corpus == nullptr &&
                        difference.engine.pace == Pace::kTimedOut;
    return asleep || is_small(question.query, text, difference.kind) ? "" : kCostly;
  }
  const bool answered = dialects().search() && is_wrong_answer(difference.kind);
  const bool by_line = answered && is_judged_by_line(question, dialects());
  const auto numbers =
      by_line && !difference.engine.is_bare_match() && !difference.reference.is_bare_match()
          ? differing_lines(difference.engine, difference.reference)
          : std::vector<int64_t>();
  // Whether a pattern compiles has nothing to do with a file's content.
  if (numbers.empty())
    return by_design(question.query, answered || !dialects().search() ? text : Text{"", text.name},
                     difference);
  const auto lines = lines_of(text.content);
  std::string_view reason;
  for (const int64_t number : numbers) {
    difference.line = static_cast<size_t>(number);
    const auto line = line_at(lines, difference.line);
    reason = why_by_design(
        line ? judge_line(sides_, question.query, *line, difference) : Standings(), dialects(),
        question.query, {std::string(line.value_or("")), text.name}, difference);
    // A broad query can differ by design on a million lines.
    if (number == numbers.front() && excuses_any_line(dialects(), question.query, text, reason))
      break;
    if (!reason.empty()) continue;
    Answer& giver =
        has(difference.engine.lines(), number) ? difference.engine : difference.reference;
    if (!line) giver.message = fmt::format("line {} lies past the end of the file", number);
    break;
  }
  return reason;
}

void Pair::ask_base(const Case& question, size_t number, const Strings& patterns,
                    Comparison& comparison) {
  const Reply& old = base_->ask(question, patterns, patience_);
  if (!question.earlier.empty())
    base_->redo_with_steps(0, std::bind_front(&Pair::for_engine, this), patience_);
  const Reply& theirs = reference_.reply(number);
  for (size_t text = 0; text < old.size(); ++text)
    comparison.base_differs |= comparable(old[text], theirs[text]) &&
                               compare(old[text], theirs[text], strictness(question.query));
  const PagingResult* pages = base_->paging_result(0);
  for (Difference& difference : comparison.differences) {
    difference.in_base =
        is_paging_fault(difference.kind)
            ? pages != nullptr &&
                  std::ranges::count(pages->faults, difference.kind, &Difference::kind) > 0
            : is_inherited(difference, old[difference.text]);
  }
}

}  // namespace harness
