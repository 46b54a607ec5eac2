#include "model/pattern/reading.hpp"

#include "model/pattern/quirks.hpp"

namespace harness {
namespace {

using enum Construct;

size_t sides_taking(const DialectPair& dialects, const std::string& topic,
                    std::string_view stance) {
  return static_cast<size_t>(
      std::ranges::count_if(std::array{&dialects.engine, &dialects.reference},
                            [&](const Dialect* side) { return side->stance_on(topic) == stance; }));
}

}  // namespace

bool may_be_extended(const Query& query, const Node& pattern) {
  return query.flags.has("extended") || query.flags.has("extended-more") ||
         any_node(pattern,
                  [](const Node& node) { return node.sets_flags() && has(node.text, 'x'); });
}

bool is_blank(const Node& node) { return node.is(kLiteral) && holds(" \t", node.value); }

bool is_misread(const Node& node, const DialectPair& dialects) {
  // It is two characters there, and a repeat takes only the second.
  if (node.is(Shape::kCharacter) && node.value > 0xffff)
    return sides_taking(dialects, "characters", "code-units") > 0;
  // Engines drop a quantifier on a lookaround, but once grouped it makes a lookbehind's width vary.
  if (positive(node.construct) == kLookbehind && any_node(node, [](const Node& inner) {
        return inner.is(Shape::kRepeat) && inner.body().is(Shape::kLook);
      }))
    return true;
  if (node.is(Shape::kLook))
    return sides_taking(dialects, "lookbehind-contents", "plain") > 0 &&
           has_quirk(node, "elaborate lookbehind");
  if (!node.is(Shape::kRepeat)) return reads_as_posix_name(node);
  if (node.body().is(Shape::kAssertion)) return true;
  if (node.body().is(Shape::kLook) && sides_taking(dialects, "repeated-lookarounds", "refused") > 0)
    return true;
  if (positive(node.body().construct) == kLookbehind &&
      sides_taking(dialects, "repeated-lookarounds", "lookahead-only") > 0)
    return true;
  if (width(node.body()).least == 0 &&
      sides_taking(dialects, "repeated-anchors", "not-even-grouped") > 0 &&
      has_quirk(node, "assertion as operand"))
    return true;
  if (!node.is_counted()) return false;
  const bool open = node.has_open_count();
  const bool lazy_exact =
      node.is(kLazyRepeat) && node.value == node.limit && node.spelling == kShortCount;
  return (open && sides_taking(dialects, "open-count", "yes") < 2) ||
         ((lazy_exact || node.is(kPossessiveRepeat)) &&
          sides_taking(dialects, "counted-suffix", "stacks") > 0);
}

bool skips_blanks(const Query& query, const Node& pattern, bool in_class,
                  const DialectPair& dialects) {
  const Node* first = pattern.is(kSequence) && !pattern.empty() ? &pattern.body() : &pattern;
  const std::string_view set = first->is(kFlagSetting) ? std::string_view(first->text) : "";
  const bool more = set == "xx" || (set.empty() && dialects.on(query, "extended-more"));
  if (!more && (in_class || (set != "x" && !(set.empty() && dialects.on(query, "extended")))))
    return false;
  return !any_node(pattern, [&](const Node& node) {
    return (node.sets_flags() && (&node != first || set.empty())) ||
           (node.is(kRaw) && node.text != "-") || node.is(Shape::kCondition) ||
           (node.is(Shape::kRepeat) && is_blank(node.body())) ||
           (node.is(Shape::kCharacter) && node.value == '#');
  });
}

}  // namespace harness
