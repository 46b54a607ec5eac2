#ifdef HARNESS_FUZZ
#include <set>

#include "generators/mutator.hpp"
#include "harness/fuzz/codec.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

Strings fuzz_planted(const std::string& faults, const std::string& cases,
                     const std::string& sources = "grammar,seeds,regressions") {
  return {"fuzz",
          "--config",
          HARNESS_SOURCE_DIR "/tests/tools/planted.toml",
          "--engine",
          "planted@" + faults,
          "--seed",
          "1",
          "--generate",
          cases,
          "--jobs",
          "2",
          "--source",
          sources};
}

std::set<std::string> kinds_found(const Ran& ran) {
  std::set<std::string> kinds;
  for (const Json& finding : ran.findings("new"))
    kinds.emplace(name(family(*kind_named(finding["kind"].get<std::string>()))));
  return kinds;
}

TEST(Fuzz, MutantsSurviveTheCodec) {
  for (const auto& [engine, reference] :
       {std::pair("pcre2", "pcre2"), {"ruby", "pcre2"}, {"grep", "rg"}}) {
    const DialectPair dialects = dialects_of(engine, reference);
    const Generator generator(dialects, {Origin::kGrammar}, {}, {});
    const Mutator mutator(dialects, generator);
    Dice dice{rc::Random(1)};
    std::vector<Case> pool{mutator.fresh(dice)};
    for (int i = 0; i < 1000; ++i) {
      const Case& original = dice.pick(pool);
      const Case mutant = i % 4 == 0 ? mutator.cross(dice, original, dice.pick(pool))
                                     : mutator.mutate(dice, original);
      const std::string bytes = serialise(mutant, dialects);
      auto read = deserialise(bytes, dialects);
      if (!read) continue;
      ASSERT_EQ(serialise(*read, dialects), bytes);
      pool.push_back(std::move(*read));
    }
    EXPECT_GT(pool.size(), 850U) << engine;
  }
}

TEST(Fuzz, MutationEditsATemplateAndGraftsOnParts) {
  const DialectPair dialects = dialects_of("pcre2", "pcre2");
  const Syntax& syntax = dialects.engine.syntax;
  const Generator generator(dialects, {Origin::kGrammar}, {}, {});
  const Mutator mutator(dialects, generator, {parse("(?z)", syntax)});
  Case original{{{parse("(a)", syntax)}}, {{"a"}}};
  original.query.ask(kReplace);
  original.query.replacement = parse("x$1y", dialects.engine.replacement);
  Dice dice{rc::Random(1)};
  int shorter = 0;
  int longer = 0;
  int grafted = 0;
  for (int i = 0; i < 300; ++i) {
    const Query query = mutator.mutate(dice, original).query;
    const std::string written = dialects.engine.replacement_of(query);
    shorter += written == "xy" ? 1 : 0;
    longer += written.contains("x$1") && written.size() > 4 ? 1 : 0;
    grafted += print(query.patterns.front(), syntax).contains("(?z)") ? 1 : 0;
  }
  EXPECT_GT(shorter, 3);
  EXPECT_GT(longer, 3);
  EXPECT_GT(grafted, 3);
}

TEST(Fuzz, RunsTheFixedSourcesToo) {
  const Ran ran =
      Folder().report(fuzz_planted("space-lacks-vertical-tab", "1", "grammar,characters"));
  ASSERT_EQ(ran.status, 1) << ran;
  EXPECT_EQ(ran.findings("new").at(0).at("forms").at(0).at("source"), "characters");
}

TEST(Fuzz, TheCodecRefusesWhatCannotBeAsked) {
  const DialectPair dialects = dialects_of("pcre2", "pcre2");
  EXPECT_TRUE(deserialise("3:utf\n1:1\n0:\n1:1\n1:a\n1:a\n", dialects));
  for (const char* bytes : {"", "\n", "3:xyz\n1:1\n0:\n1:1\n1:a\n1:a\n",
                            "3:utf\n1:2\n0:\n1:1\n1:a\n1:a\n", "3:utf\n1:1\n1:x\n1:1\n1:a\n1:a\n",
                            "3:utf\n1:1\n0:\n1:2\n1:a\n1:a\n", "3:utf\n1:1\n0:\n1:1\n1:a\n9:a\n"})
    EXPECT_FALSE(deserialise(bytes, dialects)) << bytes;
}

TEST(Fuzz, OnlyTwoBuildsOfOneDialectAreAskedWhatMutationHasBroken) {
  for (const std::string pattern : {"a\\1", "(?<n>a)(?<n>b)", "é?"}) {
    const std::string bytes =
        fmt::format("0:\n1:0\n0:\n1:1\n{}:{}\n1:a\n", pattern.size(), pattern);
    EXPECT_TRUE(deserialise(bytes, dialects_of("pcre2", "pcre2"))) << pattern;
    EXPECT_FALSE(deserialise(bytes, dialects_of("pcre2", "re2"))) << pattern;
  }
}

TEST(Fuzz, GoesOnAfterCrashesAndHangsAndEachFindingReplays) {
  const Folder folder;
  // A corpus kept from a build that survived these.
  folder.write(".harness-fuzz/corpus-planted-vs-pcre2/crash",
               "0:\n1:0\n0:\n1:1\n8:(?>a\\K)b\n1:a\n");
  folder.write(".harness-fuzz/corpus-planted-vs-pcre2/hang", "0:\n1:0\n0:\n1:1\n7:a(?=\\X)\n1:a\n");
  const Ran ran = folder.report(fuzz_planted(
      "crash-on-keep-in-atomic,hang-on-grapheme-in-lookahead,dollar-only-at-end", "5000"));
  ASSERT_EQ(ran.status, 1) << ran;
  EXPECT_EQ(kinds_found(ran), (std::set<std::string>{"crash", "hang", "miss"})) << ran;
  EXPECT_GT(ran.suite()["cases"], 4500);
  for (const Json& finding : ran.findings()) {
    if (finding["kind"] == "hang") continue;  // each would cost the long deadline
    EXPECT_TRUE(says(folder.shell(finding["replay"].get<std::string>() + " --no-opinions").out,
                     "NEW " + finding["id"].get<std::string>()));
  }
}

TEST(Fuzz, KeepsItsCorpusAndHeedsTheLedger) {
  const Folder folder;
  const Strings run =
      fuzz_planted("space-lacks-vertical-tab", "1") + Strings{"--regressions", "ledger"};
  folder.harness(fuzz_planted("none", "500") + Strings{"--keep", "kept"});
  EXPECT_GT(files_in(folder.path() / "kept", "").size(), 50U);
  folder.write(".harness-fuzz/corpus-planted-vs-pcre2/one", "0:\n1:0\n0:\n1:1\n2:\\s\n1:\v\n");
  EXPECT_EQ(folder.report(run + Strings{"--accept", "known"}).findings("new").size(), 1U);
  const Ran quiet = folder.report(run);
  EXPECT_EQ(quiet.status, 0) << quiet;
  EXPECT_EQ(quiet.findings("known").at(0)["hits"], 2);
}

TEST(Fuzz, ReadsCoverageAndAttachesASanitizersReport) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "a process can have only one compiler's ASan";
#endif
  const Folder folder;
  folder.write("harness.toml",
               "[engine.mine]\nadapter = 'plugin'\ncommand = ['./mine.so']\nreference = 'pcre2'\n");
  const Ran ran = folder.shell(
      "clang-22 -g -shared -fPIC -fsanitize=address,fuzzer-no-link -shared-libasan -I "
      "'" HARNESS_SOURCE_DIR "/oracles/include' '" HARNESS_SOURCE_DIR
      "/tests/data/buggy_plugin.c' -o mine.so && ASAN_OPTIONS=detect_leaks=0:symbolize=0 "
      "LD_PRELOAD=$(clang-22 -print-file-name=libclang_rt.asan-$(uname -m).so) "
      "harness fuzz --engine mine --seed 1 --generate 2000 --jobs 1 --no-opinions "
      "--source grammar,seeds");
  EXPECT_EQ(ran.status, 1) << ran;
  EXPECT_TRUE(says(ran.out, "guided by coverage"));
  EXPECT_TRUE(says(ran.out, "pattern = \"b|\""));
  EXPECT_TRUE(says(ran.out, "ERROR: AddressSanitizer: heap-buffer-overflow"));
}

}  // namespace
}  // namespace harness::test
#endif
