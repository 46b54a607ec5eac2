// A run loses no file, leaves nothing behind, and does not pass on what it never looked at.
#include "tests/helpers/planted.hpp"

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
  folder.write("common/b.toml", kAgreeingEntry);
  for (const char* file : {"src/main.c", "seeds.txt", "queries.toml", "subject"})
    folder.write(file, "mine\n");
  ASSERT_EQ(folder.shell("ln -s ../common regressions/common && ln -s src/main.c link").status, 0);
  ASSERT_EQ(folder.harness(brief_run() + Strings{"--json", "r.json"}).status, 0);
  const auto contents = [&] { return folder.shell("find . -type f -exec cksum {} + | sort").out; };
  const std::string before = contents();
  const std::vector<std::pair<Strings, std::string>> table{
      {{"--json", "regressions/a.toml"}, "the ledger"},
      {{"--json", "regressions/a.toml", "--regressions", "none"}, "the ledger"},
      {{"--html", "common/b.toml"}, "the ledger"},
      {{"--checkpoint", "common/deeper/new.toml"}, "the ledger"},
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

// A project whose engine is a probe that imports a module, and a checkpoint of a run on it.
class Checkpointed : public Folder {
 public:
  Checkpointed() {
    write("harness.toml", kConfig);
    write("probe.py", kProbe);
    write("module.py", "SHIFT = 0\n");
    // A report that cannot be written ends the run before its checkpoint is removed.
    EXPECT_EQ(harness(arguments() + Strings{"--json", "/dev/full"}).status, 2);
  }
  static Strings arguments() {
    return {"--seed", "3", "--generate", "30", "--jobs", "1", "--checkpoint", "saved"};
  }

  inline static const std::string kConfig = R"(
[[suite]]
engine = "mine"
reference = "pcre2"
sources = ["grammar"]
[engine.mine]
adapter = "probe"
command = ["python3", "-BS", "./probe.py", "./log"]
)";
  inline static const std::string kProbe = R"(
import re, sys, warnings, module
warnings.simplefilter("ignore")
print("build\tversion=1\toffsets=bytes\tanswers=spans", flush=True)
for line in sys.stdin:
    number, _, _, *texts = line.rstrip("\n").split("\t")
    pattern, *subjects = map(bytes.fromhex, texts)
    with open(sys.argv[1], "a") as log:
        log.write(".")
    try:
        found = [re.compile(pattern, re.S).search(each, module.SHIFT) for each in subjects]
        print(number, *["%d,%d" % m.span() if m else "-" for m in found], sep="\t", flush=True)
    except re.error:
        print(number, "refused error", sep="\t", flush=True)
)";
};

TEST(Resuming, IsRefusedForAnotherBuildOfTheSameVersion) {
  const Checkpointed folder;
  const std::string saved = folder.read("saved");
  const std::vector<std::array<std::string, 3>> changes{
      {"probe.py", Checkpointed::kProbe + "# rebuilt\n", "probe.py has changed"},
      {"harness.toml", Checkpointed::kConfig + "timeout = 9\n", "description has changed"},
      {"module.py", "SHIFT = 1\n", "the engine gives other answers"}};
  for (const auto& [file, content, why] : changes) {
    const std::string before = folder.read(file);
    folder.write(file, content);
    EXPECT_TRUE(is_refused(folder.harness(Checkpointed::arguments()), why));
    EXPECT_EQ(folder.read("saved"), saved);
    folder.write(file, before);
  }
  EXPECT_TRUE(says(folder.report(Checkpointed::arguments()).out, "resumed after 30 cases"));
}

// The build command leaves two processes in sessions of their own, each with only one of the marks.
// Then it runs `ending`, in which $PPID is harness.
Ran run_that_leaves_processes(const Folder& folder, const std::string& ending) {
  folder.write("harness.toml", "[engine.pcre2-jit]\nbuild = ['bash', './build.sh']\n");
  folder.write("build.sh", R"sh(
      touch "$(mktemp -d)/file"
      setsid env -i sh -c 'echo $$ >first; exec sleep 60' &>/dev/null &
      (for fd in {3..30}; do eval "exec $fd>&-"; done
       exec setsid sh -c 'echo $$ >second; exec sleep 60') &>/dev/null &
      until [[ -s first && -s second ]]; do sleep 0.01; done
      )sh" + ending);
  return folder.shell(R"sh(
      mkdir tmp; sleep 60 & bystander=$!
      runs() { [[ -e /proc/$1/exe ]]; }
      TMPDIR=$PWD/tmp harness )sh" +
                      join(brief_run(), " ") + R"sh( >/dev/null
      echo "status $?"
      for _ in {1..2000}; do [[ $(ls tmp) ]] || break; sleep 0.01; done
      ls tmp
      for left in $(cat first second); do runs $left && echo "$left runs" && kill $left; done
      runs $bystander && echo spared && kill $bystander)sh");
}

TEST(Leftovers, GoAfterAKill) {
  EXPECT_EQ(run_that_leaves_processes(Folder(), "kill -KILL $PPID").out, "status 137\nspared\n");
}

TEST(Leftovers, GoAfterANormalExit) {
  EXPECT_EQ(run_that_leaves_processes(Folder(), "").out, "status 0\nspared\n");
}

TEST(Inheritance, ClosedStreamsAndAnIgnoredSignalMakeNoFinding) {
  const Folder folder;
  const std::string command = "harness " + join(brief_run(), " ");
  for (const std::string& line :
       {command + " <&-", command + " >&-", command + " 2>&-", command + " <&- >&- 2>&-",
        std::string("env --ignore-signal=CHLD harness --engine rg --reference rg --source grammar "
                    "--seed 1 --generate 5")}) {
    const Ran ran = folder.shell(line);
    EXPECT_EQ(ran.status, 0) << line << "\n" << ran;
  }
}

TEST(Starters, OnlyTheWorkflowGetsTheVersionOfHarness) {
  const Folder folder;
  ASSERT_EQ(folder.harness({"init", "probe"}).status, 0);
  EXPECT_TRUE(says(folder.read("harness_probe.py"), "version={VERSION}"));
  EXPECT_TRUE(says(folder.read(".github/workflows/harness.yml"), "v" HARNESS_VERSION));
}

TEST(Installing, NeedsOnlyTheTargetOfTheProgram) {
  const Folder folder;
  if (!std::filesystem::exists(HARNESS_BUILD_DIR "/build.ninja")) GTEST_SKIP() << "needs Ninja";
  const Ran commands = folder.shell("ninja -C '" HARNESS_BUILD_DIR "' -t commands harness");
  const std::string script = read_file(HARNESS_BUILD_DIR "/cmake_install.cmake");
  for (const std::string file :
       {"made/harness.1", "made/harness.bash", "made/_harness", "plugin-host"}) {
    EXPECT_TRUE(says(script, file));
    EXPECT_NE(commands.out.find(file), std::string::npos) << file;
  }
}

TEST(RegexTestExport, KeepsUnicodeOnForUnicodeClasses) {
  const Folder folder;
  const auto exported = [&](const std::string& pattern, const std::string& subject) {
    folder.write("regressions/a.toml",
                 fmt::format("[[entry]]\nengine = 'pcre2-jit'\nreference = 'pcre2'\npattern = "
                             "'{}'\nsubject = '{}'\nreference_answer = '(0,1)'\n",
                             pattern, subject));
    return folder.harness({"export", "regex-test"});
  };
  const Ran property = exported(R"(\p{L})", "a");
  EXPECT_EQ(property.status, 0) << property;
  EXPECT_FALSE(says(property.out, "unicode = false"));
  EXPECT_TRUE(says(exported(R"(\\p)", "a").out, "unicode = false"));
  EXPECT_TRUE(is_refused(exported(R"([\p{L}])", "é"), "needs `ascii`"));
}

TEST(Workflows, PinNoActionThatRunsOnNode20) {
  const std::map<std::string, uint64_t> first_on_node_24{
      {"checkout", 5},   {"cache", 5},           {"cache/restore", 5},
      {"cache/save", 5}, {"upload-artifact", 6}, {"download-artifact", 7},
      {"setup-go", 6},   {"setup-node", 5}};
  const Ran uses =
      Folder().shell("cd '" HARNESS_SOURCE_DIR "' && grep -rhoP 'uses: actions/\\K.*' ci .github");
  ASSERT_EQ(uses.status, 0) << uses;
  for (const std::string_view use : lines_of(uses.out)) {
    const auto parts = split(use.substr(0, use.find_first_of(" \n")), "@v");
    EXPECT_GE(to_number(parts.back()).value_or(0), first_on_node_24.at(std::string(parts.front())))
        << use;
  }
}

}  // namespace
}  // namespace harness::test
