// Small steps from a case that has proved interesting. The generator's own mutations draw new
// texts, which throws away half of what a guided search has learned, so most of these keep what
// they can.
#pragma once

#include <optional>

#include "generators/generator.hpp"

namespace harness {

// The dialects and the generator must outlive it. No case that it gives searches a corpus.
class Mutator {
 public:
  // `parts` are patterns to graft on, for syntax that the grammar does not make.
  Mutator(const DialectPair& dialects, const Generator& generator, std::vector<Node> parts = {})
      : dialects_(dialects),
        generator_(generator),
        weighted_(weighted_constructs(dialects)),
        parts_(std::move(parts)) {}

  [[nodiscard]] Case fresh(Dice& dice) const;
  [[nodiscard]] Case mutate(Dice& dice, const Case& original) const;
  // The original, with a part of the donor's pattern and of its texts.
  [[nodiscard]] Case cross(Dice& dice, const Case& original, const Case& donor) const;

  // The original, with texts to suit another first pattern.
  [[nodiscard]] Case with_pattern(Dice& dice, const Case& original, Node pattern) const;

 private:
  void graft(Dice& dice, Query& query, Node part) const;
  void edit_template(Dice& dice, Query& query) const;
  void edit_pattern(Dice& dice, Query& query) const;
  void edit_flags(Dice& dice, Query& query) const;
  void edit_texts(Dice& dice, Case& question) const;
  // Gives a changed query texts that suit it, or nothing if it has grown too far.
  [[nodiscard]] std::optional<Case> settled(Dice& dice, Case changed, const Case& original) const;
  [[nodiscard]] Alphabet alphabet_for(Dice& dice, const Query& query) const;

  const DialectPair& dialects_;
  const Generator& generator_;
  std::vector<Construct> weighted_;
  std::vector<Node> parts_;
};

}  // namespace harness
