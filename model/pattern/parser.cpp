// Reads one token at a time by trying every spelling of the dialect and taking the longest. A token
// is kept only if printing it gives the bytes that were read; all else becomes raw text.
#include <utility>

#include "model/pattern/class_algebra.hpp"
#include "model/pattern/syntax.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

bool opens(const Node& node) {
  return node.is(Shape::kGroup) || node.is(Shape::kLook) || node.is(Shape::kCondition);
}

Node raw(std::string_view text) {
  return {.construct = Construct::kRaw, .text = std::string(text)};
}

Node simplest(Node list) {
  if (list.children.size() == 1) return std::move(list.children.front());
  return list;
}

class Parser {
 public:
  Parser(std::string_view pattern, const Syntax& syntax) : rest_(pattern), syntax_(syntax) {}

  Node alternation(size_t depth) {
    if (depth > kDeepestNesting)
      throw Error("a pattern is nested deeper than the limit of {}", kDeepestNesting);
    Node branches = make(Construct::kAlternation, sequence(depth));
    while (at(Construct::kAlternation)) {
      rest_.remove_prefix(syntax_.of(Construct::kAlternation)[0].prefix.size());
      branches.children.push_back(sequence(depth));
    }
    return simplest(std::move(branches));
  }

 private:
  [[nodiscard]] bool at(Construct construct) const {
    return syntax_.has(construct) && rest_.starts_with(syntax_.of(construct)[0].prefix);
  }

  std::string_view take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool skip(std::string_view text) { return rest_.starts_with(text) && !take(text.size()).empty(); }

  Node sequence(size_t depth) {
    Node items;
    while (!rest_.empty() && !at(Construct::kAlternation) && (depth == 0 || rest_[0] != ')')) {
      const bool repeatable = !items.children.empty() && !items.children.back().is(Shape::kRepeat);
      if (!repeatable || !quantify(items.children.back())) item(depth, items.children);
    }
    return simplest(std::move(items));
  }

  void item(size_t depth, std::vector<Node>& items) {
    const std::string_view before = rest_;
    Node node = token(false);
    const std::string_view opening = before.substr(0, before.size() - rest_.size());
    if (node.is(Shape::kClass) && !class_body(node)) {
      rest_ = before.substr(opening.size());
      node = raw(opening);
    } else if (opens(node)) {
      node.children.push_back(alternation(depth + 1));
      if (take(1).empty()) {
        // The group is never closed, so keep the rest of the pattern as raw text.
        node = raw(before);
      }
    }
    items.push_back(std::move(node));
  }

  // Reads what follows a class's opening. These all give false or nothing if the class is
  // malformed.
  bool class_body(Node& set) {
    class_parts_ = 0;
    if (!set.is(Construct::kExtendedClass)) return members(set);
    std::optional<Node> body = expression(true);
    if (body) set.children.push_back(std::move(*body));
    return body && skip(closing_of(set, syntax_));
  }

  // Each operator and inner bracket makes the tree deeper.
  bool has_room() { return ++class_parts_ <= kDeepestNesting; }

  bool members(Node& set) {
    using enum Construct;
    if (rest_.find(']') == std::string_view::npos) return false;
    std::vector<Node> items;
    std::optional<Node> operation;  // which lacks its right operand
    const auto so_far = [&] {
      Node operand = simplest({.children = std::exchange(items, {})});
      if (!operation) return operand;
      operation->children.push_back(std::move(operand));
      return std::move(*operation);
    };
    if (rest_.starts_with(']') && rest_.find(']', 1) != std::string_view::npos)
      items.push_back(raw(take(1)));
    while (!rest_.empty() && rest_[0] != ']') {
      const std::string_view before = rest_;
      std::optional<Node> sign = take_any({kIntersection, kDifference, kSymmetricDifference});
      if (!sign) {
        if (!member_or_range(items)) return false;
      } else if (items.empty() || rest_.starts_with(']')) {
        items.push_back(raw(before.substr(0, before.size() - rest_.size())));
      } else {
        if (!has_room()) return false;
        sign->children.push_back(so_far());
        operation = std::move(sign);
      }
    }
    if (operation) items.push_back(so_far());
    set.children = std::move(items);
    return skip("]");
  }

  bool member_or_range(std::vector<Node>& items) {
    const bool dash = at(Construct::kRange) && rest_.size() > 1 && rest_[1] != ']';
    if (!dash || items.empty() || !items.back().is(Shape::kCharacter))
      return member(items.emplace_back());
    Node separator = raw(take(syntax_.of(Construct::kRange)[0].prefix.size()));
    Node last;
    if (rest_.empty() || !member(last)) return false;
    if (last.is(Shape::kCharacter)) {
      items.back() = make(Construct::kRange, std::move(items.back()), std::move(last));
    } else {
      items.push_back(std::move(separator));
      items.push_back(std::move(last));
    }
    return true;
  }

  bool member(Node& node) {
    node = token(true);
    if (is_bracket(node.construct)) return has_room() && members(node);
    if (!node.is(Construct::kClassString)) return true;
    do {
      Node string;
      while (!rest_.empty() && rest_[0] != '|' && rest_[0] != '}') {
        if (!string.children.emplace_back(token(true)).is(Shape::kCharacter)) return false;
      }
      node.children.push_back(simplest(std::move(string)));
    } while (skip("|"));
    return skip("}");
  }

  // In an extended class, `&` binds more tightly than the other operators, which are `loose`.
  std::optional<Node> expression(bool loose) {
    using enum Construct;
    const auto part = [&] { return loose ? expression(false) : operand(); };
    std::optional<Node> left = part();
    while (left) {
      auto sign = loose ? take_any({kSetOr, kSetMinus, kSetXor}) : take_any({kSetAnd});
      if (!sign) break;
      std::optional<Node> right = has_room() ? part() : std::nullopt;
      if (!right) return std::nullopt;
      sign->children.push_back(std::move(*left));
      sign->children.push_back(std::move(*right));
      left = std::move(sign);
    }
    return left;
  }

  std::optional<Node> operand() {
    using enum Construct;
    if (rest_.empty() || !has_room()) return std::nullopt;
    if (std::optional<Node> sign = take_any({kSetNot, kSetGroup})) {
      std::optional<Node> inner = sign->is(kSetNot) ? operand() : expression(true);
      if (!inner || (sign->is(kSetGroup) && !skip(")"))) return std::nullopt;
      sign->children.push_back(std::move(*inner));
      return sign;
    }
    const std::string_view before = rest_;
    if (Node bare = make(kSetGroup, token(true)); has_fitting_parts(bare))
      return std::move(bare.body());
    rest_ = before;
    std::optional<Node> set = take_any({kClass, kNotClass});
    return set && members(*set) ? set : std::nullopt;
  }

  // Takes the longest spelling of any of these, which have no slots.
  std::optional<Node> take_any(std::initializer_list<Construct> constructs) {
    std::optional<Node> best;
    size_t longest = 0;
    for (const Construct construct : constructs) {
      uint8_t which = 0;
      for (const Spelling& spelling : syntax_.of(construct)) {
        if (spelling.slot == Slot::kNone && spelling.prefix.size() > longest &&
            rest_.starts_with(spelling.prefix)) {
          best = {.construct = construct, .spelling = which};
          longest = spelling.prefix.size();
        }
        ++which;
      }
    }
    take(longest);
    return best;
  }

  // Reads the quantifier that starts `rest_` as a repeat with no body. `size` gets its length.
  [[nodiscard]] std::optional<Node> bounds(size_t& size) const {
    size = 1;
    if (holds("*+?", static_cast<unsigned char>(rest_[0]))) {
      return repeat(Construct::kRepeat, {}, rest_[0] == '+' ? 1 : 0,
                    rest_[0] == '?' ? 1 : kUnbounded);
    }
    const size_t close = rest_.substr(0, 16).find('}');
    if (rest_[0] != '{' || close == std::string_view::npos) return std::nullopt;
    size = close + 1;
    const auto numbers = split(rest_.substr(1, close - 1), ",");
    const auto number = [](std::string_view digits, uint32_t absent) {
      return static_cast<uint32_t>(to_number(digits).value_or(absent));
    };
    return repeat(Construct::kRepeat, {}, number(numbers.front(), 0),
                  number(numbers.back(), kUnbounded));
  }

  bool quantify(Node& operand) {
    size_t size = 0;
    auto found = bounds(size);
    if (!found || found->value > found->limit) return false;
    for (const Construct kind :
         {Construct::kPossessiveRepeat, Construct::kLazyRepeat, Construct::kRepeat}) {
      for (const CountSpelling spelling : {kShortCount, kFullCount, kOpenCount}) {
        found->construct = kind;
        found->spelling = spelling;
        const std::string written = print(*found, syntax_);
        if (!syntax_.has(kind) || written.size() < size || !rest_.starts_with(written)) continue;
        take(written.size());
        found->body() = std::move(operand);
        operand = std::move(*found);
        return true;
      }
    }
    return false;
  }

  Node token(bool in_class) {
    Node best;
    size_t longest = 0;
    const auto offer = [&](Node node, size_t size) {
      if (size <= longest) return;
      best = std::move(node);
      longest = size;
    };
    for (const auto& [construct, construct_name, kind] : kConstructs) {
      const bool fits = in_class ? fits_in_class(construct) : kind != Shape::kMember;
      const bool joins = kind == Shape::kList || kind == Shape::kRepeat ||
                         construct == Construct::kRange || is_bracket_operator(construct) ||
                         is_extended_operator(construct);
      if (!fits || joins) continue;
      uint8_t number = 0;
      for (const Spelling& spelling : syntax_.of(construct)) {
        const uint8_t which = number++;
        // A quick reject for most spellings, since fuzzing parses every case that it runs.
        if (!spelling.prefix.empty() && !rest_.starts_with(spelling.prefix[0])) continue;
        Node node{.construct = construct, .spelling = which};
        const size_t size = syntax_.read(spelling, rest_, node);
        std::string written;
        if (size == 0 || !syntax_.write(spelling, node, in_class, written) ||
            written != rest_.substr(0, size))
          continue;
        // `\1011` is the octal escape `\101` and then `1`, not a reference to group 1011.
        if (node.refers_by_number() && node.value >= 1000 && spelling.suffix.empty()) continue;
        const std::string_view after = rest_.substr(size);
        if (construct != Construct::kIfLook || after.starts_with("(?") || after.starts_with("(*"))
          offer(std::move(node), size);
      }
    }
    for (const auto& [own_name, own] : syntax_.own) {
      if (in_class || !rest_.starts_with(own.spelling)) continue;
      offer({.construct = own.group ? Construct::kOwnGroup : Construct::kOwnAtom, .text = own_name},
            own.spelling.size());
    }
    if (longest == 0) return character(in_class);
    take(longest);
    return best;
  }

  Node character(bool in_class) {
    const std::string_view before = rest_;
    const std::string& special = in_class ? syntax_.class_special : syntax_.special;
    char32_t value = take_character(rest_);
    const bool escaped = value == '\\' && !rest_.empty() && holds(special, value);
    if (escaped) value = take_character(rest_);
    if (escaped == holds(special, value)) return literal(value);
    return raw(before.substr(0, before.size() - rest_.size()));
  }

  std::string_view rest_;
  const Syntax& syntax_;
  size_t class_parts_ = 0;
};

}  // namespace

Node parse(std::string_view pattern, const Syntax& syntax) {
  if (pattern.size() > kLongestPattern) {
    throw Error("a pattern of {} bytes is over the limit of {}", pattern.size(), kLongestPattern);
  }
  Node root = Parser(pattern, syntax).alternation(0);
  uint32_t captures = 0;
  walk(root, [&](Node& node) {
    if (node.captures()) node.value = ++captures;
  });
  return root;
}

}  // namespace harness
