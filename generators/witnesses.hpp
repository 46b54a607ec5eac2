// Walks a query's patterns to make texts that they match, or just fail to match.
#pragma once

#include <array>
#include <span>
#include <string>
#include <utility>

#include "generators/alphabet.hpp"

namespace harness {

class WitnessMaker {
 public:
  WitnessMaker(Dice& dice, const DialectPair& dialects, const Query& query,
               const Alphabet& alphabet)
      : dice_(dice),
        dialects_(dialects),
        query_(query),
        alphabet_(alphabet),
        folding_(dialects.on(query, "ignore-case")),
        extended_(dialects.on(query, "extended")) {}

  // Each of these appends a text. This one should match.
  void write(std::string& out);
  // The same, with `count` iterations of the first endless repeat.
  void write_long(std::string& out, uint32_t count);
  // A text that fits the pattern, except that one node gets something that it just fails to match.
  // False if the last witness had no such node.
  bool write_but_for_one_node(std::string& out);

 private:
  bool goes_wrong();
  void write_other(char32_t character, std::string& out);
  [[nodiscard]] char32_t beside(char32_t character, bool above) const;
  void non_member(const Node& set, std::string& out);
  bool write_first(std::u32string_view choices, const Node& set, bool inside, std::string& out);
  void write_at_anchor(Construct anchor, std::string& out);
  void fresh_witness(std::string& out);
  void member(const Node& set, std::string& out);
  void repetition(const Node& node, const Node& body, std::string& out);
  std::string recased(std::string_view text);
  [[nodiscard]] bool is_skipped(const Node& node) const;
  void sequence(std::span<const Node> items, std::string& out);
  void note_flags(const Node& node);
  void reference(const Node& node, std::string& out);
  void emit(const Node& node, std::string& out);
  char32_t inside(char32_t first, char32_t last);

  Dice& dice_;
  const DialectPair& dialects_;
  const Query& query_;
  const Alphabet& alphabet_;
  bool folding_;
  bool extended_;
  const Node* root_ = nullptr;
  uint32_t pump_ = 0;  // the count for the next endless repeat
  int calls_ = 0;
  uint32_t steps_ = 0;  // in the last witness, the nodes that could have been given the wrong text
  uint32_t wrong_step_ = 0;  // which of those is to be, from 1
  std::string last_witness_;
  bool stale_ = true;
  std::array<std::pair<size_t, size_t>, 4> captured_{};
};

}  // namespace harness
