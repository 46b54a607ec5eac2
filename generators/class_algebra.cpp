// Generates nested classes, operations on sets, strings in classes, and extended classes.
#include "model/pattern/class_algebra.hpp"

#include <utility>

#include "generators/patterns.hpp"

namespace harness {
namespace {

using enum Construct;

constexpr uint32_t kDeepestClass = 3;
constexpr std::array kBracketParts{kNestedClass,  kNotNestedClass, kClassString,
                                   kIntersection, kDifference,     kSymmetricDifference};
constexpr std::array kExtendedOperators{kSetOr,    kSetAnd, kSetAnd, kSetMinus,
                                        kSetMinus, kSetXor, kSetNot, kSetGroup};

}  // namespace

// One such construct alone has little to work on, so it brings others, and sets that overlap.
void PatternMaker::add_class_algebra() {
  for (int tries = 0; tries < 2; ++tries) {
    if (const Construct part = dice_.pick(kBracketParts); dialects_.has(part)) members_.add(part);
  }
  constexpr std::array kBroadSets{kRange, kRange, kWord, kNotDigit, kCategory};
  if (const Construct wide = dice_.pick(kBroadSets); dialects_.has(wide)) members_.add(wide);
}

Node PatternMaker::compound_member(Construct construct) {
  if (construct == kClassString) return class_string();
  if (dice_.below(kDeepestClass) < class_depth_)
    return character(dice_.pick(alphabet_.pattern), true);
  ++class_depth_;
  Node node = is_bracket(construct) ? nested_class(construct) : class_operation(construct);
  --class_depth_;
  return node;
}

Node PatternMaker::nested_class(Construct construct) {
  Node node = bracket(construct);
  // `[[:a:]]` would read as a POSIX class.
  const Node* first = &node;
  while (!first->children.empty()) first = &first->body();
  if (first->is(kLiteral) && first->value == ':') node.construct = kNotNestedClass;
  return node;
}

Node PatternMaker::class_operation(Construct construct) {
  // Where a side takes only single operands, another kind is refused, which tests little.
  const bool single = dialects_.engine.topics.contains("class-operands") ||
                      dialects_.reference.topics.contains("class-operands");
  Node node = spelt(construct);
  while (node.children.size() < 2) {
    Node operand = member();
    if (dice_.one_in(3)) operand = make(kSequence, std::move(operand), member());
    const bool compound = operand.is(kSequence) || operand.is(kRange) ||
                          (is_bracket_operator(operand.construct) && !operand.is(construct));
    if (dialects_.has(kNestedClass) && (single && compound ? !dice_.one_in(32) : dice_.one_in(4)))
      operand = make(dice_.one_in(4) ? kNotNestedClass : kNestedClass, std::move(operand));
    node.children.push_back(std::move(operand));
  }
  return node;
}

Node PatternMaker::class_string() {
  Node node = spelt(kClassString);
  for (uint32_t left = 1 + dice_.skewed(4); left > 0; --left) {
    Node& string = node.children.emplace_back();
    for (const char32_t value :
         draw_word(dice_, alphabet_, dice_.one_in(8) ? 0 : 1 + dice_.below(3)))
      string.children.push_back(character(value, true));
  }
  return node;
}

Node PatternMaker::extended_class() {
  Node node = spelt(kExtendedClass);
  // Blanks are skipped in it, whatever the flags.
  const bool outside = std::exchange(extended_, true);
  node.children.push_back(set_expression(dice_.between(1, 5)));
  extended_ = outside;
  return node;
}

Node PatternMaker::set_expression(uint32_t size) {
  if (const Construct kind = dice_.pick(kExtendedOperators); size > 1 && dialects_.has(kind)) {
    Node node = spelt(kind);
    const uint32_t left = kind == kSetNot || kind == kSetGroup ? 0 : dice_.between(1, size - 1);
    if (left > 0) node.children.push_back(set_expression(left));
    node.children.push_back(set_expression(size - std::max(left, 1U)));
    return node;
  }
  Node bare = make(kSetGroup, member());
  if (dice_.one_in(2) && has_fitting_parts(bare)) return std::move(bare.body());
  return bracket(dice_.one_in(4) ? kNotClass : kClass);
}

}  // namespace harness
