#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

TEST(Causes, EachIsReportedOnceInItsSmallestForm) {
  const Ran ran = Folder().report(planted("lazy-in-atomic,lazy-after-class,zero-count-is-optional,"
                                          "last-empty-branch-dropped,empty-group-takes-no-count") +
                                  generated(30000, 2) + Strings{"--operation", "match"});
  EXPECT_EQ(gists(ran), (Strings{"refused (?:)? [] ", "miss (?:a|) [] ", "span a{0} [] a",
                                 R"(span (?>a??) [] a)", "span [^a]?? [] b"}))
      << ran;
  EXPECT_TRUE(says(ran.out,
                   "The engine matches another span when the pattern has a lazy repeat inside an "
                   "atomic group."));
  for (const Json& finding : ran.findings()) EXPECT_GT(finding.at("hits"), 5);
}

TEST(Causes, AnAcceptedCauseStaysQuietOnFreshSeeds) {
  const Folder folder;
  const Strings suite = planted("lazy-in-atomic,zero-count-is-optional") +
                        Strings{"--regressions", "ledger", "--operation", "match"};
  ASSERT_EQ(folder.report(suite + generated(80000) + Strings{"--accept", "planted"}).status, 0);
  // Seeds 2, 4, 5, 8 and 9 each meet a form that is not yet listed, which fails a run that has no
  // base.
  for (const int seed : {3, 6, 7, 10}) {
    const Ran ran = folder.report(suite + generated(5000, seed));
    EXPECT_EQ(ran.status, 0) << ran;
    for (const Json& finding : ran.findings()) EXPECT_GT(finding.at("hits"), 1);
  }
}

TEST(Causes, AnAcceptedCauseHidesNoOtherThatSharesAConstruct) {
  const std::vector<std::array<std::string, 3>> table{
      {"lazy-in-atomic", "lazy-after-class", "[^a]?"},
      {"not-boundary-on-empty", "not-boundary-in-lookahead", R"((?=\B))"},
      {"boundary-at-underscore", "boundary-in-lookbehind", R"((?<=\b))"},
      {"unset-backreference-matches", "backreference-keeps-case", R"((a)\1)"},
      {"zero-count-is-optional", "upper-bound-too-high", "a{0,3}"},
      {"lazy-in-atomic", "crash-on-keep-in-atomic", R"((?>\K))"},
  };
  for (const auto& [accepted, other, pattern] : table) {
    const Folder folder;
    const Strings ledger{"--regressions", "ledger"};
    ASSERT_FALSE(
        folder.report(planted(accepted) + ledger + generated(5000) + Strings{"--accept", "planted"})
            .findings()
            .empty());
    const Ran ran = folder.report(planted(accepted + "," + other) + ledger + generated(25000, 4));
    Strings patterns;
    for (const Json& finding : ran.findings("new")) {
      for (const Json& form : finding.at("forms")) patterns.push_back(form.at("pattern"));
    }
    EXPECT_TRUE(says(join(patterns, " "), pattern)) << accepted << " hides " << other << "\n"
                                                    << ran;
  }
}

TEST(Causes, AMistakeThatForetellsTheAnswersCoversOtherShapes) {
  const Folder folder;
  const Strings suite = planted("negated-class-keeps-case") + Strings{"--regressions", "ledger"};
  const auto shrunk = [&](const std::string& pattern, const Strings& more) {
    return folder.report(Strings{"shrink", "--pattern", pattern, "--flags", "ignore-case"} + more +
                         suite);
  };
  ASSERT_EQ(shrunk("[^x]", {"--subject", "X", "--accept", "planted"}).status, 0);
  EXPECT_TRUE(says(folder.read("ledger/planted-vs-pcre2.toml"),
                   R"(acts_as = "not-class as case-sensitive")"));
  const Ran later = folder.report(suite + generated(20000, 2) + Strings{"--operation", "match"});
  EXPECT_EQ(gists(later), Strings()) << later;
  EXPECT_GT(later.findings("known").at(0).at("hits"), 50);
}

TEST(Causes, AGivenCaseComesBeforeABugThatIsMetOnTheWay) {
  const Ran ran =
      Folder().report(Strings{"shrink", "--pattern", "(?:x)?+x", "--subject", "x"} +
                      planted("possessive-group-gives-back,empty-group-takes-no-count"));
  ASSERT_EQ(ran.findings().size(), 2) << ran;
  EXPECT_EQ(gists(ran)[0], "extra (?:a)?+a [] a");
}

TEST(Causes, ManyCopiesOfATokenAreShownWithACount) {
  const Ran ran = Folder().report(
      Strings{"shrink", "--pattern", "needle", "--subject", std::string(3000, 'x') + "needle"} +
      planted("stops-at-1024-bytes"));
  EXPECT_TRUE(says(ran.out, R"("b" 1024 times, then "a")"));
  EXPECT_FALSE(says(ran.out, std::string(30, 'b')));
  EXPECT_TRUE(
      says(ran.findings().at(0).at("toml"), R"([{ text = "b", times = 1024 }, { text = "a" }])"));
}

TEST(Causes, OtherEnginesSayWhichSideTheyTake) {
  const Ran ran = Folder().harness(Strings{"shrink", "--pattern", "[^x]+?", "--subject", "yy"} +
                                   planted("lazy-after-class"));
  EXPECT_TRUE(says(ran.out, "with pcre2: "));
  EXPECT_TRUE(says(ran.out, "perl"));
  EXPECT_FALSE(says(ran.out, "with planted"));
}

TEST(Causes, FixedCasesAreOneEntryYetEachStaysExact) {
  const Folder folder;
  const Strings characters{"--source", "characters", "--regressions", "ledger"};
  const Ran first =
      folder.report(planted("dot-misses-astral") + characters + Strings{"--accept", "planted"});
  ASSERT_EQ(gists(first), Strings{"miss . [utf] 😀"});
  EXPECT_GT(first.findings()[0].at("hits"), 300);
  EXPECT_EQ(folder.report(planted("dot-misses-astral") + characters).status, 0);

  const std::string recorded = folder.read("ledger/planted-vs-pcre2.toml");
  const auto with_one_case = [&](const std::string& from, const std::string& to) {
    folder.write("ledger/planted-vs-pcre2.toml",
                 std::string(recorded).replace(recorded.find(from, recorded.find("also = [")),
                                               from.size(), to));
    return folder.report(planted("dot-misses-astral") + characters);
  };
  EXPECT_EQ(with_one_case(R"(engine_answer = "nomatch")", R"x(engine_answer = "(0,1)")x")
                .findings("changed")
                .size(),
            1);
  // That case now agrees, and the one that it stood for is no longer listed.
  const Ran moved = with_one_case(R"(pattern = ".")", R"(pattern = "[^a]")");
  EXPECT_EQ(moved.findings("gone").size(), 1) << moved;
  EXPECT_EQ(moved.findings("new").size(), 1);
}

}  // namespace
}  // namespace harness::test
