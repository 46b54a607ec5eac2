#include "generators/generator.hpp"

#include <rapidcheck/shrinkable/Create.h>

#include <map>
#include <utility>

#include "generators/corpus_queries.hpp"
#include "generators/texts.hpp"
#include "model/cost.hpp"
#include "model/pattern/laws.hpp"
#include "model/pattern/reading.hpp"

namespace harness {
namespace {

// One case in so many has the flag. Any other flag is an engine's own option.
constexpr std::array<std::pair<std::string_view, uint32_t>, 9> kFlagOdds{{{"utf", 2},
                                                                          {"ignore-case", 4},
                                                                          {"ucp", 8},
                                                                          {"multiline", 8},
                                                                          {"dotall", 12},
                                                                          {"extended", 14},
                                                                          {"word", 6},
                                                                          {"line", 16},

                                                                          {"fixed", 8}}};

// As a size: far more nodes than any other pattern has.
constexpr uint32_t kBulk = 258;

// Our own shrinker does the shrinking, so a value has no shrinks here.
template <typename Draw>
rc::Gen<Case> from_dice(Draw draw) {
  return [draw](const rc::Random& random, int size) {
    return rc::shrinkable::lambda([draw, seeded = Dice(random), size] {
      Dice dice = seeded;
      return draw(dice, static_cast<uint32_t>(std::max(size, 1)));
    });
  };
}

}  // namespace

Generator::Generator(const DialectPair& dialects, const std::vector<Origin>& origins,
                     std::vector<Node> seeds, std::vector<const Corpus*> corpora)
    : dialects_(dialects),
      weighted_(weighted_constructs(dialects)),
      seeds_(std::move(seeds)),
      corpora_(std::move(corpora)),
      selector_(corpora_) {
  std::erase_if(seeds_, [&](const Node& seed) { return !dialects.admits(seed); });
  distinct_ = {Construct::kLiteral};
  std::ranges::unique_copy(weighted_, std::back_inserter(distinct_));
  for (const std::string& flag : dialects.flags) {
    if (operation_named(flag) != nullptr) continue;
    if (flag.starts_with("extended")) skipping_flags_.push_back(flag);
    const auto* odds =
        std::ranges::find(kFlagOdds, flag, &std::pair<std::string_view, uint32_t>::first);
    if (odds == kFlagOdds.end()) {
      options_.push_back(flag);
    } else {
      flag_odds_.emplace_back(flag, odds->second);
    }
  }
  std::ranges::copy_if(kOperations, std::back_inserter(operations_),
                       [&](const Operation* operation) {
                         return operation == &kFirstMatch || has(dialects.flags, operation->name);
                       });
  // Of every 16 cases. Real text finds the most in a search tool, and the grammar in a regex
  // engine.
  const std::array<size_t, 3> shares =
      dialects.search() ? std::array<size_t, 3>{9, 1, 6} : std::array<size_t, 3>{14, 1, 1};
  for (const Origin origin : {Origin::kGrammar, Origin::kSeeds, Origin::kCorpus}) {
    by_origin_.push_back(cases(origin));
    const bool dry = (origin == Origin::kSeeds && seeds_.empty()) ||
                     (origin == Origin::kCorpus && corpora_.empty());
    if (has(origins, origin) && !dry)
      turns_.insert(turns_.end(), shares[static_cast<size_t>(origin)], origin);
  }
}

rc::Gen<Case> Generator::cases(Origin origin) const {
  return from_dice([this, origin](Dice& dice, uint32_t size) { return draw(dice, origin, size); });
}

rc::Gen<Case> Generator::mutations_of(Case original) const {
  return from_dice([this, original = std::move(original)](Dice& dice, uint32_t size) {
    Query query = original.query;
    query.offset = 0;
    query.reference_patterns.clear();
    if (dice.one_in(6)) {
      const Query drawn = draw_flags(dice);
      query.flags = drawn.flags;
      query.operation = drawn.operation;
    }
    Case changed = mutated(dice, std::move(query), dice.skewed(4));
    if (!dialects_.admits(changed.query) || !choose_law(dice, changed.query))
      return draw(dice, Origin::kGrammar, size);
    return changed;
  });
}

Case Generator::at(uint64_t seed, uint64_t number) const {
  const rc::Random random(rc::Random::Key{seed, number, 0, 0});
  // Small patterns are few, so one early case in four goes through them all, from a place that the
  // seed chooses. The other cases grow as the run goes on.
  if (const uint64_t turn = number / 4; number % 4 == 3 && turn < small_count() &&
                                        turns_.front() == Origin::kGrammar && !dialects_.self) {
    Dice dice(random);
    constexpr uint64_t kPrimeStride = 1000003;
    Case small = small_case(dice, (seed % small_count() + turn * kPrimeStride) % small_count());
    if (dialects_.admits(small.query)) return small;
  }
  // Bulky patterns are of few kinds too, and costly, so they thin out.
  const uint64_t period = number >= 32768 ? 1024 : dialects_.search() ? 96 : 32;
  if (number % period == 17 && turns_.front() == Origin::kGrammar) {
    Dice dice(random);
    return draw(dice, Origin::kGrammar, kBulk);
  }
  const auto size = static_cast<int>(std::min<uint64_t>(4 + number / 32, 14));
  const Origin origin = turns_[number % turns_.size()];
  return by_origin_[static_cast<size_t>(origin)](random, size).value();
}

Case Generator::draw(Dice& dice, Origin origin, uint32_t size) const {
  // Between dialects a draw may fall outside what both have. The last resort is a lone letter.
  for (int tries = 0; tries < 64; ++tries) {
    Case drawn;
    if (origin == Origin::kGrammar) drawn = from_grammar(dice, size);
    if (origin == Origin::kCorpus)
      drawn = selector_.select(dice, [&] { return from_corpus(dice); });
    if (origin == Origin::kSeeds) {
      Query query = draw_flags(dice);
      query.flags.remove("fixed");
      query.patterns.push_back(dice.pick(seeds_));
      drawn = mutated(dice, std::move(query), dice.below(4));
    }
    const bool anything_goes =
        dialects_.same_dialect && dialects_.same_spelling && !dialects_.search();
    if (!drawn.query.patterns.empty() && (anything_goes || dialects_.admits(drawn.query)) &&
        choose_law(dice, drawn.query))
      return drawn;
  }
  Query query{{literal('a')}, dialects_.forced};
  const Alphabet alphabet = draw_alphabet(dice, dialects_, query, U"a");
  return complete(dice, std::move(query), alphabet);
}

// Each construct alone, then each beside or inside each other one.
Case Generator::small_case(Dice& dice, uint64_t number) const {
  Query query = draw_flags(dice);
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

Query Generator::draw_flags(Dice& dice) const {
  Query query{{}, dialects_.forced};
  const Draw draw = [&dice](uint32_t bound) { return dice.below(bound); };
  query.operation = *std::ranges::find_if(
      operations_, [&](const Operation* operation) { return operation->generate(query, draw); });
  for (const auto& [flag, odds] : flag_odds_) {
    if (dice.one_in(odds)) query.flags.add(flag);
  }
  // Options come in twos and threes too, since they interact.
  if (options_.empty() || !dice.one_in(options_.size() > 4 ? 3 : 10)) return query;
  for (uint32_t left = 1 + dice.skewed(3); left > 0; --left)
    dialects_.add_flag(query, dice.pick(options_));
  return query;
}

Case Generator::from_grammar(Dice& dice, uint32_t size) const {
  Query query = draw_flags(dice);
  // Between dialects only valid spellings can be compared, so there is less to try.
  const bool spelling = size < kBulk && dice.one_in(dialects_.same_dialect ? 10 : 24);
  for (const std::string& flag : spelling ? skipping_flags_ : Strings()) {
    if (dice.one_in(4)) query.flags.add(flag);
  }
  const Alphabet alphabet = draw_alphabet(dice, dialects_, query);
  PatternMaker maker(dice, dialects_, weighted_, query, alphabet);
  const bool fixed = dialects_.search() && query.flags.has("fixed");
  const uint32_t count =
      dialects_.several_patterns && size < kBulk && dice.one_in(6) ? dice.between(2, 3) : 1;
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t nodes = dice.between(1, dice.one_in(2) ? std::min(size, 6U) : size);
    if (fixed) {
      query.patterns.push_back(literals(encode(draw_word(dice, alphabet, nodes))));
      continue;
    }
    Node pattern = size >= kBulk ? maker.bulk() : spelling ? maker.token() : maker.part(nodes);
    // This is where people set flags, and the only place where some dialects allow it.
    if (has(distinct_, Construct::kFlagSetting) && dice.one_in(count > 1 ? 4 : 24))
      pattern =
          make(Construct::kSequence, maker.build(Construct::kFlagSetting, 1), std::move(pattern));
    maker.finish(pattern);
    if (dialects_.same_dialect && !dialects_.self && pattern.children.size() < 10 && size < kBulk &&
        dice.one_in(spelling                          ? 2
                    : may_be_extended(query, pattern) ? 3
                                                      : 24))
      pattern = misspell(dice, dialects_, pattern);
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

Case Generator::from_corpus(Dice& dice) const {
  const Corpus& corpus = *dice.pick(corpora_);
  const std::u32string line = draw_line(dice, corpus);
  if (line.empty()) return {};
  std::u32string term = draw_term(dice, line);
  if (dialects_.search() && !dialects_.self && !dice.one_in(6)) {
    Query query{{literals(encode(recase(dice, *dialects_.unicode, std::move(term))))},
                dialects_.forced};
    query.flags.add("fixed");
    if (has(dialects_.flags, "ignore-case") && !dice.one_in(3)) query.flags.add("ignore-case");
    if (has(dialects_.flags, "word") && dice.one_in(3)) query.flags.add("word");
    return {std::move(query), {}, &corpus};
  }
  Query query = draw_flags(dice);
  query.flags.remove("fixed");
  query.flags.remove("invert");
  if (has(dialects_.flags, "utf") && std::ranges::max(line) >= 0x80) query.flags.add("utf");
  term.resize(std::min<size_t>(term.size(), 12));
  const Alphabet alphabet = draw_alphabet(dice, dialects_, query, term);
  PatternMaker maker(dice, dialects_, weighted_, query, alphabet);
  query.patterns.push_back(generalise(dice, dialects_, maker, term));
  // A pattern that can explode takes years over real lines, by design.
  const bool safe = !may_explode(query.patterns[0]);
  if (dialects_.search() && safe) return {std::move(query), {}, &corpus};
  Case drawn = complete(dice, std::move(query), alphabet);
  if (safe) drawn.own_texts.back().content = encode(line);
  return drawn;
}

Case Generator::complete(Dice& dice, Query query, const Alphabet& alphabet) const {
  std::vector<Text> texts = make_texts(dice, dialects_, query, alphabet);
  if (dialects_.offsets && dice.one_in(24)) {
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
  return {std::move(query), std::move(texts)};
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
