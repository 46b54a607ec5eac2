// Search operations from the command line to the ledger, on real tools with planted faults.
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

// A script around GNU grep as the engine `mine`.
class WrappedGrep : public Folder {
 public:
  explicit WrappedGrep(const std::string& script) {
    write("mine.sh", "set -o pipefail\n" + script);
    write("harness.toml",
          "[engine.mine]\nextends = 'grep'\nreference = 'spec'\nversion = []\nseparator = ':'\n"
          "command = ['bash', './mine.sh', '-rnH', '{options}', '{patterns}', '.']\n");
  }
  [[nodiscard]] Ran shrink(const Strings& arguments) const {
    return report(Strings{"shrink", "--engine", "mine", "--jobs", "1"} + arguments);
  }
};

TEST(SearchOutput, AFaultInContextIsShrunkStoredAndReplayed) {
  const WrappedGrep project(R"sh(args=("$@"); for i in "${!args[@]}"; do
      [[ ${args[i]} == -B && ${args[i + 1]} -gt 1 ]] && args[i + 1]=1; done; grep "${args[@]}")sh");
  const Strings given{"--operation", "context", "--flags",   "before-context=3,after-context=2",
                      "--pattern",   "ne+dle",  "--subject", "one\ntwo\nthree\nneedle\nfive\n"};
  const Json finding = project.shrink(given + Strings{"--accept", "planted"}).findings().at(0);
  EXPECT_EQ(finding["operation"], "context");
  EXPECT_EQ(finding["flags"], Json({"before-context"}));
  EXPECT_EQ(finding["numbers"]["before-context"], 2);
  EXPECT_EQ(finding["wrong"], "engine");
  EXPECT_EQ(finding["reference_answer"], "context 1, context 2, line 3");
  const Strings replay{"--engine", "mine", "--source", "regressions"};
  EXPECT_EQ(project.report(replay).findings("known").size(), 1);
  project.write("mine.sh", R"(grep "$@")");
  EXPECT_EQ(project.report(replay).findings("gone").size(), 1);
}

TEST(SearchOutput, AFileThatIsNeededBeforeAnotherIsKept) {
  // Once it has searched a file with a `z`, it prints nothing more.
  const WrappedGrep project(R"sh(args=(); files=(); status=1
      for a; do [[ $a == . ]] && files+=(./*) || { [[ $a == ./* ]] && files+=("$a") || args+=("$a"); }; done
      for f in "${files[@]}"; do grep "${args[@]}" "$f" && status=0; grep -q z "$f" && break; done
      exit $status)sh");
  project.write("tree/1.txt", "one\nlazy\n");
  project.write("tree/2.txt", "a needle\n");
  const Ran ran = project.shrink({"--operation", "lines", "--pattern", "needle", "--tree", "tree"});
  const Json finding = ran.findings().at(0);
  EXPECT_EQ(finding["kind"], "miss") << ran;
  EXPECT_EQ(finding["files"]["before.txt"], "z\n");
  EXPECT_EQ(project.harness({"replay", "report.json"}).status, 1);
}

TEST(SearchOutput, ALargeFileIsStoredAsRuns) {
  const WrappedGrep project(
      R"sh(grep "$@" | awk -F: '$2 != 700 { print; n++ } END { exit !n }')sh");
  std::string content;
  for (int i = 0; i < 699; ++i) content += "~~~\n";
  project.write("regressions/large.toml",
                "[[entry]]\nengine = 'mine'\nreference = 'spec'\npattern = 'a'\n"
                "subject_runs = [{ text = \"~~~\\n\", times = 699 }, { text = \"a\\n\" }]\n");
  const Ran ran = project.report({"--engine", "mine", "--source", "regressions"});
  EXPECT_EQ(ran.findings("new").at(0)["subject"], content + "a\n");
  EXPECT_TRUE(says(ran.out, R"("~~~\n" 699 times)"));
  const Ran exported = project.harness({"export", "shell", "--report", "report.json"});
  EXPECT_TRUE(says(exported.out, "seq 699")) << exported;
}

TEST(SearchOutput, ATreeAndItsRulesShrinkTogether) {
  // It follows no ignore file.
  const Folder project;
  project.write("harness.toml",
                "[engine.mine]\nextends = 'git-grep'\nreference = 'git-grep'\n"
                "files = ['grep', '--no-index', '--no-exclude-standard', '-l', '-z', '{options}', "
                "'{patterns}', '--', '{folder}']\n");
  project.write("tree/.gitignore", "# built\n*.o\n/src/out/\n");
  project.write("tree/src/.gitignore", "!keep\n");
  project.write("tree/src/out/deep/x.txt", "a needle\n");
  project.write("tree/src/main.c", "a needle\n");
  const Ran ran = project.report({"shrink", "--engine", "mine", "--pattern", "needle", "--tree",
                                  "tree", "--folder", "src/", "--accept", "planted"});
  const Json finding = ran.findings().at(0);
  EXPECT_EQ(finding["operation"], "files");
  EXPECT_EQ(finding["kind"], "extra");
  EXPECT_EQ(finding["wrong"], "engine");
  EXPECT_EQ(finding["file"], "a") << ran;
  EXPECT_EQ(finding["files"][".gitignore"], "a\n");
  EXPECT_EQ(
      project.report({"--engine", "mine", "--source", "regressions"}).findings("known").size(), 1);
}

TEST(SearchOutput, ToolsWithOtherHabitsCanBeDescribed) {
  const Folder project;
  project.write("harness.toml", R"toml(
[engine.mine]
adapter = "command"
dialect = "perl"
forbidden = "\n\u0000"
command = ["pcre2grep", "-rU", "-nH", "{options}", "{patterns}", "."]
pattern = ["-e", "{pattern}"]
options = { column = ["--line-offsets"], only-matching = [], count = ["-c"], word = ["-w"] }
first_column = 0
prints_lengths = true
flag_needs = { column = ["only-matching", "no word"], only-matching = ["column"] }
)toml");
  const Ran spans =
      project.harness({"shrink", "--engine", "mine", "--operation", "spans", "--flags",
                       "column,only-matching", "--pattern", "b+", "--subject", "ébb b\n"});
  EXPECT_TRUE(says(spans.out, R"(mine answers line 1 column 3 "bb", line 1 column 6 "b")"))
      << spans;
  // The dialect's own operations are a regex engine's.
  const Ran all = project.harness({"--engine", "mine", "--operation", "all"});
  EXPECT_EQ(all.status, 2) << all;

  Dialect dialect = catalog().engine("rg").dialect;
  dialect.flag_needs["column"] = {"no word"};
  const DialectPair dialects(catalog().engine("git-grep").dialect, dialect, {}, unicode(), {});
  EXPECT_TRUE(dialects.admits(query_with({"spans", "column"})));
  EXPECT_FALSE(dialects.admits(query_with({"spans", "column", "word"})));
}

TEST(SearchOutput, ArgumentsThatDoNotFitAreRefused) {
  const Folder project;
  for (const auto& [arguments, words] : std::vector<std::pair<Strings, std::string>>{
           {{"--flags", "word=2"}, "takes no number"},
           {{"--flags", "max-count=0"}, "from 1 to"},
           {{"--flags", "column"}, "does not go with"},
           {{"--operation", "spans"}, "cannot be asked `spans` in this way"},
           {{"--operation", "boolean"}, "needs a formula"},
           {{"--formula", "1 and 2"}, "`2` is not the number"}}) {
    const Ran ran = project.harness(
        Strings{"shrink", "--engine", "git-grep", "--pattern", "a", "--subject", "a"} + arguments);
    EXPECT_EQ(ran.status, 2);
    EXPECT_TRUE(says(ran.errors, words));
  }
}

}  // namespace
}  // namespace harness::test
