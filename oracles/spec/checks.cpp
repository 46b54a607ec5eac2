#include "oracles/spec/checks.hpp"

#include "model/pattern/charset.hpp"
#include "model/pattern/class_algebra.hpp"
#include "model/pattern/quirks.hpp"
#include "oracles/spec/result.hpp"

namespace harness::spec {
namespace {

using enum Construct;

// A hyphen at either end of a class stands for itself, where classes are plain lists.
bool is_plain_raw(const Node& member, const Node& set, const Stances& stances) {
  return member.text == "-" && stances.class_operands.empty() && !has_class_algebra(set) &&
         (&member == &set.children.front() || &member == &set.children.back());
}

// Whether the term, or one of its branches, is nothing but an assertion.
bool is_bare_assertion(const Term& term) {
  if (term.is(kGroup) || term.is(kAlternation))
    return std::ranges::any_of(term.children, is_bare_assertion);
  return term.is(Shape::kAssertion) || term.is(Shape::kLook) || term.is(kKeep) || term.is(kFail);
}

}  // namespace

bool is_skipped(const Node& node, const Modes& modes, const Stances& stances) {
  if (node.is(kComment)) return true;
  if (!modes.extended || !node.is(kLiteral)) return false;
  const char32_t blank = node.value;
  const std::string_view stance = stances.extended_blanks;
  if (holds(" \t\n\f\r", blank)) return true;
  if (stance == "no-vertical-tab" && has_quirk(node, "unusual blank"))
    abstain("the manual does not say which blanks extended mode skips");
  if (blank == '\v') return true;
  const bool separator = blank == 0x85 || (blank | 1U) == 0x2029;
  if (stance == "unicode") return separator || category(blank) == "Zs";
  return stance.empty() && (separator || (blank | 1U) == 0x200f);
}

void check_set(const Node& set, const Modes& modes, const Setting& setting) {
  const Stances& stances = setting.stances;
  if (stances.lines == "sets-cross-them" && set.is(Shape::kSet) && is_negated(set.construct) &&
      contains(set, '\n'))
    abstain("a negated set may match across lines");
  walk(set, [&](const Node& member) {
    if (is_bracket(member.construct) && (member.children.empty() || reads_as_posix_name(member)))
      abstain(kMalformed);
    if (set.is(kExtendedClass) && member.is(kLiteral) &&
        (holds("# \t\n\f\r", member.value) || has_quirk(member, "unusual blank")))
      abstain("a class holds a blank that extended mode skips");
    if (member.is(kRaw) && !is_plain_raw(member, set, stances)) abstain(kMalformed);
    const bool numeric = member.is(kHexEscape) || member.is(kOctalEscape);
    if (member.is(Shape::kCharacter) && !setting.wide && member.value > (numeric ? 0xff : 0x7f))
      abstain("without `utf`, the pattern has a character that is not one byte");
    if (member.is(Shape::kCharacter) && setting.code_units && member.value > 0xffff)
      abstain("a class holds a character of two code units");
    const bool skips =
        stances.extended_syntax == "everywhere"
            ? modes.extended && (is_skipped(member, modes, stances) || member.value == '#')
            : modes.extended_more && holds(" \t", member.value);
    if (skips && member.is(kLiteral)) abstain("a class holds a blank that extended mode skips");
  });
  walk(set, [&](const Node& member) {
    if (stances.class_operands == "single" && has_compound_operand(member))
      refuse("an operand in a class needs brackets of its own");
    if (!member.is(kRange)) return;
    const bool locale = stances.posix_classes == "locale";
    if (((locale || !stances.ranges.empty()) &&
         std::max(member.children[0].value, member.children[1].value) > 0x7f) ||
        ((locale || !stances.folded_ranges.empty()) && modes.ignore_case &&
         has_quirk(member, "range around letters")))
      abstain("the manual does not say what is in this range");
    if (member.children[0].value > member.children[1].value) refuse("a range is out of order");
  });
}

void check_directive(const Node& node, bool in_group, bool in_lookaround, const Stances& stances) {
  if (node.is(kKeep) && in_lookaround && stances.keep_in_lookaround.empty())
    refuse("\\K is in a lookaround");
  if (node.is(kAccept) && !stances.accept_in_lookaround.empty() && in_group)
    abstain("the manual does not say how far (*ACCEPT) reaches");
  if (node.is(kVerb) && in_lookaround && stances.start_optimisation == "undocumented")
    abstain("the manual does not say exactly what a verb does");
  constexpr std::array<std::string_view, 4> kVerbs{"COMMIT", "PRUNE", "SKIP", "THEN"};
  if (!node.is(kVerb) || has(kVerbs, node.text)) return;
  const std::string_view verb = std::string_view(node.text).substr(0, node.text.find(':'));
  const bool named = node.text.size() > verb.size() + 1 && (verb == "MARK" || has(kVerbs, verb));
  if (!named || stances.start_optimisation == "undocumented") abstain("a verb is not modelled");
}

void check_own_group(const Node& group) {
  if (!has(std::array{"absent", "non-atomic-lookahead", "script-run"}, group.text))
    abstain("the dialect's own constructs are not modelled");
  if (any_node(group, [](const Node& node) {
        return node.is(kAccept) || node.is(kVerb) || node.is(kKeep);
      }))
    abstain("a verb or \\K is in one of the dialect's own groups");
  // In one dialect, `(?~|` opens other operators.
  if (group.text == "absent" && group.body().is(kAlternation) && group.body().body().empty())
    abstain(kMalformed);
}

void check_operand(const Node& repeat, const Term& body, const Setting& setting) {
  const Stances& stances = setting.stances;
  const Node& operand = repeat.body();
  const std::string_view stance = stances.repeated_anchors;
  if (operand.is(Shape::kDirective) && !operand.is(kComment) && !operand.is(kAccept))
    abstain("a quantifier follows a directive");
  if ((operand.is(Shape::kLook) && stances.repeated_lookarounds == "refused") ||
      (positive(operand.construct) == kLookbehind && !stances.repeated_lookarounds.empty()))
    refuse("a lookaround is repeated");
  if (stance == "not-even-grouped" && is_bare_assertion(body))
    abstain("the manual does not say which assertions can be repeated");
  if (!operand.is(Shape::kAssertion) || (stance == "allowed" && stances.preference.empty())) return;
  const bool compound = operand.is(kWordStart) || operand.is(kWordEnd);
  if (!stances.preference.empty() || setting.language.dialect.search || compound ||
      (stance == "except-counts" && repeat.is_counted()))
    abstain("the manual does not say which assertions can be repeated");
  if (stance != "except-counts") refuse("an anchor is repeated");
}

void check_count(const Node& repeat, const Stances& stances) {
  const uint32_t count = repeat.largest_count();
  if (!stances.counts.empty() && count > to_number(stances.counts)) refuse("a count is too large");
  if (count > 32767 || (!stances.counts.empty() && has_quirk(repeat, "counts multiply past 1000")))
    abstain("a count may be over the engine's limit");
}

}  // namespace harness::spec
