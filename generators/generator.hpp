// The RapidCheck generators of whole cases. Case i of seed N is a pure function of those two
// numbers, the grammar, the seed patterns and the corpus.
#pragma once

#include <rapidcheck/Gen.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "generators/breadth.hpp"
#include "generators/patterns.hpp"

namespace harness {

// Raised whenever a seed comes to give other cases, so that a report can say that it will not
// replay.
constexpr int kGeneratorVersion = 2;

enum class Origin : uint8_t { kGrammar, kSeeds, kCorpus };

// The grammar and the corpora must outlive it, and it must outlive the generators that it hands
// out.
class Generator {
 public:
  // Seeds that the grammar does not admit are dropped, and so is an origin with nothing to draw on.
  Generator(const DialectPair& dialects, const std::vector<Origin>& origins,
            std::vector<Node> seeds, std::vector<const Corpus*> corpora);

  [[nodiscard]] bool empty() const { return turns_.empty(); }
  // RapidCheck's size bounds the number of nodes.
  [[nodiscard]] rc::Gen<Case> cases(Origin origin) const;
  [[nodiscard]] rc::Gen<Case> mutations_of(Case original) const;

  [[nodiscard]] Case at(uint64_t seed, uint64_t number) const;

 private:
  [[nodiscard]] Case draw(Dice& dice, Origin origin, uint32_t size) const;
  [[nodiscard]] Case from_grammar(Dice& dice, uint32_t size) const;
  [[nodiscard]] uint64_t small_count() const { return distinct_.size() * (distinct_.size() + 1); }
  [[nodiscard]] Case small_case(Dice& dice, uint64_t number) const;
  [[nodiscard]] Case from_corpus(Dice& dice) const;
  [[nodiscard]] Case mutated(Dice& dice, Query query, uint32_t edits) const;
  [[nodiscard]] Query draw_flags(Dice& dice) const;
  [[nodiscard]] Case complete(Dice& dice, Query query, const Alphabet& alphabet) const;
  bool choose_law(Dice& dice, Query& query) const;

  const DialectPair& dialects_;
  std::vector<Construct> weighted_;
  std::vector<Construct> distinct_;
  std::vector<Node> seeds_;
  std::vector<const Corpus*> corpora_;
  Selector selector_;
  std::vector<std::pair<std::string, uint32_t>> flag_odds_;
  std::vector<const Operation*> operations_;  // that both sides have
  Strings options_;
  Strings skipping_flags_;  // that make the parser skip blanks
  std::vector<Origin> turns_;
  std::vector<rc::Gen<Case>> by_origin_;
};

}  // namespace harness
