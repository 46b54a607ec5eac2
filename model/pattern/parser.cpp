// Reads one token at a time by trying every spelling of the dialect and taking the longest. A token
// is kept only if printing it gives the bytes that were read; all else becomes raw text.
#include <utility>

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
    if (node.is(Shape::kClass) && !members(node)) {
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

  bool members(Node& set) {
    if (rest_.find(']') == std::string_view::npos) return false;
    auto& items = set.children;
    if (rest_.starts_with(']') && rest_.find(']', 1) != std::string_view::npos)
      items.push_back(raw(take(1)));
    while (!rest_.empty() && rest_[0] != ']') {
      const bool dash = at(Construct::kRange) && rest_.size() > 1 && rest_[1] != ']';
      if (!dash || items.empty() || !items.back().is(Shape::kCharacter)) {
        items.push_back(token(true));
        continue;
      }
      Node separator = raw(take(syntax_.of(Construct::kRange)[0].prefix.size()));
      if (rest_.empty()) return false;
      Node last = token(true);
      if (last.is(Shape::kCharacter)) {
        items.back() = make(Construct::kRange, std::move(items.back()), std::move(last));
      } else {
        items.push_back(std::move(separator));
        items.push_back(std::move(last));
      }
    }
    return !take(1).empty();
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
      if (!fits || kind == Shape::kList || kind == Shape::kRepeat || construct == Construct::kRange)
        continue;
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
        if (construct != Construct::kIfLook || rest_.substr(size).starts_with("(?"))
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
