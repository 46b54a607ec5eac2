// A POSIX bracket expression, in which a backslash is a character like any other: `[\w]` holds a
// backslash and a `w`, and `[a\]b]` ends at its first `]`.
#include "oracles/spec/result.hpp"
#include "oracles/spec/term.hpp"

namespace harness::spec {

Node take_posix_bracket(std::string_view& text) {
  const auto skip = [&](std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
  };
  const auto character = [&] {
    if (text.empty() || skip("[.") || skip("[=") || skip("[:")) abstain(kMalformed);
    return literal(take_character(text));
  };
  skip("[");
  Node set = make(skip("^") ? Construct::kNotClass : Construct::kClass);
  auto& members = set.children;
  while (members.empty() || !skip("]")) {
    if (!members.empty() && !text.starts_with("-]") && skip("-")) {
      if (!members.back().is(Construct::kLiteral)) abstain(kMalformed);  // as in `[a-c-e]`
      members.back() = make(Construct::kRange, Node(members.back()), character());
    } else if (skip("[:")) {
      const std::string name(text.substr(0, text.find(":]")));
      if (!has(kPosixClasses, name) || !skip(name + ":]")) abstain(kMalformed);
      members.push_back({.construct = Construct::kPosix, .text = name});
    } else {
      members.push_back(character());
    }
  }
  return set;
}

}  // namespace harness::spec
