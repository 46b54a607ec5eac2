#include "generators/enumeration.hpp"

#include <set>

#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

// The patterns of each size up to `largest`, as the engine spells them.
std::vector<std::multiset<std::string>> enumerated(const DialectPair& dialects,
                                                   const EnumerationSpec& spec, size_t largest) {
  const Enumeration enumeration(dialects, spec, kFirstMatch);
  std::vector<std::multiset<std::string>> patterns(largest + 1);
  for (uint64_t number = 0; enumeration.size_at(number) <= largest; ++number) {
    patterns[enumeration.size_at(number)].insert(
        dialects.store_query(enumeration.at(number).query).patterns.front());
  }
  return patterns;
}

TEST(Enumeration, GivesEachSmallPatternOnce) {
  const DialectPair dialects = dialects_of("re2", "pcre2");
  const auto patterns = enumerated(dialects, {.atoms = {"a", "$"}, .length = 0}, 5);
  EXPECT_EQ(patterns[1], (std::multiset<std::string>{"", "a", "$"}));
  // Eight operators around each pattern of size 2, four sequences and nine alternations.
  EXPECT_EQ(patterns[3].size(), 8 * 8 * 3 + 4 + 9);
  for (const auto& [size, pattern] : std::vector<std::pair<size_t, std::string>>{{2, "a*?"},
                                                                                 {2, "()"},
                                                                                 {3, "|"},
                                                                                 {3, "(a{2})"},
                                                                                 {4, "a+$"},
                                                                                 {4, "(?:a|)*"},
                                                                                 {5, "a|$|"},
                                                                                 {5, "a$a"},
                                                                                 {5, "(?:a|$)a"},
                                                                                 {5, "a(?:|a)"},
                                                                                 {5, "(a)a??"}})
    EXPECT_TRUE(patterns[size].contains(pattern)) << pattern;
  std::set<std::string> seen;
  for (const auto& of_one_size : patterns) {
    for (const std::string& pattern : of_one_size)
      ASSERT_TRUE(seen.insert(pattern).second) << pattern;
  }
}

TEST(Enumeration, AsksEveryShortText) {
  const auto texts = [](const DialectPair& dialects) {
    return Enumeration(dialects, {.letters = "aé", .length = 2}, kFirstMatch).at(0).own_texts;
  };
  EXPECT_EQ(texts(dialects_of("re2", "pcre2")),
            (std::vector<Text>{{""}, {"a"}, {"é"}, {"aa"}, {"aé"}, {"éa"}, {"éé"}}));
  EXPECT_EQ(texts(dialects_of("grep", "rg")),
            (std::vector<Text>{{"\na\né\naa\naé\néa\néé\n", "a.txt"}}));
}

// A pattern that a side lacks would be asked as the first atom, so it would come twice.
TEST(Enumeration, EveryBuiltInDialectHasAllItsDefaultPatterns) {
  for (const std::string& engine : catalog().engine_names()) {
    const DialectPair dialects =
        dialects_of(engine, catalog().engine(engine).dialect.search ? "rg" : "pcre2");
    const auto patterns = enumerated(dialects, {.length = 0}, 3);
    EXPECT_EQ(patterns[2].count("a") + patterns[3].count("a"), 0U) << engine;
    EXPECT_EQ(Enumeration(dialects, {}, kFirstMatch).at(UINT64_MAX).query.patterns.size(), 1U);
  }
}

TEST(Enumeration, ARunSaysUpToWhichSizeItWasComplete) {
  const Folder folder;
  const Strings run =
      planted("dollar-only-at-end") + Strings{"--source", "exhaustive", "--seed", "1"};
  // There are 7 patterns of size 1, and 112 of size 2.
  const Ran short_of_it = folder.report(run + Strings{"--generate", "118"});
  EXPECT_TRUE(says(short_of_it.out, "complete up to size 1; of size 2, it ran 111 of the 112"));
  const Ran whole = folder.report(run + Strings{"--generate", "119", "--jobs", "2"});
  EXPECT_EQ(whole.suite().at("complete_size"), 2);
  ASSERT_EQ(gists(whole), Strings{"span $ [] \\n"}) << whole;
  const Ran replayed =
      folder.shell(whole.findings()[0]["replay"].get<std::string>() + " --no-opinions");
  EXPECT_TRUE(says(replayed.out, "NEW " + whole.findings()[0]["id"].get<std::string>()));

  for (const std::string shard : {"1", "2"}) {
    const Ran part = folder.harness(run + Strings{"--generate", "119", "--shard", shard + "/2",
                                                  "--json", shard, "--no-opinions"});
    EXPECT_TRUE(says(part.out, "no size is complete"));
  }
  EXPECT_TRUE(says(folder.harness({"merge", "1", "2"}).out, "complete up to size 2\n"));
  EXPECT_EQ(
      folder.report(run + Strings{"--generate", "119", "--only", "a"}).suite().at("complete_size"),
      0);
}

TEST(Enumeration, BadChoicesAreNamed) {
  const Folder folder;
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"exhaustive.atoms = ['(?=a)']", "cannot both express the atom \"(?=a)\""},
           {"exhaustive.letters = ''", "needs at least one character"},
           {"exhaustive.length = 1000000", "over 4096 texts"},
           {"exhaustive.flags = ['firstline']", "`firstline` is not a flag"},
           {"exhaustive.atom = ['a']", "did you mean `atoms`"},
           {"operations = ['replace']", "cannot be enumerated"}}) {
    folder.write("harness.toml", "[[suite]]\nengine = 're2'\nsources = ['exhaustive']\n" + keys);
    const Ran ran = folder.harness({});
    EXPECT_EQ(ran.status, 2);
    EXPECT_TRUE(says(ran.errors, message));
  }
  EXPECT_TRUE(says(folder.harness({"--source", "exhaustive,grammar"}).errors, "the whole budget"));
}

}  // namespace
}  // namespace harness::test
