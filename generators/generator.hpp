// The RapidCheck generators of whole cases: each draws an outline and fills it in. Case i of seed N
// is a pure function of those two numbers, the dialects, the seed patterns and the corpus.
#pragma once

#include <rapidcheck/Gen.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "generators/breadth.hpp"
#include "generators/enumeration.hpp"
#include "generators/outline.hpp"
#include "generators/patterns.hpp"

namespace harness {

// Increase this whenever a seed starts to give different cases, so that an older report can be
// flagged as one that will not replay.
constexpr int kGeneratorVersion = 6;

// The dialects and corpora must outlive a Generator, and it must outlive each rc::Gen it returns.
class Generator {
 public:
  // Seeds that the dialects do not admit are dropped, and so is an origin with nothing to draw on.
  // With no operations named, it asks all that both dialects have.
  Generator(const DialectPair& dialects, const std::vector<Origin>& origins,
            std::vector<Node> seeds, std::vector<const Corpus*> corpora,
            const Operations& operations = {});

  // Cases from an engine's own tests. Three in four mutations of a seed then start from one of
  // them.
  void use_examples(std::vector<Case> examples) { examples_ = std::move(examples); }
  // From now on, `at` gives these cases in their order, whatever the seed.
  void use_enumeration(Enumeration enumeration) { enumeration_ = std::move(enumeration); }
  [[nodiscard]] const std::optional<Enumeration>& enumeration() const { return enumeration_; }

  [[nodiscard]] bool empty() const { return origins_.empty() && !enumeration_; }
  // RapidCheck's size bounds the number of nodes.
  [[nodiscard]] rc::Gen<Case> cases(Origin origin) const;
  [[nodiscard]] rc::Gen<Case> mutations_of(Case original) const;

  [[nodiscard]] Case at(uint64_t seed, uint64_t number) const;

 private:
  [[nodiscard]] rc::Gen<Case> filled(rc::Gen<Outline> outlines) const;
  [[nodiscard]] std::optional<Case> asked_again(Query query, Outline outline) const;
  [[nodiscard]] Case first_admitted(const rc::Gen<Outline>& outlines, rc::Random random,
                                    int size) const;
  // These two move the query out of the outline, and advance its random stream.
  [[nodiscard]] Case fill(Outline& outline) const;
  [[nodiscard]] Case from_grammar(Outline& outline) const;
  [[nodiscard]] uint64_t small_count() const { return distinct_.size() * (distinct_.size() + 1); }
  [[nodiscard]] Case small_case(Outline outline, uint64_t number) const;
  [[nodiscard]] Case from_corpus(Dice& dice, Query query, Style style) const;
  [[nodiscard]] Case from_example(Dice& dice, Query query) const;
  [[nodiscard]] Case mutated(Dice& dice, Query query, uint32_t edits) const;
  [[nodiscard]] Case complete(Dice& dice, Query query, const Alphabet& alphabet) const;
  bool choose_law(Dice& dice, Query& query) const;

  const DialectPair& dialects_;
  Operations operations_;
  std::vector<Construct> weighted_;
  std::vector<Construct> distinct_;
  std::vector<Node> seeds_;
  std::vector<Case> examples_;
  std::optional<Enumeration> enumeration_;
  std::vector<const Corpus*> corpora_;
  Selector selector_;
  std::vector<Origin> origins_;  // that were asked for, and have something to draw on
  uint64_t history_period_ = 0;  // one case in this many asks again for the pattern before it
  uint64_t edit_period_ = 0;     // for an index, one run of cases in this many is a history
  rc::Gen<Outline> free_outlines_;
  rc::Gen<Case> bulky_cases_;
  std::vector<rc::Gen<Case>> by_origin_;
  std::optional<rc::Gen<Case>> all_cases_;  // always set; a generator has no empty state
};

}  // namespace harness
