// Makes broad queries, such as `e`, rarer: the broader, the less often kept. On a large tree they
// take nearly all the time and test little, since an index can lose only lines that it rules out.
// On a small corpus no query is broad.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "generators/dice.hpp"
#include "model/case.hpp"

namespace harness {

// How much of a corpus a pattern leaves a search tool to read, estimated from a sample of its text.
class Breadth {
 public:
  explicit Breadth(const Corpus& corpus);

  // Whether to keep a query with this pattern. It draws a random number only if that is broad.
  bool keeps(Dice& dice, const Node& pattern) const;

 private:
  // How many lines of the sample have the literal text that the pattern cannot match without.
  [[nodiscard]] uint64_t lines_left_by(const Node& pattern) const;
  [[nodiscard]] uint64_t lines_with(const std::string& text) const;

  std::string sample_;  // with ASCII letters in lower case
  uint64_t lines_ = 0;
  uint64_t selective_ = 0;  // the most lines of the sample that a query can leave and not be broad
};

class Selector {
 public:
  explicit Selector(std::span<const Corpus* const> corpora);

  // Returns a case from `draw`. A corpus query that is rejected as too broad is redrawn, as another
  // of the same kind (fixed or regex) on the same corpus.
  Case select(Dice& dice, const std::function<Case()>& draw) const;

 private:
  std::map<const Corpus*, Breadth> breadths_;
};

}  // namespace harness
