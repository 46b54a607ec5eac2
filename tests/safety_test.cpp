// A run loses no file, leaves nothing behind, and does not pass on what it never looked at.
#include "tests/support/planted.hpp"

namespace harness::test {
namespace {

Strings brief_run() {
  return {"--engine", "pcre2-jit", "--source", "grammar,regressions", "--seed", "1", "--generate",
          "5",        "--jobs",    "1",        "--no-opinions"};
}

::testing::AssertionResult is_refused(const Ran& ran, const std::string& why) {
  if (ran.status != 2) return ::testing::AssertionFailure() << ran;
  return says(ran.errors, why);
}

bool holds_path(const Folder& folder, const std::string& name) {
  return std::filesystem::exists(folder.path() / name);
}

constexpr const char* kAgreeingEntry =
    "[[entry]]\nengine = 'pcre2-jit'\nreference = 'pcre2'\npattern = 'a'\nsubject = 'a'\n";

TEST(NamedLedger, MustExistUnlessTheRunAddsToIt) {
  const Folder folder;
  EXPECT_EQ(folder.harness(brief_run()).status, 0);
  const Strings named = brief_run() + Strings{"--regressions", "typo"};
  for (const Strings& run :
       {named, named + Strings{"--update"}, Strings{"export", "markdown", "--regressions", "typo"}})
    EXPECT_TRUE(is_refused(folder.harness(run), "the ledger typo, named by --regressions"));
  folder.write("harness.toml", "regressions = 'typo'\n");
  EXPECT_TRUE(is_refused(folder.harness(brief_run()), "`regressions` in harness.toml"));
  EXPECT_EQ(folder.harness(brief_run() + Strings{"--accept", "baseline"}).status, 0);
  EXPECT_EQ(folder.harness(brief_run()).status, 0);
}

TEST(NamedLedger, NoneIsNeitherReadNorWritten) {
  const Folder folder;
  const Strings none = brief_run() + Strings{"--regressions", "none"};
  ASSERT_EQ(folder.harness(none + Strings{"--json", "r.json"}).status, 0);
  for (const Strings& edit : {Strings{"--save"}, Strings{"--update"}, Strings{"--accept", "x"}})
    EXPECT_TRUE(is_refused(folder.harness(none + edit), "no ledger to write to"));
  EXPECT_FALSE(holds_path(folder, "none"));

  folder.write("none/a.toml", "not TOML");
  folder.write("regressions/a.toml", "not TOML");
  EXPECT_EQ(folder.harness(none).status, 0);
  EXPECT_TRUE(
      is_refused(folder.harness(brief_run() + Strings{"--regressions", "./none"}), "none/a.toml"));
  folder.write("harness.toml", "regressions = 'none'\n");
  EXPECT_EQ(folder.harness(brief_run()).status, 0);
}

TEST(NamedLedger, LinksAreFollowedAndEachFileIsReadOnce) {
  const Folder folder;
  folder.write("elsewhere/a.toml", kAgreeingEntry);
  ASSERT_EQ(
      folder
          .shell("mkdir ledger && cd ledger && ln -s ../elsewhere one && ln -s ../elsewhere two && "
                 "ln -s one/a.toml same.toml && ln -s ../ledger ../elsewhere/back")
          .status,
      0);
  const Path ledger = folder.path() / "ledger";
  EXPECT_EQ(files_in(ledger, ".toml"), std::vector{ledger / "one/a.toml"});
  std::filesystem::create_symlink("../moved", ledger / "dangling");
  EXPECT_TRUE(is_refused(folder.harness(brief_run() + Strings{"--regressions", "ledger"}),
                         "cannot follow the link ledger/dangling"));
}

}  // namespace
}  // namespace harness::test
