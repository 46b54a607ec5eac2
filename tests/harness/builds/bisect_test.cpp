// `harness bisect`, and the search of a history behind it.
#include <set>

#include "harness/builds/history_search.hpp"
#include "tests/helpers/git_project.hpp"

namespace harness::test {
namespace {

// Writes r.json, with a finding `dot` for kDotBug and `dollar` for kDollarBug where they show.
void report_both_bugs(const GitProject& project, const std::string& options = "") {
  const Folder ledger;
  const std::string reference = options.empty() ? "pcre2" : "tiny";
  for (const auto& [id, pattern] : {std::pair("dot", "^."), std::pair("dollar", "$")}) {
    ledger.write(std::string(id) + ".toml",
                 fmt::format("[[entry]]\nid = '{}'\nengine = 'tiny'\nreference = '{}'\n"
                             "pattern = '{}'\nsubject = \"\\n\"\n",
                             id, reference, pattern));
  }
  const Ran ran = project.sh(fmt::format(
      "harness --source regressions --jobs 1 --no-opinions --json r.json --regressions {} {}",
      shell_word(ledger.path().string()), options));
  ASSERT_EQ(ran.status, 1) << ran;
}

TEST(Bisect, GroupsFindingsByCommitAndSaysWhichWayTheyWent) {
  const GitProject project;
  project.add_tiny_engine();
  const std::string good = project.commit("good");
  project.plant(kDotBug);
  project.plant(kDollarBug);
  const std::string both = project.commit("Plant \x1b[1mboth");
  const std::string bad = project.commit("still bad");
  report_both_bugs(project);
  project.mend(kDotBug);
  const std::string fix = project.commit("Mend the dot");

  const Ran broke = project.sh("harness bisect r.json --json b.json --good " + good);
  EXPECT_EQ(broke.status, 0) << broke;
  EXPECT_TRUE(says(broke.out, "2 of 2 findings traced, to 1 change"));
  EXPECT_TRUE(says(broke.out, abbreviated(both) + " Plant "));
  EXPECT_FALSE(says(broke.out, "\x1b"));
  EXPECT_EQ(lines_of(broke.errors).size(), 3) << "each commit is built once\n" << broke;
  const Json change = Json::parse(project.read("b.json"))["changes"][0];
  EXPECT_EQ(change["commit"], both);
  EXPECT_EQ(change["findings"][1]["effect"], "broke");
  EXPECT_EQ(change["findings"][1]["judged_by"], "specification");

  const Ran fixed = project.sh("harness bisect r.json --bad " + bad);
  EXPECT_EQ(fixed.status, 1);
  EXPECT_TRUE(says(fixed.out, abbreviated(fix) + " Mend the dot\n  fixed dot"));
  EXPECT_TRUE(says(fixed.out, "it never changes"));
  EXPECT_TRUE(says(project.sh("harness bisect r.json dot --good " + both).out, "already shows"));

  Json with_known = Json::parse(project.read("r.json"));
  for (Json& finding : with_known["suites"][0]["findings"]) {
    if (finding["id"] == "dollar") finding["status"] = "known";
  }
  project.write("known.json", with_known.dump());
  const Ran news = project.sh("harness bisect known.json --bad " + bad);
  EXPECT_EQ(news.status, 0) << news;
  EXPECT_TRUE(says(news.out, "1 of 1 finding traced, to 1 change\n1 known finding left out"));
  EXPECT_TRUE(
      says(project.sh("harness bisect known.json dollar --good " + good).out, "broke dollar"));

  // Against an older build of itself, the engine differs where it has been fixed.
  report_both_bugs(project, "--engine tiny --reference tiny@git:HEAD~1");
  EXPECT_TRUE(says(project.read("r.json"), "tiny@git:" + bad));
  EXPECT_TRUE(says(project.sh("harness bisect r.json --good " + bad).out, "fixed dot"));

  const std::string report = project.read("r.json");
  for (const std::string options :
       {"", "--bad HEAD", "--good nothing", "--good HEAD~1 --json r.json"})
    EXPECT_EQ(project.sh("harness bisect r.json " + options).status, 2) << options;
  EXPECT_EQ(project.read("r.json"), report);
}

TEST(Bisect, NamesARangeWhereCommitsDoNotBuild) {
  const GitProject project;
  project.add_tiny_engine();
  const std::string good = project.commit("good");
  project.edit("tiny.py", "import re", "import re(");
  const std::string broken = project.commit("Start a rewrite");
  project.edit("tiny.py", "import re(", "import re");
  project.plant(kDotBug);
  const std::string bad = project.commit("Finish it");
  project.plant(kDollarBug);
  report_both_bugs(project);

  const Ran ran = project.sh("harness bisect r.json --json b.json --good " + good);
  EXPECT_TRUE(says(ran.out, "one of the 2 commits " + abbreviated(good) + ".." + abbreviated(bad)));
  EXPECT_TRUE(says(ran.out, "commit the change that it was found with"));
  EXPECT_EQ(Json::parse(project.read("b.json"))["changes"][0]["untested"], Json::array({broken}));
  EXPECT_EQ(project.sh("harness bisect r.json --good " + broken).status, 2);
}

// Searches a history whose subjects say how each commit answers: "+" as the newer end does, "-"
// otherwise, and "!" not at all. `script` makes it, with `c SUBJECT PARENT...`, from the tag
// `older`.
struct Searched {
  explicit Searched(const std::string& script) {
    const std::string newer = project.must(
        "tree=$(git mktree </dev/null); c() { git commit-tree -m \"$1\" $(shift; for p; do echo -p "
        "$p; done) $tree; }\n" +
        script);
    const Repository repository(project.path());
    const auto has_changed = [&](const std::string& commit) {
      built.insert(commit);
      const char mark = repository.subject(commit).back();
      return mark == '!' ? std::nullopt : std::optional(mark == '+');
    };
    const auto is_free = [&](const std::string& commit) { return built.contains(commit); };
    const Change change =
        find_change(repository, repository.commit("older"), newer, {has_changed, is_free});
    for (const std::string& commit : change.commits) found += repository.subject(commit);
    if (!change.merge.empty()) found += " by " + repository.subject(change.merge);
  }
  GitProject project;
  std::set<std::string> built;
  std::string found;
};

TEST(HistorySearch, FollowsMerges) {
  const std::string start = "r=$(c root-); o=$(c o- $r); git tag older $o; ";
  const std::vector<std::pair<std::string, std::string>> rows{
      {"c m+ $(c a- $o) $(c d+ $(c c+ $(c b- $o)))", "c+ by m+"},
      {"c m+ $(c a- $o) $(c b- $o)", "m+"},
      {"c m+ $(c a- $o) $(c b! $o)", "m+"},
      // The older end is on the branch that was merged.
      {"c m+ $(c a- $r) $(c b+ $o)", "b+"},
      // A branch from before the bug has the right answer too, but did not fix it.
      {"r=$(c root+); o=$(c o- $r); git tag -f older $o >&2; "
       "c fix+ $(c m- $o $(c b+ $(c a+ $r)))",
       "fix+"}};
  for (const auto& [script, expected] : rows) EXPECT_EQ(Searched(start + script).found, expected);
}

TEST(HistorySearch, StepsClearOfALongRunOfBrokenCommits) {
  const Searched searched(
      "p=$(c o-); git tag older $p; for s in {1..3}- {4..9}+ {10..40}'!' {41..50}+; do "
      "p=$(c $s $p); done; echo $p");
  EXPECT_EQ(searched.found, "4+");
  EXPECT_LE(searched.built.size(), 10);
}

}  // namespace
}  // namespace harness::test
