#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

Json without_timing(Json suite) {
  suite.erase("seconds");
  return suite;
}

TEST(Run, EndsWithASummaryAndExitsZeroWhenTheSidesAgree) {
  const Ran ran =
      Folder().report(Strings{"--engine", "pcre2", "--reference", "pcre2"} + generated(500, 7));
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_TRUE(ran.out.starts_with("seed 7\n"));
  EXPECT_TRUE(ran.out.ends_with("\n500 patterns, 0 known differences, no new ones\n")) << ran;
  EXPECT_EQ(ran.report.at("seed"), "7");
  EXPECT_EQ(ran.suite().at("checks").get<int>() + ran.suite().at("skipped").get<int>(), 4000);
}

TEST(Run, ASeedGivesTheSameFindingsWithAnyNumberOfJobs) {
  const Folder folder;
  const Strings suite =
      planted("lazy-in-atomic,zero-count-is-optional,dollar-only-at-end,crash-on-keep-in-atomic") +
      generated(6000, 3);  // no case of this seed comes near a deadline, even on a slow machine
  const Ran one = folder.report(suite + Strings{"--jobs", "1"});
  ASSERT_GE(one.findings().size(), 4);
  EXPECT_EQ(without_timing(folder.report(suite + Strings{"--jobs", "3"}).suite()),
            without_timing(one.suite()));
}

TEST(Run, EachReplayCommandReproducesItsFinding) {
  const Folder folder;
  const Ran ran = folder.report(
      planted("lazy-in-atomic,dot-misses-astral,space-lacks-vertical-tab,crash-on-keep-in-atomic") +
      Strings{"--generate", "30000", "--seed", "18446744073709551615"});
  ASSERT_GE(ran.findings().size(), 4) << ran;
  for (const Json& finding : ran.findings()) {
    const Ran again = folder.shell(finding.at("replay").get<std::string>() + " --no-opinions");
    EXPECT_EQ(again.status, 1);
    EXPECT_TRUE(says(again.out, "NEW " + finding.at("id").get<std::string>()));
  }
}

TEST(Run, ASearchIsShrunkToOneLineOfOneFile) {
  const Folder folder;
  folder.write("harness.toml", R"([engine.lossy]
extends = "grep"
command = ["grep", "-r", "-a", "-nH", "--null", "-m2", "{options}", "{patterns}", "."]
)");
  folder.write("tree/src/one.c", "int total = 0;\nint other;\n\n// int\nreturn total;\n");
  folder.write("tree/two.c", "nothing\n");
  const Ran ran = folder.report({"--engine", "lossy", "--reference", "grep", "--corpus", "tree",
                                 "--source", "corpus", "--generate", "30", "--seed", "1"});
  ASSERT_EQ(ran.findings().size(), 1) << ran;
  EXPECT_EQ(ran.findings()[0].at("kind"), "miss");
  EXPECT_EQ(ran.findings()[0].at("engine_answer"), "lines 1-2");
  EXPECT_EQ(ran.findings()[0].at("reference_answer"), "lines 1-3");
  EXPECT_LE(ran.findings()[0].at("subject").get<std::string>().size(), 6);
}

TEST(Run, ShrinkSaysSoWhenThereIsNoDifference) {
  const Ran ran =
      Folder().harness({"shrink", "--engine", "pcre2-jit", "--pattern", "-b", "--subject", "a-b"});
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_TRUE(says(ran.out, "pcre2-jit answers (1,3), and pcre2 answers (1,3)"));
}

TEST(Run, TheBuildCommandRunsFirstAndItsFailureStopsTheRun) {
  const Folder folder;
  folder.write("project/harness.toml", R"([engine.mine]
extends = "grep"
build = ["sh", "make.sh"]
command = ["./out/mygrep", "-r", "-a", "-nH", "--null", "{options}", "{patterns}", "."]

[[suite]]
engine = "mine"
reference = "grep"
sources = ["grammar"]
generate = 5
)");
  folder.write("project/make.sh", "mkdir -p out && ln -sf \"$(command -v grep)\" out/mygrep\n");
  const Ran built = folder.report({"--config", "project/harness.toml"});
  EXPECT_EQ(built.status, 0) << built;
  EXPECT_EQ(built.suite().at("cases"), 5);
  folder.write("project/make.sh", "echo 'main.c:3: error' >&2; exit 1\n");
  const Ran stale = folder.report({"--config", "project/harness.toml"});
  EXPECT_EQ(stale.status, 2);
  EXPECT_TRUE(says(stale.errors, "main.c:3: error"));
}

}  // namespace
}  // namespace harness::test
