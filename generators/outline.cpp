#include "generators/outline.hpp"

#include <rapidcheck.h>

#include <memory>

namespace harness {
namespace {

namespace gen = rc::gen;
using Sizes = std::vector<uint32_t>;

// A flag is set in `cases` out of every `out_of` cases.
struct FlagOdds {
  std::string_view flag;
  uint32_t out_of;
  uint32_t cases = 1;
};

// The common flags. A flag that is not listed here counts as one of the engine's own options.
constexpr auto kFlagOdds = std::to_array<FlagOdds>({{"utf", 2},
                                                    {"ignore-case", 4},
                                                    {"ucp", 8},
                                                    {"multiline", 8},
                                                    {"dotall", 12},
                                                    {"extended", 14},
                                                    {"word", 6},
                                                    {"line", 16},
                                                    {"fixed", 8},
                                                    {"invert", 10},
                                                    {"across-lines", 8}});
constexpr auto kTermFlagOdds = std::to_array<FlagOdds>({{"ignore-case", 3, 2}, {"word", 3}});

// The size of a bulky pattern: far more nodes than any other has.
constexpr int kBulkSize = 258;

// An operation by its weight, with each of its options half of the time.
rc::Gen<Query> queries(const DialectPair& dialects, const Operations& operations) {
  const auto weighted = std::make_shared<Operations>();
  // A search tool answers few cases a second, so none of its operations can be rare.
  const uint32_t least = dialects.search() ? 14 : 0;
  for (const Operation* operation : operations)
    weighted->insert(weighted->end(), std::max(operation->weight, least), operation);
  return [&dialects, weighted](rc::Random random, int /*size*/) {
    Query query;
    query.operation = (*weighted)[random.next() % weighted->size()];
    for (const std::string_view option : query.operation->options) {
      if (!option.empty() && random.next() % 2 == 0 && has(dialects.flags, option))
        query.flags.add(option);
    }
    return rc::shrinkable::just(std::move(query));
  };
}

// A generator for each flag would be slow, so the flags are the digits of one number, each in the
// base of its own odds.
rc::Gen<Flags> common_flags(const DialectPair& dialects, Style style) {
  // RapidCheck copies the function below for each case, so the list is shared.
  const auto digits = std::make_shared<std::vector<FlagOdds>>();
  for (const FlagOdds& odds :
       style == Style::kTerm ? std::span<const FlagOdds>(kTermFlagOdds) : kFlagOdds) {
    if (!has(dialects.flags, odds.flag)) continue;
    // A fixed string tries a search tool's index, but little of a regex engine.
    digits->push_back(odds.flag == "fixed" && !dialects.search() ? FlagOdds{odds.flag, 48} : odds);
  }
  for (const std::string& flag : dialects.flags) {
    // The extended flags make the parser skip blanks, which bears on spellings like `a{1, 2}`.
    if (style == Style::kSpelling && flag.starts_with("extended")) digits->push_back({flag, 4});
  }
  uint64_t combinations = 1;
  for (const FlagOdds& odds : *digits) combinations *= odds.out_of;
  return gen::map(gen::resize(rc::kNominalSize, gen::inRange<uint64_t>(0, combinations)),
                  [&dialects, digits](uint64_t number) {
                    Flags flags = dialects.forced;
                    for (const FlagOdds& odds : *digits) {
                      if (number % odds.out_of < odds.cases) flags.add(odds.flag);
                      number /= odds.out_of;
                    }
                    return flags;
                  });
}

rc::Gen<Strings> own_options(const DialectPair& dialects, Style style) {
  Strings options = dialects.flags;
  std::erase_if(options, [](const std::string& flag) {
    return belongs_to_an_operation(flag) ||
           std::ranges::find(kFlagOdds, flag, &FlagOdds::flag) != kFlagOdds.end();
  });
  if (options.empty() || style == Style::kTerm) return gen::just(Strings());
  const rc::Gen<std::string> option = gen::elementOf(options);
  // One case in 3 gets options (1 in 10 if there are few). They interact, so some get two or three.
  return gen::weightedOneOf<Strings>({{18 * (options.size() > 4 ? 2 : 9), gen::just(Strings())},
                                      {11, gen::construct<Strings>(option)},
                                      {5, gen::construct<Strings>(option, option)},
                                      {2, gen::construct<Strings>(option, option, option)}});
}

// A pattern's node count: 1 to RapidCheck's size, capped at 6 half of the time. One generator makes
// both draws, since each further generator costs a hash.
rc::Gen<uint32_t> node_counts() {
  return [](rc::Random random, int size) {
    const int most = std::max(random.next() % 2 == 0 ? std::min(size, 6) : size, 1);
    return rc::shrinkable::just(
        static_cast<uint32_t>(1 + random.next() % static_cast<uint64_t>(most)));
  };
}

rc::Gen<Sizes> pattern_sizes(const DialectPair& dialects, Style style) {
  if (style != Style::kFree && style != Style::kSpelling && style != Style::kBulk)
    return gen::just(Sizes());
  const rc::Gen<uint32_t> nodes = node_counts();
  rc::Gen<Sizes> one = gen::map(nodes, [](uint32_t size) { return Sizes{size}; });
  if (style == Style::kBulk) return gen::resize(kBulkSize, one);
  if (!dialects.several_patterns) return one;
  return gen::weightedOneOf<Sizes>({{10, one},
                                    {1, gen::construct<Sizes>(nodes, nodes)},
                                    {1, gen::construct<Sizes>(nodes, nodes, nodes)}});
}

rc::Gen<Dice> fresh_dice() {
  return [](const rc::Random& random, int /*size*/) { return rc::shrinkable::just(Dice(random)); };
}

}  // namespace

rc::Gen<Outline> outlines(const DialectPair& dialects, const Operations& operations, Style style) {
  return gen::apply(
      [&dialects, style](Query query, Flags flags, const Strings& options, Sizes sizes, Dice dice) {
        std::swap(query.flags, flags);
        for (const std::string& option : flags.names()) query.flags.add(option);
        for (uint32_t left = query.operation->takes_several && !sizes.empty() ? dice.below(4) : 0;
             left > 0; --left)
          sizes.push_back(dice.between(1, 6));
        if (query.operation == &kBoolean && dialects.engine.formulas.only_filters)
          query.flags.add("fixed");
        for (const std::string& option : options) dialects.add_flag(query, option);
        return Outline{std::move(query), style, std::move(sizes), dice};
      },
      queries(dialects, operations), common_flags(dialects, style), own_options(dialects, style),
      pattern_sizes(dialects, style), fresh_dice());
}

rc::Gen<Outline> outlines(const DialectPair& dialects, const Operations& operations,
                          Origin origin) {
  if (origin == Origin::kSeeds) return outlines(dialects, operations, Style::kMutant);
  if (origin == Origin::kCorpus) {
    return gen::weightedOneOf<Outline>({{dialects.search() && !dialects.self ? 5 : 0,
                                         outlines(dialects, operations, Style::kTerm)},
                                        {1, outlines(dialects, operations, Style::kGeneralised)}});
  }
  // Between dialects only valid spellings can be compared, so there is less to try.
  return gen::weightedOneOf<Outline>(
      {{dialects.same_dialect ? 9 : 23, outlines(dialects, operations, Style::kFree)},
       {1, outlines(dialects, operations, Style::kSpelling)}});
}

}  // namespace harness
