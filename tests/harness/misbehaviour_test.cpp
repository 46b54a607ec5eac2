// Engines that do worse than answer wrongly. Each becomes a finding, and the run goes on.
#include <sched.h>

#include <csignal>
#include <thread>

#include "harness/run/slow_case_filter.hpp"
#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

Ran shrink_planted(const std::string& fault) {
  return Folder().report(Strings{"shrink", "--pattern", "x|(zz)+", "--subject", "-zzzz"} +
                         planted(fault));
}

TEST(Misbehaviour, OfAPluginIsAShrunkFinding) {
  const std::vector<std::array<std::string, 3>> table{
      {"crash", "crash zz [] ", "crash SIGABRT"},
      {"exit", "crash zz [] ", "crash exit 0"},
      {"spin", "hang zz [] ", "hang"},
      {"outside", "invalid zz [] zz", "invalid span"},
      {"flood,miss", "miss zz [] zz", "nomatch"},
  };
  for (const auto& [fault, form, answer] : table) {
    const Ran ran = shrink_planted(fault);
    ASSERT_EQ(gists(ran), Strings{form}) << ran;
    EXPECT_EQ(ran.findings()[0].at("engine_answer"), answer);
    EXPECT_LT(ran.out.size() + ran.errors.size(), 20000);
  }
}

TEST(Misbehaviour, ACrashComesWithTheEnginesStderr) {
  EXPECT_TRUE(says(shrink_planted("crash").out, "planted: assertion failed"));
}

TEST(Misbehaviour, AnEngineThatEatsMemoryIsStopped) {
  const Ran ran =
      Folder().report(Strings{"shrink", "--pattern", "zz", "--subject", ""} + planted("bloat"));
  ASSERT_EQ(ran.findings().size(), 1) << ran;
  // Which comes first depends on the machine's speed.
  EXPECT_TRUE(has(Strings{"hang", "crash out of memory"},
                  ran.findings()[0].at("engine_answer").get<std::string>()));
}

TEST(Misbehaviour, APluginThatLeaksIsStoppedAndReported) {
  const Ran ran = Folder().report(planted("leak") + generated(2000) + Strings{"--jobs", "1"});
  ASSERT_EQ(ran.findings().size(), 1) << ran;
  EXPECT_EQ(ran.findings()[0].at("engine_answer"), "crash out of memory");
  EXPECT_EQ(ran.suite().at("cases"), 2000);
}

TEST(Misbehaviour, WhatDoesNotRepeatIsFlakyAndKeepsItsKind) {
  for (const auto& [fault, kind] : {std::pair("coin", "flaky"), {"tire", "crash"}}) {
    const Ran ran = Folder().report(planted(fault) + generated(4000, 2));
    EXPECT_EQ(ran.status, 1);
    Strings kinds;
    for (const Json& finding : ran.findings()) {
      if (finding.contains("flaky")) kinds.push_back(finding.at("kind"));
    }
    EXPECT_EQ(kinds, Strings{kind}) << ran;
  }
}

TEST(Misbehaviour, AnEngineThatCrashesAndHangsIsStillExplored) {
  const Ran ran = Folder().report(
      planted("crash-on-keep-in-atomic,hang-on-grapheme-in-lookahead,lazy-after-class") +
      generated(12000, 2) + Strings{"--operation", "match"});
  EXPECT_EQ(ran.suite().at("cases"), 12000);
  Strings found = gists(ran);
  std::ranges::sort(found);
  EXPECT_EQ(found, (Strings{R"(crash (?>\K) [] )", R"(hang (?=\X) [] )", "span [^a]?? [] b"}));
}

TEST(Misbehaviour, WhatSlowCasesShareIsMadeRarerOnlyIfTheyTakeMostOfTheTime) {
  const DialectPair dialects = dialects_of("pcre2", "pcre2");
  const Generator generator(dialects, {Origin::kGrammar}, {}, {});
  std::vector<SlowCase> slow_cases;
  for (uint64_t number = 0; slow_cases.size() < 16; ++number) {
    std::vector<Feature> features = slow_case_features(dialects, generator.at(1, number));
    if (has(features, Feature{"atomic"})) slow_cases.push_back({std::move(features), 1});
  }
  SlowCaseFilter filter(dialects, generator);
  filter.add(slow_cases, Seconds(40));
  EXPECT_EQ(filter.odds(), Odds());
  for (int i = 0; i < 3; ++i) filter.add(slow_cases, Seconds(20));
  EXPECT_EQ(filter.odds(), (Odds{{Feature{"atomic"}, 64}}));
}

// A grep that does something else first when its pattern holds `zz`.
void write_unruly_grep(const Folder& folder, const std::string& misdeed) {
  folder.write("tool.sh",
               "case \"$2\" in *zz*) " + misdeed + ";; esac\nexec grep -rnHaE \"$@\" .\n");
  folder.write("harness.toml",
               "[engine.tool]\nadapter = 'command'\ndialect = 'grep'\ntimeout = 1\npattern = "
               "['-e', '{pattern}']\ncommand = ['sh', './tool.sh', '{patterns}']\n");
}

TEST(Misbehaviour, OfAToolIsAFinding) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"kill -SEGV $$", "crash"},
      {"sleep 100", "hang"},
      {"echo '%garbage%'", "invalid"},
      {"yes", "hang"},
      {"yes >&2", "hang"},
      {"echo 'bad pattern' >&2; exit 2", "refused"}};
  for (const auto& [misdeed, kind] : table) {
    const Folder folder;
    write_unruly_grep(folder, misdeed);
    const Ran ran = folder.report({"shrink", "--engine", "tool", "--reference", "grep", "--pattern",
                                   "zz", "--subject", "\n"});
    EXPECT_EQ(gists(ran), Strings{kind + " zz [] \\n"}) << misdeed << "\n" << ran;
  }
}

bool still_runs(const std::string& pid) {
  for (int tries = 0; tries < 200;
       ++tries, std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    std::error_code gone;
    if (std::filesystem::read_symlink("/proc/" + pid + "/exe", gone).empty()) return false;
  }
  return true;
}

TEST(Misbehaviour, WhatAToolLeavesRunningIsEnded) {
  const Folder folder;
  write_unruly_grep(folder,
                    "sleep 100 & printf $! >" + shell_word((folder.path() / "pid").string()));
  EXPECT_EQ(folder
                .report({"shrink", "--engine", "tool", "--reference", "grep", "--pattern", "zz",
                         "--subject", "zz"})
                .status,
            0);
  EXPECT_FALSE(still_runs(folder.read("pid")));
}

TEST(Misbehaviour, WhatAPluginLeavesRunningIsEnded) {
  for (const char* faults : {"fork", "fork,spin"}) {
    const Folder folder;
    Command command =
        folder.command(Strings{"shrink", "--pattern", "zz", "--subject", ""} + planted(faults));
    command.environment["PLANTED_CHILDREN"] = folder.path() / "children";
    EXPECT_NE(run(command, Seconds(200)).code, 2);
    const std::string children = folder.read("children");
    for (const std::string_view pid : split(children, " "))
      EXPECT_TRUE(pid.empty() || !still_runs(std::string(pid))) << faults;
  }
}

TEST(Misbehaviour, OfAProbeIsAnAnswerAndTheNextRequestIsServed) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"exit 0", "crash exit 0"},
      {"close STDOUT; sleep", "hang"},
      {"print STDERR 'x' x 9999 while 1", "hang"},
      {"print 'x' x 99999 while 1", "crash out of memory"},
      {"push @hoard, 'x' x 1e8 while @hoard < 50; sleep", "crash out of memory"},
      {"if (my $pid = fork) { open my $out, '>', 'pid'; print $out $pid; exit 3 } sleep 100",
       "crash exit 3"}};
  const Folder folder;
  Engine engine = catalog().engine("perl");
  engine.description.folder = folder.path();
  for (const auto& [misdeed, answer] : table) {
    engine.description.timeout = answer == "hang" ? 0.2 : 60;
    engine.description.command = {"perl", "-e",
                                  R"($| = 1; print "build\tversion=1\toffsets=bytes\n";
      while (<STDIN>) { if (/7a7a/) { )" +
                                      misdeed + R"( } printf "%d\t-\n", $_ })"};
    Side side(engine, {folder.path()});
    const Case question{{}, {{"a"}}};
    const Answer given = side.ask(question, {"zz"}, Patience::kLong).front();
    EXPECT_EQ(show(given), answer) << misdeed;
    EXPECT_LE(given.message.size(), 8192);
    EXPECT_EQ(show(side.ask(question, {"b"}, Patience::kLong).front()), "nomatch") << misdeed;
  }
  EXPECT_FALSE(still_runs(folder.read("pid")));
}

// The work takes a third of the limit, but it gets a tenth of a core.
TEST(Misbehaviour, WaitingForACoreIsNotAHang) {
  if (!std::filesystem::exists("/proc/self/schedstat")) GTEST_SKIP() << "this kernel does not say";
  const std::string core = std::to_string(sched_getcpu());
  const Child rival({{"taskset", "-c", core, "perl", "-e", "1 while 1"}});
  const Finished finished = run({{"taskset", "-c", core, "nice", "-n", "10", "perl", "-e",
                                  "1 until (times)[0] + (times)[1] >= 0.1; print 'done'"}},
                                Seconds(0.35));
  EXPECT_FALSE(finished.timed_out);
  EXPECT_EQ(finished.output, "done");
}

TEST(Misbehaviour, ASlowAnswerIsNotAHang) {
  const Folder folder;
  write_unruly_grep(folder, "sleep 0.5");
  folder.write("harness.toml",
               folder.read("harness.toml")
                   .replace(folder.read("harness.toml").find("timeout = 1"), 11, "timeout = 30"));
  const Ran ran = folder.report(
      {"shrink", "--engine", "tool", "--reference", "grep", "--pattern", "zz", "--subject", "\n"});
  EXPECT_EQ(gists(ran), Strings()) << ran;
}

TEST(Misbehaviour, CtrlCReportsWhatWasFoundAndLeavesNothingBehind) {
  const Folder folder;
  folder.write("scratch/.keep", "");
  // The checkpoint says when there is something to report.
  const Strings arguments =
      planted("zero-count-is-optional") +
      Strings{"--source", "grammar", "--time", "200", "--checkpoint", "so-far.json"};
  Strings words;
  std::ranges::transform(arguments, std::back_inserter(words), shell_word);
  const Ran ran = folder.shell("TMPDIR=$PWD/scratch harness " + join(words, " ") +
                               " & until grep -qsF 'a{0}' so-far.json; do sleep 0.1; done; cat "
                               "/proc/$!/task/*/children >workers; kill -INT $!; wait $!");
  EXPECT_EQ(ran.status, 1) << ran;
  EXPECT_TRUE(says(ran.out, "a{0}"));
  EXPECT_TRUE(says(ran.out, "(interrupted)"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path() / "scratch"), {}), 1);
  const std::string workers = folder.read("workers");
  EXPECT_FALSE(workers.empty());
  for (const std::string_view pid : split(workers, " "))
    EXPECT_TRUE(pid.empty() || !still_runs(std::string(pid)));
}

}  // namespace
}  // namespace harness::test
