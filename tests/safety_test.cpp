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

TEST(Outputs, ReplaceNoInput) {
  const Folder folder;
  folder.write("harness.toml",
               "[[suite]]\nengine = 'pcre2-jit'\ncorpus = ['src']\nseeds = ['seeds.txt']\nqueries "
               "= ['queries.toml']\n");
  folder.write("regressions/a.toml", kAgreeingEntry);
  folder.write("shared/b.toml", kAgreeingEntry);
  for (const char* file : {"src/main.c", "seeds.txt", "queries.toml", "subject"})
    folder.write(file, "mine\n");
  ASSERT_EQ(folder.shell("ln -s ../shared regressions/shared && ln -s src/main.c link").status, 0);
  ASSERT_EQ(folder.harness(brief_run() + Strings{"--json", "r.json"}).status, 0);
  const auto contents = [&] { return folder.shell("find . -type f -exec cksum {} + | sort").out; };
  const std::string before = contents();
  const std::vector<std::pair<Strings, std::string>> table{
      {{"--json", "regressions/a.toml"}, "the ledger"},
      {{"--json", "regressions/a.toml", "--regressions", "none"}, "the ledger"},
      {{"--html", "shared/b.toml"}, "the ledger"},
      {{"--checkpoint", "shared/deeper/new.toml"}, "the ledger"},
      {{"--markdown", "harness.toml"}, "a configuration"},
      {{"--junit", "seeds.txt"}, "a seed file"},
      {{"--json", "missing/../link"}, "the corpus"},
      {{"merge", "r.json", "--json", "queries.toml"}, "a query set"},
      {{"merge", "r.json", "--html", "r.json"}, "a report to merge"},
      {{"export", "markdown", "--output", "src/main.c"}, "the corpus"},
      {{"export", "pcre2test", "--output", "src/main.c"}, "the corpus"},
      {{"check", "src", "--engine", "grep", "--reference", "rg", "--json", "link"}, "the corpus"},
      {{"shrink", "--pattern", "a", "--subject-file", "subject", "--json", "subject"},
       "the subject file"}};
  for (const auto& [arguments, why] : table)
    EXPECT_TRUE(is_refused(folder.harness(arguments), why)) << join(arguments, " ");
  EXPECT_EQ(contents(), before);
}

TEST(Outputs, ReplaceTheirOwnEarlierVersionsInACorpus) {
  const Folder folder;
  folder.write("harness.toml", "[[suite]]\nengine = 'pcre2-jit'\ncorpus = ['.']\n");
  for (const std::string round : {"one", "two"}) {
    folder.write("regressions/a.toml", kAgreeingEntry + ("id = '" + round + "'\n"));
    const Ran ran = folder.harness(
        brief_run() + Strings{"--json", "j", "--markdown", "m", "--junit", "x", "--html", "h"});
    EXPECT_EQ(ran.status, 0) << ran;
    for (const std::string format : {"markdown", "shell", "pcre2test"}) {
      const Ran exported = folder.harness({"export", format, "--output", format + ".out"});
      EXPECT_EQ(exported.status, 0) << exported;
    }
    EXPECT_TRUE(says(folder.read("pcre2test.out"), round));
  }
}

}  // namespace
}  // namespace harness::test
