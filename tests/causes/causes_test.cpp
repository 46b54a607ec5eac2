#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

TEST(Causes, EachIsReportedOnceInItsSmallestForm) {
  const Ran ran = Folder().report(planted("lazy-in-atomic,lazy-after-class,zero-count-is-optional,"
                                          "last-empty-branch-dropped,empty-group-takes-no-count") +
                                  generated(30000));
  EXPECT_EQ(gists(ran), (Strings{"refused (?:)? [] ", "miss (?:a|) [] ", "span a{0} [] a",
                                 R"(span (?>a??) [] a)", "span [^a]?? [] b"}))
      << ran;
  EXPECT_TRUE(says(ran.out, "needs: lazy-repeat inside atomic"));
  for (const Json& finding : ran.findings()) EXPECT_GT(finding.at("hits"), 5);
}

TEST(Causes, AnAcceptedCauseStaysQuietOnFreshSeeds) {
  const Folder folder;
  const Strings suite =
      planted("lazy-in-atomic,zero-count-is-optional") + Strings{"--regressions", "ledger"};
  ASSERT_EQ(folder.report(suite + generated(30000) + Strings{"--accept", "planted"}).status, 0);
  for (int seed = 2; seed < 6; ++seed) {
    const Ran ran = folder.report(suite + generated(5000, seed));
    EXPECT_EQ(ran.status, 0) << ran;
    for (const Json& finding : ran.findings()) EXPECT_GT(finding.at("hits"), 1);
  }
}

TEST(Causes, AnAcceptedCauseHidesNoOtherThatSharesAConstruct) {
  const std::vector<std::array<std::string, 3>> table{
      {"lazy-in-atomic", "lazy-after-class", "span [^a]?? [] b"},
      {"not-boundary-on-empty", "not-boundary-in-lookahead", R"(extra (?=\B) [] a)"},
      {"boundary-at-underscore", "boundary-in-lookbehind", R"(extra (?<=\b) [] )"},
      {"unset-backreference-matches", "backreference-keeps-case", R"(miss (a)\1 [ignore-case] aA)"},
      {"zero-count-is-optional", "upper-bound-too-high", "span a{0,3} [] aaaa"},
      {"lazy-in-atomic", "crash-on-keep-in-atomic", R"(crash (?>\K) [] )"},
  };
  for (const auto& [accepted, other, form] : table) {
    const Folder folder;
    const Strings ledger{"--regressions", "ledger"};
    ASSERT_EQ(
        folder.report(planted(accepted) + ledger + generated(5000) + Strings{"--accept", "planted"})
            .findings()
            .empty(),
        false);
    const Ran ran = folder.report(planted(accepted + "," + other) + ledger + generated(25000, 4));
    EXPECT_TRUE(has(gists(ran), form)) << accepted << " hides " << other << "\n" << ran;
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
  const Ran later = folder.report(suite + generated(20000, 2));
  EXPECT_EQ(gists(later), Strings()) << later;
  EXPECT_GT(later.findings("known").at(0).at("hits"), 50);
}

TEST(Causes, APersonCanNarrowOrWidenACover) {
  const Folder folder;
  const auto with_cover = [&](const std::string& cover) {
    folder.write("ledger/a.toml", R"x([[entry]]
engine = "planted"
reference = "pcre2"
pattern = "(?>a??)"
subject = "a"
known = "planted"
covers = [)x" + cover + "]\n");
    return gists(folder.report(planted("lazy-in-atomic,lazy-after-class,crash-on-keep-in-atomic") +
                               Strings{"--regressions", "ledger"} + generated(30000)));
  };
  EXPECT_EQ(with_cover(R"({ needs = ["lazy-repeat inside atomic", "flag utf"] })").size(), 3);
  // However wide, a cover for a wrong answer never takes in a crash.
  EXPECT_EQ(with_cover(R"({ needs = [], allows = ["*"] })"), Strings{R"(crash (?>\K) [] )"});
}

TEST(Causes, ADifferenceThatTheBaseBuildHasTooDoesNotFail) {
  const Folder folder;
  const Strings base{"--base", "planted@lazy-in-atomic"};
  const Ran innocent = folder.report(planted("lazy-in-atomic") + base + generated(30000));
  EXPECT_EQ(innocent.status, 0) << innocent;
  EXPECT_TRUE(says(innocent.out, "the base build differs in the same way"));
  EXPECT_TRUE(says(innocent.out, "--base is the engine itself"));
  EXPECT_EQ(
      gists(folder.report(planted("lazy-in-atomic,lazy-after-class") + base + generated(30000))),
      Strings{"span [^a]?? [] b"});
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
  const auto with_last_case = [&](const std::string& from, const std::string& to) {
    folder.write("ledger/planted-vs-pcre2.toml",
                 std::string(recorded).replace(recorded.rfind(from), from.size(), to));
    return folder.report(planted("dot-misses-astral") + characters);
  };
  EXPECT_EQ(with_last_case(R"(engine_answer = "nomatch")", R"x(engine_answer = "(0,1)")x")
                .findings("changed")
                .size(),
            1);
  // That case now agrees, and the one that it stood for is no longer listed.
  const Ran moved = with_last_case(R"(pattern = ".")", R"(pattern = "[^a]")");
  EXPECT_EQ(moved.findings("gone").size(), 1) << moved;
  EXPECT_EQ(moved.findings("new").size(), 1);
}

}  // namespace
}  // namespace harness::test
