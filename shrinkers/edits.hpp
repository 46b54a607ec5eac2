// The small edits that passes and experiments are made of.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "shrinkers/passes.hpp"

namespace harness {

// The part of a case's text that may change: what lies after the start offset and before a file's
// last line feed.
class Body {
 public:
  Body(const Case& single, const DialectPair& dialects);

  [[nodiscard]] const std::u32string& characters() const { return characters_; }
  [[nodiscard]] Text with(std::u32string_view characters) const;
  // The text itself, then some of its substrings and, if it is short, its one-character deletions.
  [[nodiscard]] std::vector<Text> with_parts() const;

 private:
  std::string name_;
  std::string prefix_;
  std::u32string characters_;
  std::string suffix_;
};

// Decodes a part of the query's text. Without `utf`, each byte is one character.
std::u32string characters_of(std::string_view bytes, const Query& query,
                             const DialectPair& dialects);

// Turns a non-ASCII character into one `plain` per byte, which keeps the length: é becomes "aa".
std::u32string narrowed(char32_t character, char32_t plain);

// The distinct characters of pattern and text, in order of appearance.
std::u32string alphabet_of(const Case& single, const DialectPair& dialects);

using Renaming = std::map<char32_t, char32_t>;
Case renamed(const Case& single, const DialectPair& dialects, const Renaming& renaming);
// Renames `from` to `to`, and its other cases likewise: x to a also renames X to A.
Renaming keeping_case(char32_t from, char32_t to, std::u32string_view alphabet,
                      const Unicode& unicode);

// One node of a query, and a way to get the query with another node there.
struct Place {
  const Node& node;
  bool in_class;
  std::function<Query(Node)> replaced;
};
bool is_vast(const Node& pattern);

// Visits each node, parents first, until `visit` returns true. A vast pattern usually needs its
// many copies of one part, so there all copies of a node are one place, and change together.
bool any_place(const Query& query, const std::function<bool(const Place&)>& visit);

// What could stand in a node's place and do much the same: `\D` for `\W`, lazy for greedy.
std::vector<Node> siblings_of(const Node& node, bool in_class);

}  // namespace harness
