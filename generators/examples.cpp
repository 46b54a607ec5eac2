// The part of the generator that mutates the cases of an engine's own tests.
#include "generators/generator.hpp"
#include "model/cost.hpp"

namespace harness {

// The test's flags are added to those that were drawn, and up to half of the texts are its own.
Case Generator::from_example(Dice& dice, Query query) const {
  const Case& example = dice.pick(examples_);
  // The pattern and the subjects were written either as characters or as bytes.
  if (dialects_.wide(query) != dialects_.wide(example.query)) query.flags = dialects_.forced;
  for (const std::string& flag : example.query.flags.names()) {
    if (!belongs_to_an_operation(flag)) query.flags.add(flag);
  }
  query.patterns = {dice.pick(example.query.patterns)};
  const bool fixed = query.flags.has("fixed");
  Case drawn = mutated(dice, std::move(query), fixed ? 0 : dice.below(4));
  // An offset, and what an operation adds to a case, fit only the texts that were made with them.
  if (drawn.query.offset > 0 || drawn.query.operation->generate != nullptr) return drawn;
  const size_t first = dice.below(example.own_texts.size());
  Case mixed = drawn;
  for (size_t i = 0; i < std::min(example.own_texts.size(), (drawn.own_texts.size() + 1) / 2); ++i)
    mixed.own_texts[i].content = example.own_texts[(first + i) % example.own_texts.size()].content;
  return is_costly(mixed) ? drawn : mixed;
}

}  // namespace harness
