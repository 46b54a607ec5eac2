#include "generators/generator.hpp"

#include <rapidcheck.h>

#include <utility>

#include "generators/corpus_queries.hpp"
#include "generators/histories.hpp"
#include "generators/texts.hpp"
#include "model/cost.hpp"
#include "model/operations/search.hpp"
#include "model/pattern/laws.hpp"
#include "model/pattern/reading.hpp"

namespace harness {

Generator::Generator(const DialectPair& dialects, const std::vector<Origin>& origins,
                     std::vector<Node> seeds, std::vector<const Corpus*> corpora,
                     const Operations& operations)
    : dialects_(dialects),
      operations_(operations.empty() ? dialects.operations : operations),
      weighted_(weighted_constructs(dialects)),
      seeds_(std::move(seeds)),
      corpora_(std::move(corpora)),
      selector_(corpora_),
      free_outlines_(outlines(dialects, operations_, Style::kFree)),
      bulky_cases_(filled(outlines(dialects, operations_, Style::kBulk))) {
  std::erase_if(seeds_, [&](const Node& seed) { return !dialects.admits(seed); });
  distinct_ = {Construct::kLiteral};
  std::ranges::unique_copy(weighted_, std::back_inserter(distinct_));
  for (const Origin origin : {Origin::kGrammar, Origin::kSeeds, Origin::kCorpus}) {
    by_origin_.push_back(filled(outlines(dialects, operations_, origin)));
    const bool dry = (origin == Origin::kSeeds && seeds_.empty()) ||
                     (origin == Origin::kCorpus &&
                      (corpora_.empty() || (dialects.search() && !has(operations_, &kFirstMatch))));
    if (has(origins, origin) && !dry) origins_.push_back(origin);
  }
  if (has(origins, Origin::kHistory) && !dialects.search()) {
    history_period_ = origins_.empty() ? 2 : 32;
    if (origins_.empty()) origins_ = {Origin::kGrammar};
  }
  if (has(origins, Origin::kHistory) && !dialects.engine.events.empty() && !dialects.self &&
      has(operations_, &kFirstMatch)) {
    edit_period_ = origins_.empty() ? 1 : 16;
    if (origins_.empty()) origins_ = {Origin::kGrammar};
  }
  const auto source = [&](Origin origin, size_t share) {
    return std::pair(has(origins_, origin) ? share : 0, cases(origin));
  };
  // Real text finds the most in a search tool, and the grammar in a regex engine.
  all_cases_ = rc::gen::weightedOneOf<Case>({source(Origin::kGrammar, dialects.search() ? 9 : 14),
                                             source(Origin::kSeeds, 1),
                                             source(Origin::kCorpus, dialects.search() ? 6 : 1)});
}

rc::Gen<Case> Generator::cases(Origin origin) const {
  return by_origin_[static_cast<size_t>(origin)];
}

rc::Gen<Case> Generator::mutations_of(Case original) const {
  return rc::gen::mapcat(free_outlines_, [this, original = std::move(original)](Outline outline) {
    Dice& dice = outline.dice;
    Query query = original.query;
    query.offset = 0;
    query.reference_patterns.clear();
    if (dice.one_in(6)) {
      query.ask(*outline.query.operation);
      query.flags = outline.query.flags;
    }
    Case changed = mutated(dice, std::move(query), dice.skewed(4));
    if (!dialects_.admits(changed.query) || !choose_law(dice, changed.query))
      return cases(Origin::kGrammar);
    return rc::gen::just(std::move(changed));
  });
}

Case Generator::at(uint64_t seed, uint64_t number) const {
  if (enumeration_) return enumeration_->at(number);
  if (edit_period_ > 0 && (number / kSearchesPerHistory + 1) % edit_period_ == 0)
    return history_case(dialects_, seed, number);
  const rc::Random random(rc::Random::Key{seed, number, 0, 0});
  const auto size = static_cast<int>(std::min<uint64_t>(4 + number / 32, 14));
  const bool grammar = has(origins_, Origin::kGrammar);
  if (history_period_ > 0 && number % history_period_ == 1) {
    if (auto again = asked_again(at(seed, number - 1).query, free_outlines_(random, size).value()))
      return std::move(*again);
  }
  // Small patterns are few, so one early case in four goes through them all, from a place that the
  // seed chooses. The other cases grow as the run goes on.
  if (const uint64_t turn = number / 4;
      number % 4 == 3 && turn < small_count() && grammar && !dialects_.self) {
    constexpr uint64_t kPrimeStride = 1000003;
    Case small = small_case(free_outlines_(random, size).value(),
                            (seed % small_count() + turn * kPrimeStride) % small_count());
    if (dialects_.admits(small.query)) return small;
  }
  // Bulky patterns are costly and vary little, so they get rarer later in a run.
  const uint64_t period = number >= 32768 ? 1024 : dialects_.search() ? 96 : 32;
  return (number % period == 17 && grammar ? bulky_cases_ : *all_cases_)(random, size).value();
}

// The same pattern under the outline's flags and operation, which meets what an engine has kept of
// the call before. The bytes must stay the same, so no operation adds a group.
std::optional<Case> Generator::asked_again(Query query, Outline outline) const {
  const bool wide = dialects_.wide(query);
  outline.query.patterns = query.patterns;
  if (wide != dialects_.wide(outline.query))
    wide ? outline.query.flags.add("utf") : outline.query.flags.remove("utf");
  const Alphabet alphabet =
      draw_alphabet(outline.dice, dialects_, outline.query, characters_of(query, wide));
  Case again = complete(outline.dice, std::move(outline.query), alphabet);
  again.query.patterns = std::move(query.patterns);
  if (!dialects_.admits(again.query) || !choose_law(outline.dice, again.query)) return std::nullopt;
  return again;
}

// Our own shrinker does the shrinking, so a case has no shrinks here.
rc::Gen<Case> Generator::filled(rc::Gen<Outline> outlines) const {
  return [this, outlines = std::move(outlines)](const rc::Random& random, int size) {
    return rc::shrinkable::lambda(
        [this, outlines, random, size] { return first_admitted(outlines, random, size); });
  };
}

// Redraws until both dialects admit the case, and falls back on the pattern `a`. RapidCheck's
// `suchThat` is not used, since it grows the size with each try and throws in the end.
Case Generator::first_admitted(const rc::Gen<Outline>& outlines, rc::Random random,
                               int size) const {
  const bool anything_goes =
      dialects_.same_dialect && dialects_.same_spelling && !dialects_.search();
  for (int tries = 0; tries < 64; ++tries) {
    Outline outline = outlines(random.split(), size).value();
    Case drawn = fill(outline);
    if (!drawn.query.patterns.empty() &&
        (anything_goes ? dialects_.admits_template(drawn.query) : dialects_.admits(drawn.query)) &&
        choose_law(outline.dice, drawn.query))
      return drawn;
  }
  Dice dice(random);
  Query query{{literal('a')}, dialects_.forced};
  query.operation = operations_.front();
  const Alphabet alphabet = draw_alphabet(dice, dialects_, query, U"a");
  return complete(dice, std::move(query), alphabet);
}

Case Generator::fill(Outline& outline) const {
  Dice& dice = outline.dice;
  if (outline.style == Style::kTerm || outline.style == Style::kGeneralised)
    return selector_.select(dice, [&] { return from_corpus(dice, outline.query, outline.style); });
  if (outline.style != Style::kMutant) return from_grammar(outline);
  outline.query.flags.remove("fixed");
  if (!examples_.empty() && !dice.one_in(4)) return from_example(dice, std::move(outline.query));
  outline.query.patterns.push_back(dice.pick(seeds_));
  return mutated(dice, std::move(outline.query), dice.below(4));
}

// Each construct alone, then each beside or inside each other one.
Case Generator::small_case(Outline outline, uint64_t number) const {
  Dice& dice = outline.dice;
  Query& query = outline.query;
  query.flags.remove("fixed");
  const Alphabet alphabet = draw_alphabet(dice, dialects_, query);
  PatternMaker maker(dice, dialects_, weighted_, query, alphabet);
  Node pattern = maker.smallest(distinct_[number % distinct_.size()]);
  if (const uint64_t outer = number / distinct_.size(); outer > 0)
    pattern = maker.joined(distinct_[outer - 1], std::move(pattern));
  maker.finish(pattern);
  query.patterns.push_back(std::move(pattern));
  return complete(dice, std::move(query), alphabet);
}

Case Generator::from_grammar(Outline& outline) const {
  Dice& dice = outline.dice;
  Query& query = outline.query;
  const bool spelling = outline.style == Style::kSpelling;
  const bool bulk = outline.style == Style::kBulk;
  const Alphabet alphabet = draw_alphabet(dice, dialects_, query);
  PatternMaker maker(dice, dialects_, weighted_, query, alphabet);
  const bool fixed = query.flags.has("fixed");
  for (const uint32_t nodes : outline.sizes) {
    if (fixed) {
      query.patterns.push_back(literals(encode(draw_word(dice, alphabet, nodes))));
      continue;
    }
    Node pattern = bulk ? maker.bulk() : spelling ? maker.token() : maker.part(nodes);
    if (!bulk && !spelling && nodes > 2) pattern = maker.perhaps_retried(std::move(pattern));
    // Put inline flags at the start, where people write them and where some dialects require them.
    if (has(distinct_, Construct::kFlagSetting) && dice.one_in(outline.sizes.size() > 1 ? 4 : 24))
      pattern =
          make(Construct::kSequence, maker.build(Construct::kFlagSetting, 1), std::move(pattern));
    maker.finish(pattern);
    const bool extended = !bulk && may_be_extended(query, pattern);
    if (extended && !dice.one_in(3)) {
      maker.add_blanks(pattern);
      tidy(pattern, dialects_.wrapper);
    }
    if (dialects_.same_dialect && !dialects_.self && pattern.children.size() < 10 && !bulk) {
      if (dice.one_in(spelling ? 2 : extended ? 5 : 24)) {
        pattern = misspell(dice, dialects_, pattern);
      } else if (dice.one_in(extended ? 3 : spelling ? 8 : 128)) {
        pattern = split_a_token(dice, dialects_, pattern);
      }
    }
    query.patterns.push_back(std::move(pattern));
  }
  return complete(dice, std::move(query), alphabet);
}

Case Generator::mutated(Dice& dice, Query query, uint32_t edits) const {
  const Alphabet alphabet =
      draw_alphabet(dice, dialects_, query, characters_of(query, dialects_.wide(query)));
  PatternMaker maker(dice, dialects_, weighted_, query, alphabet);
  Node& pattern = query.patterns[dice.below(query.patterns.size())];
  for (; edits > 0; --edits) maker.mutate(pattern);
  maker.finish(pattern);
  return complete(dice, std::move(query), alphabet);
}

Case Generator::from_corpus(Dice& dice, Query query, Style style) const {
  const Corpus& corpus = *dice.pick(corpora_);
  const std::u32string line = draw_line(dice, corpus);
  if (line.empty()) return {};
  if (dialects_.search()) {
    query.ask(kFirstMatch);
    for (const std::string_view flag : kFlagsForOwnFiles) query.flags.remove(flag);
  }
  std::u32string term = draw_term(dice, line);
  if (style == Style::kTerm) {
    query.patterns.push_back(literals(encode(recase(dice, *dialects_.unicode, std::move(term)))));
    query.flags.add("fixed");
    return {std::move(query), {}, &corpus};
  }
  query.flags.remove("fixed");
  query.flags.remove("invert");
  if (has(dialects_.flags, "utf") && std::ranges::max(line) >= 0x80) query.flags.add("utf");
  term.resize(std::min<size_t>(term.size(), 12));
  const Alphabet alphabet = draw_alphabet(dice, dialects_, query, term);
  PatternMaker maker(dice, dialects_, weighted_, query, alphabet);
  query.patterns.push_back(generalise(dice, dialects_, maker, term));
  // A pattern that backtracks heavily could take years on real lines, so it gets generated texts.
  const bool safe = !may_explode(query.patterns[0]);
  if (dialects_.search() && safe) return {std::move(query), {}, &corpus};
  Case drawn = complete(dice, std::move(query), alphabet);
  if (safe && drawn.query.operation != &kReplace) drawn.own_texts.back().content = encode(line);
  return drawn;
}

Case Generator::complete(Dice& dice, Query query, const Alphabet& alphabet) const {
  std::vector<Text> texts = make_texts(dice, dialects_, query, alphabet);
  if (dialects_.offsets && query.operation->takes_offset &&
      dice.one_in(query.operation == &kRegionMatch ? 2 : 24)) {
    // One prefix on every subject keeps the offset inside each, and between characters.
    std::string prefix;
    for (uint32_t left = dice.between(1, 2); left > 0; --left)
      alphabet.write(prefix, dice.pick(alphabet.text));
    for (Text& text : texts) text.content.insert(0, prefix);
    // Stray bytes may join into a character across the offset.
    const auto joins = [&](const Text& text) {
      return is_continuation(text.content[prefix.size()]);
    };
    if (!alphabet.wide || std::ranges::none_of(texts, joins)) query.offset = prefix.size();
  }
  Case drawn{std::move(query), std::move(texts)};
  // An operation knows nothing of RapidCheck, so it is handed a function that draws.
  if (const auto generate = drawn.query.operation->generate)
    generate(drawn, dialects_, [&](uint32_t bound) { return dice.below(bound); });
  for (const std::string_view flag : kNumberedFlags) {
    if (drawn.query.flags.has(flag)) drawn.query.flags.set_number(flag, 1 + dice.skewed(4));
  }
  return drawn;
}

bool Generator::choose_law(Dice& dice, Query& query) const {
  if (!dialects_.self) return true;
  for (int tries = 0; tries < 16; ++tries) {
    query.law = laws()[dice.below(laws().size())].name;
    Query rewritten = query;
    if (rewrite(rewritten, query.law, dialects_)) return true;
  }
  return false;
}

}  // namespace harness
