#include "generators/generator.hpp"

#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

TEST(Generator, ACaseDependsOnlyOnItsSeedAndNumber) {
  const DialectPair dialects = dialects_of("pcre2-jit", "pcre2");
  const Generator first(dialects, {Origin::kGrammar}, {}, {});
  const Generator second(dialects, {Origin::kGrammar}, {}, {});
  for (uint64_t number = 0; number < 100; ++number) (void)first.at(9, number);
  EXPECT_EQ(first.at(7, 312), second.at(7, 312));
  EXPECT_NE(first.at(7, 312), first.at(8, 312));
  EXPECT_NE(first.at(7, 312), first.at(7, 313));
}

// If this fails, old replay commands now give other cases: raise kGeneratorVersion, and put it here
// with the new digest. It also holds each compiler to the same order of draws.
TEST(Generator, ASeedMeansWhatItDidInThisGeneratorVersion) {
  uint64_t state = digest("");
  for (const auto& [engine, reference, count] :
       {std::tuple("pcre2-jit", "pcre2", 3000U), {"git-grep", "rg", 200U}}) {
    const DialectPair dialects = dialects_of(engine, reference);
    const Generator generator(dialects, {Origin::kGrammar}, {}, {});
    for (uint64_t number = 0; number < count; ++number) {
      const Case drawn = generator.at(1, number);
      for (size_t i = 0; i < drawn.own_texts.size(); ++i)
        state = digest(dialects.store(drawn.only(i)).key(), state);
    }
  }
  EXPECT_EQ(fmt::format("{} {:016x}", kGeneratorVersion, state), "6 9cc1c72b7bff5f67");
}

TEST(Generator, EveryConstructIsGeneratedCompiledAndMatched) {
  const Ran ran =
      Folder().report(Strings{"--engine", "pcre2", "--reference", "pcre2"} + generated(20000));
  const DialectPair dialects = dialects_of("pcre2", "pcre2");
  for (const ConstructInfo& info : kConstructs) {
    if (!dialects.has(info.construct)) continue;
    EXPECT_GT(ran.suite().at("constructs").at(std::string(info.name)).at("matched"), 5)
        << info.name;
  }
  EXPECT_GT(ran.suite().at("compiled"), 18000);
  EXPECT_GT(ran.suite().at("matched"), 14000);
}

TEST(Generator, ReachesEachKindOfInput) {
  const DialectPair dialects = dialects_of("pcre2-jit", "pcre2");
  const Generator generator(dialects, {Origin::kGrammar}, {}, {});
  Strings missing{"flag firstline",
                  "flag invalid-utf",
                  "start offset",
                  "invalid byte in text",
                  "odd fold in text",
                  "long fold in pattern",
                  "astral in text",
                  "mark in text",
                  "about 32 bytes",
                  "about 1024 bytes",
                  "long pattern",
                  "count over 255",
                  "zero count",
                  "empty loop",
                  "empty branch",
                  "lazy-repeat inside atomic",
                  "not-space inside not-class",
                  "end inside lookahead",
                  "capture inside not-lookahead",
                  "capture inside lookbehind",
                  "lookbehind inside lookbehind",
                  "capture inside if-look",
                  "capture inside if-group",
                  "raw",
                  "NUL in text",
                  "duplicate name"};
  for (uint64_t number = 0; number < 40000 && !missing.empty(); ++number) {
    const Case drawn = generator.at(1, number);
    const Features features = dialects.features(drawn.query, drawn.own_texts.back());
    std::erase_if(missing,
                  [&](const std::string& feature) { return features.has(Feature::read(feature)); });
  }
  EXPECT_EQ(missing, Strings());
}

TEST(Generator, SearchTermsComeFromTheCorpus) {
  const DialectPair dialects = dialects_of("grep", "rg");
  const Corpus corpus{"/", {{"let größe = a->b;\n", "a.rs"}}};
  const Generator generator(dialects, {Origin::kCorpus}, {}, {&corpus});
  Strings missing{"größe", "->", "öß", "let größe = a->b;", "LET"};
  Flags flags;
  for (uint64_t number = 0; number < 2000; ++number) {
    const Case drawn = generator.at(1, number);
    if (!drawn.query.flags.has("fixed")) continue;
    Strings spelt;
    dialects.spell_for_engine(drawn.query, spelt);
    std::erase(missing, spelt.front());
    for (const std::string& flag : drawn.query.flags.names()) flags.add(flag);
    ASSERT_EQ(drawn.corpus, &corpus);
  }
  EXPECT_EQ(missing, Strings());
  EXPECT_EQ(flags.names(), (Strings{"fixed", "ignore-case", "word"}));
}

}  // namespace
}  // namespace harness::test
