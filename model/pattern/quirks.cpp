#include "model/pattern/quirks.hpp"

#include "model/pattern/charset.hpp"
#include "model/pattern/class_algebra.hpp"
#include "model/unicode.hpp"

namespace harness {
namespace {

using enum Construct;

bool repeated_anchor(const Node& node, const Node& /*root*/) {
  return node.is(Shape::kRepeat) && node.body().is(Shape::kAssertion);
}

bool repeated_lookaround(const Node& node, const Node& /*root*/) {
  return node.is(Shape::kRepeat) && node.body().is(Shape::kLook);
}

bool is_bare_assertion(const Node& node) {
  if (node.is(kGroup) || node.is(kAlternation))
    return std::ranges::any_of(node.children, is_bare_assertion);
  if (node.is(kSequence)) {
    const auto matters = [](const Node& item) { return !item.is(kComment); };
    return std::ranges::count_if(node.children, matters) == 1 &&
           is_bare_assertion(*std::ranges::find_if(node.children, matters));
  }
  return node.is(Shape::kAssertion) || node.is(Shape::kLook) || node.is(kKeep) || node.is(kFail) ||
         node.is(kOwnAtom);
}

bool assertion_as_operand(const Node& node, const Node& /*root*/) {
  return node.is(Shape::kRepeat) && is_bare_assertion(node.body());
}

// Blanks count as nothing too, since extended mode may be on.
bool holds_nothing(const Node& node) {
  if (node.is(kSequence) || node.is(kGroup) || node.is(kFlagGroup))
    return std::ranges::all_of(node.children, holds_nothing);
  return node.is(kComment) || node.is(kFlagSetting) ||
         (node.is(kLiteral) && holds(" \t\n\v\f\r", node.value));
}

bool empty_assertion(const Node& node, const Node& /*root*/) {
  return (node.is(Shape::kLook) || node.is(kAtomic)) && holds_nothing(node.body());
}

bool empty_condition(const Node& node, const Node& /*root*/) {
  return node.is(Shape::kCondition) && holds_nothing(node.body());
}

bool has_uneven_part(const Node& node) {
  if (node.is(Shape::kLook)) return false;
  const bool open = node.is(Shape::kRepeat) && node.value != node.limit;
  return open || width(node).least != width(node).most ||
         std::ranges::any_of(node.children, has_uneven_part);
}

// The lookbehind's whole width may still be fixed, as in `(?<=(?:a?){0})`.
bool uneven_part_in_lookbehind(const Node& node, const Node& /*root*/) {
  return positive(node.construct) == kLookbehind && has_uneven_part(node.body());
}

bool reaches(const Node& from, const Node& call, const Node& root, std::vector<const Node*>& seen) {
  const Node* group = from.is(kRecursion) ? &root : target(root, from);
  if (group == nullptr || has(seen, group)) return false;
  seen.push_back(group);
  return any_node(*group, [&](const Node& inner) {
    return &inner == &call || (inner.calls() && reaches(inner, call, root, seen));
  });
}

bool recursive_call(const Node& node, const Node& root) {
  std::vector<const Node*> seen;
  return node.calls() && reaches(node, node, root, seen);
}

uint64_t copies_in(const Node& node) {
  uint64_t most = 1;
  for (const Node& child : node.children) most = std::max(most, copies_in(child));
  if (!node.is(Shape::kRepeat)) return most;
  const uint64_t count = std::max(1U, node.largest_count());
  return std::min<uint64_t>(most * count, kUnbounded);
}

bool counts_multiply_past_1000(const Node& node, const Node& root) {
  return &node == &root && copies_in(node) > 1000;
}

bool underscore_in_name(const Node& node, const Node& /*root*/) {
  return node.is(kNamedCapture) && node.text.find('_') != std::string::npos;
}

bool unusual_blank(const Node& node, const Node& /*root*/) {
  if (!node.is(kLiteral) || node.value < 0x80) return node.is(kLiteral) && node.value == '\v';
  return node.value == 0x85 || node.value == 0x200e || node.value == 0x200f ||
         category(node.value)[0] == 'Z';
}

// The raw text and plain characters of a list, where a malformed token may span several nodes.
std::string loose_text(const Node& node) {
  if (node.is(kRaw)) return node.text;
  if (std::ranges::none_of(node.children, [](const Node& item) { return item.is(kRaw); }))
    return {};
  std::string text;
  for (const Node& child : node.children) {
    const Node& item = child.is(Shape::kRepeat) ? child.body() : child;
    if (item.is(kRaw)) {
      text += item.text;
    } else {
      append(text, item.is(kLiteral) ? item.value : U'\0');
    }
  }
  return text;
}

bool blank_in_braces(const Node& node, const Node& /*root*/) {
  const std::string text = loose_text(node);
  for (size_t open = text.find('{'); open != std::string::npos; open = text.find('{', open + 1)) {
    const size_t close = text.find('}', open);
    if (close != std::string::npos && text.find_first_of(" \t", open) < close) return true;
  }
  return false;
}

bool escape_without_digits(const Node& node, const Node& /*root*/) {
  const std::string text = loose_text(node);
  for (size_t at = text.find("\\x"); at != std::string::npos; at = text.find("\\x", at + 1)) {
    if (isxdigit(static_cast<unsigned char>(text[at + 2])) == 0) return true;
  }
  return false;
}

bool escaped_k_in_class(const Node& node, const Node& /*root*/) {
  return node.is(Shape::kClass) && loose_text(node).find("\\k") != std::string::npos;
}

bool hash_in_class(const Node& node, const Node& /*root*/) {
  return node.is(Shape::kClass) && any_node(node, [](const Node& member) {
           return member.is(kLiteral) && member.value == '#';
         });
}

// A lookbehind that holds more than characters, plain groups, repeats and backward assertions.
bool elaborate_lookbehind(const Node& node, const Node& /*root*/) {
  constexpr std::array kElaborate{kTextEnd,      kLastLineEnd, kLookahead,
                                  kNotLookahead, kAtomic,      kPossessiveRepeat};
  return positive(node.construct) == kLookbehind && any_node(node.body(), [&](const Node& inner) {
           return has(kElaborate, inner.construct) || inner.is(Shape::kReference) ||
                  inner.is(Shape::kCondition) ||
                  (node.is(kLookbehind) ? inner.is(kNotLookbehind) : inner.captures());
         });
}

bool range_around_letters(const Node& node, const Node& /*root*/) {
  if (!node.is(kRange)) return false;
  return std::ranges::any_of(std::array{U'a', U'A'}, [&](char32_t a) {
    const char32_t first = node.children[0].value;
    const char32_t last = node.children[1].value;
    return first <= a + 25 && last >= a && (first < a || last > a + 25);
  });
}

// Only a negated set inside it can leave a negated class empty, as in `[^\s\S]`. That is judged by
// one or more characters of each category and script that is generated.
bool empty_class(const Node& node, const Node& /*root*/) {
  const auto negated = [](const Node& member) { return is_negated(member.construct); };
  if (!node.is(kNotClass) || std::ranges::none_of(node.children, negated)) return false;
  for (char32_t character = 0; character < 0x100; ++character) {
    if (contains(node, character)) return false;
  }
  return std::ranges::none_of(std::u32string_view(U"ǅʰ\u0301αя٣あ漢Ⅷ"),
                              [&](char32_t character) { return contains(node, character); });
}

bool compound_operand(const Node& node, const Node& /*root*/) { return has_compound_operand(node); }

bool digit_after_escape(const Node& node, const Node& /*root*/) {
  const auto runs_on = [](const Node& left, const Node& right) {
    const Node& last = left.is(kRange) ? left.children[1] : left;
    const Node& next = right.is(kRange) ? right.children[0] : right;
    return (last.is(kHexEscape) || last.is(kOctalEscape)) && next.is(kLiteral) &&
           holds("0123456789abcdefABCDEF", next.value);
  };
  return is_bracket(node.construct) &&
         std::ranges::adjacent_find(node.children, runs_on) != node.children.end();
}

constexpr std::array kQuirks{
    Quirk{"digit after escape in class", digit_after_escape},
    Quirk{"compound operand", compound_operand},
    Quirk{"empty class", empty_class},
    Quirk{"range around letters", range_around_letters},
    Quirk{"escaped k in class", escaped_k_in_class},
    Quirk{"hash in class", hash_in_class},
    Quirk{"elaborate lookbehind", elaborate_lookbehind},
    Quirk{"repeated anchor", repeated_anchor},
    Quirk{"repeated lookaround", repeated_lookaround},
    Quirk{"assertion as operand", assertion_as_operand},
    Quirk{"empty assertion", empty_assertion},
    Quirk{"empty condition", empty_condition},
    Quirk{"uneven part in lookbehind", uneven_part_in_lookbehind},
    Quirk{"recursive call", recursive_call},
    Quirk{"counts multiply past 1000", counts_multiply_past_1000},
    Quirk{"underscore in name", underscore_in_name},
    Quirk{"unusual blank", unusual_blank},
    Quirk{"blank in braces", blank_in_braces},
    Quirk{"hex escape without digits", escape_without_digits},
};

}  // namespace

bool reads_as_posix_name(const Node& set) {
  if (set.is(kNestedClass)) {
    const Node* first = &set;
    while (!first->children.empty()) first = &first->body();
    return first->is(kLiteral) && first->value == ':';
  }
  if (!set.is(kClass) || set.children.empty()) return false;
  const Node& front = set.children.front();
  const Node& back = set.children.back();
  const Node& first = front.is(kRange) ? front.children[0] : front;
  const Node& last = back.is(kRange) ? back.children[1] : back;
  return &first != &last && first.is(kLiteral) && holds(".:=", first.value) &&
         last.is(Shape::kCharacter) && last.value == first.value;
}

Node without_blanks(Node pattern) {
  pattern = make(kSequence, std::move(pattern));
  const auto strip = [](this const auto& again, Node& node) -> void {
    if (node.is(Shape::kClass) || node.is(Shape::kMember)) return;
    bool comment = false;
    for (Node& child : node.children) {
      const bool plain = child.is(kLiteral);
      comment = (comment && node.is(kSequence)) || (plain && child.value == '#');
      const bool ends = plain && child.value == '\n';
      if (comment || (plain && holds(" \t\n\f\r", child.value)) || unusual_blank(child, child))
        child = Node();
      comment = comment && !ends;
      again(child);
    }
  };
  strip(pattern);
  return pattern;
}

bool has_quirk(const Node& node, std::string_view quirk) {
  return std::ranges::find(kQuirks, quirk, &Quirk::name)->holds(node, node);
}

std::span<const Quirk> quirks() { return kQuirks; }

}  // namespace harness
