// Runs that must fail, each beside the run that it could be mistaken for.
#include "causes/verdict.hpp"
#include "harness/ledger/ledger.hpp"
#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

std::string entry_of(const std::string& engine, const std::string& keys) {
  return fmt::format("[[entry]]\nengine = '{}'\nreference = 'pcre2'\n{}\n", engine, keys);
}

Strings new_kinds(const Ran& ran) {
  Strings kinds;
  for (const Json& finding : ran.findings("new"))
    kinds.push_back(finding.at("kind").get<std::string>() + (finding.contains("flaky") ? "?" : ""));
  return kinds;
}

const Strings kOneJob{"--jobs", "1"};
const Strings kLedger{"--regressions", "regressions"};
const Strings kOnlyLedger = kLedger + Strings{"--source", "regressions"};

TEST(WithABase, AnEntryCoversOnlyIfItWasWrittenForThisChange) {
  const Folder folder;
  folder.write("regressions/a.toml", entry_of("planted", R"(pattern = 'a{0}'
subject = 'a'
known = 'old'
covers = [{ needs = ['any repeat'], allows = ['*'] }])"));
  const auto run = [&](const std::string& faults, const Strings& more) {
    return folder.report(planted(faults) + generated(1500, 6) + kLedger + more);
  };
  const std::string old = "zero-count-is-optional";
  const std::string both = old + ",upper-bound-too-high";
  EXPECT_EQ(run(old, {"--base", "planted@" + old + ",none"}).status, 0);
  // Written for this change, it applies as with no base, so it must list each form.
  ASSERT_EQ(run(old, {"--accept", "old"}).status, 0);
  EXPECT_EQ(run(old, {"--base", "planted@none"}).status, 0);
  for (const Strings& more : {Strings(), Strings{"--shard", "2/2"}}) {
    const Ran regressed = run(both, Strings{"--base", "planted@" + old} + more);
    EXPECT_EQ(regressed.status, 1) << regressed;
    EXPECT_TRUE(says(join(gists(regressed), "\n"), ",3}"));
  }
}

class SeenOnce : public ::testing::TestWithParam<std::array<std::string, 3>> {};

TEST_P(SeenOnce, IsAFindingOfItsOwnKind) {
  const auto& [engine, fault, kind] = GetParam();
  const Ran ran = Folder().report(planted(fault, engine) + generated(120) + kOneJob);
  EXPECT_EQ(join(new_kinds(ran), " "), kind) << ran;
}

INSTANTIATE_TEST_SUITE_P(
    Planted, SeenOnce,
    ::testing::Values(std::array<std::string, 3>{"planted", "crash-once", "crash?"},
                      std::array<std::string, 3>{"planted", "sleep-once", "hang?"},
                      std::array<std::string, 3>{"planted", "spin-once", "hang?"},
                      std::array<std::string, 3>{"planted-patient", "nap-once", ""},
                      std::array<std::string, 3>{"planted-probe", "crash-once",
                                                 "crash"},  // with its steps
                      std::array<std::string, 3>{"planted-probe", "sleep-once", "hang?"},
                      std::array<std::string, 3>{"planted-probe", "spin-once", "hang?"}));

TEST(FlakyEntry, TakesInOnlyWhatFailsAlikeAndNeverEverything) {
  const Folder folder;
  const auto run = [&](const std::string& keys) {
    folder.write(
        "regressions/a.toml",
        entry_of("planted-probe", "pattern = 'q'\nsubject = 'q'\nknown = 'rare'\n" + keys));
    return folder.report(planted("crash-once", "planted-probe") + generated(120, 2) + kOneJob +
                         kLedger);
  };
  const std::string crash = "kind = 'crash'\nflaky = true\nengine_answer = 'crash SIGSEGV'\n";
  const Ran stored = run(crash + "covers = [{ needs = [], allows = ['*'] }]");
  ASSERT_EQ(new_kinds(stored), Strings{"crash?"}) << stored;
  EXPECT_TRUE(says(stored.out, "a cover that would take in everything"));

  EXPECT_EQ(folder
                .report(planted("crash-once", "planted-probe") + generated(120, 2) + kOneJob +
                        kLedger + Strings{"--accept", "rare"})
                .status,
            0);
  EXPECT_FALSE(says(folder.read("regressions/planted-probe-vs-pcre2.toml"), "needs = []"));
  EXPECT_TRUE(says(folder.read("regressions/planted-probe-vs-pcre2.toml"),
                   "kind = \"crash\"\nflaky = true"));
}

TEST(FlakyEntry, IsMatchedByHowItFailsAndByWhatItNeeds) {
  const auto takes = [](const std::string& keys, Evidence seen,
                        const std::string& source = "generated") {
    seen.stored.patterns = {"(?>b)"};
    const Form form = as_flaky({.evidence = seen,
                                .features = {{Feature{"atomic"}}, {Feature{"atomic"}}},
                                .source = source});
    const Entry entry =
        parse_ledger(entry_of("mine", "subject = 'a'\nknown = 'rare'\n" + keys), "a.toml").at(0);
    const DialectPair dialects = dialects_of("pcre2", "pcre2");
    KnownBugs known(dialects, {});
    known.add({.cases = {entry.cases[0].evidence}, .covers = entry.covers});
    return verdict_on_unshrinkable(form, known) != nullptr;
  };
  const Evidence miss{{}, Kind::kMiss, "nomatch", "(0,1)"};
  const Evidence segfault{{}, Kind::kCrash, "crash SIGSEGV", "(0,1)"};
  const std::string wrong = "kind = 'flaky'\nengine_answer = 'nomatch'\n";
  const std::string atomic = "pattern = 'a'\ncovers = [{ needs = ['atomic'], allows = ['*'] }]\n";
  EXPECT_TRUE(takes(wrong + atomic, miss));
  EXPECT_TRUE(takes(wrong + "pattern = '(?>b)'", miss));
  EXPECT_FALSE(takes(wrong + atomic, miss, "queries"));
  EXPECT_FALSE(takes(wrong + atomic, segfault));
  EXPECT_FALSE(
      takes(wrong + "pattern = 'a'\ncovers = [{ needs = ['no class'], allows = ['*'] }]", miss));
  EXPECT_TRUE(takes("kind = 'flaky'\nengine_answer = 'crash SIGSEGV'\n" + atomic, segfault));
  EXPECT_FALSE(
      takes("kind = 'crash'\nflaky = true\nengine_answer = 'crash SIGABRT'\n" + atomic, segfault));
}

TEST(FlakyEntry, ChangesIfItsCaseFailsInAnotherWay) {
  const Folder folder;
  folder.write("regressions/a.toml",
               entry_of("planted",
                        "pattern = 'zz'\nsubject = 'zz'\nkind = 'flaky'\nengine_answer = "
                        "'nomatch'\nknown = 'rare'"));
  EXPECT_EQ(folder.report(planted("none") + kOnlyLedger).status, 0);
  EXPECT_EQ(folder.report(planted("miss") + kOnlyLedger).status, 0);
  EXPECT_EQ(folder.report(planted("crash") + kOnlyLedger).findings("changed").size(), 1);
}

TEST(EntryThatMustAgree, FailsIfOnlyTheEngineGivesUp) {
  const Folder folder;
  folder.write(
      "regressions/a.toml",
      entry_of("planted", "pattern = '(?:zz+)+b'\nsubject = 'zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzb'") +
          entry_of("planted", "pattern = 'a'\nsubject = 'a'"));
  EXPECT_EQ(folder.report(planted("none") + kOnlyLedger).status, 0);
  for (const char* fault : {"give-up", "decline"})
    EXPECT_EQ(new_kinds(folder.report(planted(fault) + kOnlyLedger)), Strings{"limit"}) << fault;
  EXPECT_EQ(
      folder.report(planted("give-up") + kOnlyLedger + Strings{"--base", "planted@give-up,none"})
          .status,
      0);
}

TEST(SlowAnswer, IsShrunkAcceptedAndGoneOnceItIsQuick) {
  const Folder folder;
  const Ran found =
      folder.report(Strings{"shrink", "--pattern", "x|zz", "--subject", "", "--accept", "slow"} +
                    kLedger + planted("slow", "planted-patient"));
  ASSERT_EQ(gists(found), Strings{"slow zz [] "}) << found;
  EXPECT_EQ(
      folder.report(planted("slow", "planted-patient") + kOnlyLedger).findings("known").size(), 1);
  EXPECT_EQ(folder.report(planted("none", "planted-patient") + kOnlyLedger).findings("gone").size(),
            1);
}

TEST(Hang, IsNoDifferenceIfBothSidesHaveIt) {
  const Ran ran = Folder().report(
      Strings{"shrink", "--pattern", "(?=\\X)", "--subject", "", "--reference", "planted@all"} +
      planted("hang-on-grapheme-in-lookahead"));
  EXPECT_EQ(gists(ran), Strings()) << ran;
  EXPECT_TRUE(says(ran.out, "both sides hung"));
}

TEST(Hang, IsAsRecordedIfMemoryRunsOutFirst) {
  EXPECT_TRUE(is_as_recorded("hang", "crash out of memory"));
  EXPECT_TRUE(is_as_recorded("crash out of memory", "hang"));
  EXPECT_FALSE(is_as_recorded("hang", "crash SIGSEGV"));
  EXPECT_FALSE(is_as_recorded("nomatch", "hang"));
}

TEST(Hang, ThatEndsInAWrongAnswerIsNotDropped) {
  const Ran ran = Folder().report(Strings{"shrink", "--pattern", "zz", "--subject", "zz"} +
                                  planted("late,miss", "planted-patient"));
  EXPECT_TRUE(has(new_kinds(ran), "miss")) << ran;
}

// A grep that loses each line with one of the words in ./lost, and `./old.sh`, which goes by ./old.
class LossyGrep : public Folder {
 public:
  LossyGrep() {
    for (const auto& [script, words] : {std::pair("new.sh", "lost"), {"old.sh", "old"}}) {
      write(script,
            fmt::format("#!/bin/sh\ngrep -rnHaE \"$@\" . | grep -avFf \"${{0%/*}}/{}\"\n", words));
      std::filesystem::permissions(path() / script, std::filesystem::perms::owner_all);
      write(words, "%\n");
    }
    write("harness.toml", R"([engine.lossy]
adapter = 'command'
dialect = 'grep'
pattern = ['-e', '{pattern}']
command = ['./new.sh', '{patterns}']
[[suite]]
engine = 'lossy'
reference = 'grep'
corpus = ['tree']
queries = ['queries.toml']
sources = ['queries']
)");
    write("tree/a.txt", "one % two\none\none @ two\ntwo\n");
    write("queries.toml", "[[query]]\nregex = 'one'\n");
  }
};

TEST(WrittenQuery, IsExcusedOnlyByAnEntryThatListsItAndOnlyForThatCause) {
  const LossyGrep project;
  ASSERT_EQ(project.report({"--accept", "loses percent signs"}).status, 0);
  project.write("tree/b.txt", "a one %\n");
  const Ran grown = project.report({});
  EXPECT_EQ(grown.status, 0) << grown;

  project.write("lost", "%\n@\n");
  EXPECT_TRUE(says(join(gists(project.report({})), "\n"), "@"));
  project.write("lost", "%\n");
  project.write("queries.toml", "[[query]]\nregex = 'one'\n[[query]]\nregex = 'two'\n");
  EXPECT_EQ(project.report({}).status, 1);
  EXPECT_EQ(project.report({"--accept", "the same"}).status, 0);
  EXPECT_EQ(project.report({}).status, 0);
}

TEST(WrittenQuery, ThatIsKnownIsHeldToItsRecordAndToTheBase) {
  const LossyGrep project;
  project.write("queries.toml", "[[query]]\nregex = 'one'\nknown = 'loses percent signs'\n");
  const Strings base{"--base", "lossy@./old.sh"};
  EXPECT_EQ(project.report({}).findings("known").size(), 1);
  EXPECT_EQ(project.report(base).status, 0);
  project.write("lost", "%\n@\n");
  EXPECT_EQ(project.report(base).status, 1);

  project.write("lost", "%\n");
  ASSERT_EQ(project.report({"--accept", "loses percent signs"}).status, 0);
  EXPECT_EQ(project.report({}).status, 0);
  project.write("lost", "%\n@\n");
  EXPECT_EQ(project.report({}).status, 1);
}

TEST(WithABase, MendingOneOfTwoLinesIsNoRegression) {
  const LossyGrep project;
  project.write("old", "%\n@\n");
  const Ran ran = project.report({"--base", "lossy@./old.sh"});
  EXPECT_EQ(ran.status, 0) << ran;
}

}  // namespace
}  // namespace harness::test
