#include "model/pattern/class_algebra.hpp"
#include "model/pattern/syntax.hpp"

namespace harness {
namespace {

class Printer {
 public:
  Printer(const Syntax& syntax, std::string& out) : syntax_(syntax), out_(out) {}

  void node(const Node& node, bool in_class = false) {
    switch (node.shape()) {
      case Shape::kList: return list(node, in_class);
      case Shape::kRaw: out_ += node.text; return;
      case Shape::kCharacter:
        if (node.is(Construct::kLiteral) || !token(node, in_class)) plain(node.value, in_class);
        return;
      case Shape::kRepeat:
        this->node(node.body());
        count(node);
        token(node, false, 0);
        return;
      case Shape::kClass:
      case Shape::kMember: return class_part(node);
      default: break;
    }
    token(node, in_class);
    if (node.children.empty()) return;
    this->node(node.body());
    out_ += ')';
  }

 private:
  void class_part(const Node& part) {
    using enum Construct;
    const bool strings = part.is(kClassString);
    if (part.children.size() == 2 && !is_bracket(part.construct) && !strings) {
      node(part.children[0], true);
      token(part, true);
      return node(part.children[1], true);
    }
    token(part, true);
    for (const Node& child : part.children) {
      if (strings && &child != part.children.data()) out_ += '|';
      node(child, true);
    }
    if (is_bracket(part.construct)) out_ += ']';
    if (strings) out_ += '}';
    if (part.is(kSetGroup)) out_ += ')';
    if (part.is(kExtendedClass)) out_ += closing_of(part, syntax_);
  }

  void list(const Node& list, bool in_class) {
    for (const Node& child : list.children) {
      if (&child != list.children.data() && list.is(Construct::kAlternation)) token(list, false);
      node(child, in_class);
    }
  }

  void plain(char32_t character, bool in_class) {
    if (holds(in_class ? syntax_.class_special : syntax_.special, character)) out_ += '\\';
    append(out_, character);
  }

  bool token(const Node& node, bool in_class) { return token(node, in_class, node.spelling); }

  // Another dialect may lack the spelling asked for, so the next that fits is taken.
  bool token(const Node& node, bool in_class, size_t first) {
    if (node.is(Construct::kOwnAtom) || node.is(Construct::kOwnGroup)) {
      const auto own = syntax_.own.find(node.text);
      if (own != syntax_.own.end()) out_ += own->second.spelling;
      return own != syntax_.own.end();
    }
    const auto& spellings = syntax_.of(node.construct);
    for (size_t i = 0; i < spellings.size(); ++i) {
      if (syntax_.write(spellings[(first + i) % spellings.size()], node, in_class, out_))
        return true;
    }
    return false;
  }

  void count(const Node& repeat) {
    const bool endless = repeat.limit == kUnbounded;
    const bool brief = repeat.spelling == kShortCount;
    if (brief && endless && repeat.value <= 1) {
      out_ += repeat.value == 0 ? '*' : '+';
    } else if (brief && repeat.value == 0 && repeat.limit == 1) {
      out_ += '?';
    } else {
      out_ += '{';
      if (repeat.spelling != kOpenCount || repeat.value > 0 || endless)
        out_ += std::to_string(repeat.value);
      if (!brief || repeat.value != repeat.limit) {
        out_ += ',';
        if (!endless) out_ += std::to_string(repeat.limit);
      }
      out_ += '}';
    }
  }

  const Syntax& syntax_;
  std::string& out_;
};

}  // namespace

std::string_view closing_of(const Node& extended_class, const Syntax& syntax) {
  const auto& openings = syntax.of(Construct::kExtendedClass);
  return !openings.empty() &&
                 openings[extended_class.spelling % openings.size()].prefix.ends_with(' ')
             ? " ])"
             : "])";
}

void print(const Node& root, const Syntax& syntax, std::string& out) {
  Printer(syntax, out).node(root);
}

std::string print(const Node& root, const Syntax& syntax) {
  std::string out;
  print(root, syntax, out);
  return out;
}

}  // namespace harness
