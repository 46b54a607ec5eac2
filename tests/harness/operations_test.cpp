// Operations from the command line to the ledger, on real engines with faults planted in their
// probe.
#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

// The bundled probe for Python's `re` as the engine `mine`, with one edit.
class EditedPython : public Folder {
 public:
  EditedPython(const std::string& right, const std::string& wrong) {
    write("harness.toml",
          "[engine.mine]\nextends = 'python'\nreference = 'python'\ncommand = ['python3', '-I', "
          "'./probe.py']\n");
    std::string probe = read_file(HARNESS_SOURCE_DIR "/oracles/probes/probe.py");
    const size_t at = probe.find(right);
    if (at == std::string::npos) throw Error("the probe has no `{}`", right);
    write("probe.py", probe.replace(at, right.size(), wrong));
  }
  void mend() const { write("probe.py", read_file(HARNESS_SOURCE_DIR "/oracles/probes/probe.py")); }
};

const Strings kMine{"--engine", "mine", "--jobs", "1"};

TEST(Operations, AFaultInATemplateIsShrunkStoredAndReplayed) {
  const EditedPython project("regex.sub(template,",
                             R"(regex.sub(template.replace("g<0>", "g<0>x"),)");
  const Strings run = kMine + generated(60) + Strings{"--operation", "replace"};
  const Ran found = project.report(run);
  ASSERT_EQ(found.status, 1) << found;
  const Json finding = found.findings("new").at(0);
  EXPECT_EQ(finding["operation"], "replace");
  EXPECT_EQ(finding["replacement"], "\\g<0>");
  EXPECT_EQ(finding["kind"], "output");
  EXPECT_EQ(finding["wrong"], "engine");
  EXPECT_LE(finding["pattern"].get<std::string>().size(), 1);
  EXPECT_EQ(project.harness({"replay", "report.json"}).status, 1);

  EXPECT_EQ(project.harness(run + Strings{"--accept", "planted"}).status, 0);
  EXPECT_EQ(project.harness(run).status, 0);
  project.mend();
  EXPECT_FALSE(project.report(run).findings("gone").empty());
}

TEST(Operations, AreAskedByDefault) {
  const EditedPython project("max(limit - 1, 0)", "limit");
  const Ran ran = project.report(kMine + generated(2000));
  ASSERT_EQ(ran.findings("new").size(), 1) << ran;
  EXPECT_EQ(ran.findings("new")[0]["operation"], "split");
  EXPECT_EQ(ran.findings("new")[0]["limit"], 2);
  EXPECT_TRUE(says(ran.out, "checks by operation: match "));
  EXPECT_TRUE(says(project.harness({"selftest", "--engine", "mine"}).out, "the operation split"));
}

TEST(Operations, SelftestChecksEachThatIsOffered) {
  const EditedPython project("regex.fullmatch", "regex.match");
  const Ran ran = project.harness({"selftest", "--engine", "mine"});
  EXPECT_EQ(ran.status, 1) << ran;
  EXPECT_TRUE(says(ran.out, "FAIL  the operation whole"));
}

TEST(Operations, AProbeThatOffersNoneIsAskedNone) {
  const EditedPython project("offers=with-groups,", "offers=with-groups\" # ");
  const Ran ran = project.report(kMine + generated(300));
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_FALSE(ran.suite()["operations"].contains("replace"));
  EXPECT_TRUE(
      says(ran.out, "since the engine lacks them: whole, prefix, region, names, replace, split"));
  const Ran refused = project.harness(kMine + Strings{"--operation", "split"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(says(refused.errors, "`mine` does not offer the operation `split`"));
}

TEST(Operations, ABugThatNeedsAnEarlierCallIsStoredWithIt) {
  // A cache that is keyed by the pattern without its flags.
  const EditedPython project("regex = re.compile(",
                             "regex = vars(answer).setdefault(pattern, re.compile(");
  std::string probe = project.read("probe.py");
  probe.insert(probe.find('\n', probe.find("vars(answer)")), ")");
  project.write("probe.py", probe);
  const Ran found =
      project.report(kMine + Strings{"--source", "history", "--generate", "60", "--seed", "1"});
  ASSERT_EQ(found.status, 1) << found;
  const Json finding = found.findings("new").at(0);
  ASSERT_TRUE(finding.contains("steps")) << found;
  const Json& steps = finding["steps"];
  ASSERT_EQ(steps.size(), 2);
  EXPECT_EQ(steps[0]["pattern"], steps[1]["pattern"]);
  EXPECT_NE(steps[0]["flags"], steps[1]["flags"]);
  EXPECT_EQ(project.harness({"replay", "report.json", finding["id"]}).status, 1);

  EXPECT_EQ(project.harness({"accept", "report.json", finding["id"], "--reason", "planted"}).status,
            0);
  const Strings ledger = kMine + Strings{"--source", "regressions"};
  EXPECT_EQ(project.harness(ledger).status, 0);
  project.mend();
  EXPECT_EQ(project.harness({"replay", "report.json", finding["id"]}).status, 0);
  EXPECT_FALSE(project.report(ledger).findings("gone").empty());
}

TEST(Operations, ShrinkRefusesArgumentsThatDoNotFit) {
  const Folder folder;
  const Strings given{"shrink", "--engine", "pcre2", "--pattern", "a", "--subject", "a"};
  for (const auto& [arguments, message] : std::vector<std::pair<Strings, std::string>>{
           {{"--operation", "replce"}, "there is no operation `replce`"},
           {{"--operation", "replace"}, "`replace` needs a replacement"},
           {{"--flags", "partial-hard"}, "`partial-hard` does not go with the operation `match`"},
           {{"--limit", "2"}, "a limit does not go with the operation `match`"},
           {{"--offset", "2"}, "--offset lies past the end"},
           {{"--operation", "split"}, "`pcre2` does not offer the operation `split`"}}) {
    const Ran ran = folder.harness(given + arguments);
    EXPECT_EQ(ran.status, 2);
    EXPECT_TRUE(says(ran.errors, message));
  }
}

TEST(Operations, AnEntryThatForgetsItsOperationIsAnError) {
  const Folder folder;
  folder.write("regressions/a.toml",
               "[[entry]]\nengine = 'pcre2-jit'\nreference = 'pcre2'\npattern = 'a'\nsubject = "
               "'a'\nreplacement = 'b'\n");
  const Ran ran = folder.harness({"--engine", "pcre2-jit", "--source", "regressions"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_TRUE(says(ran.errors, "a replacement does not go with the operation `match`"));
}

// A plugin answers in the worker, and through plugin-host when it is replayed.
TEST(Operations, EachBundledPluginRelaysThem) {
  const Folder folder;
  for (const std::string engine :
       {"pcre2-jit", "pcre2-dfa", "re2", "oniguruma", "boost", "std-regex", "hyperscan"}) {
    const Ran checked = folder.harness({"selftest", "--engine", engine});
    EXPECT_TRUE(says(checked.out, "ok    the operation"));
    EXPECT_FALSE(checked.out.contains("FAIL  the operation")) << checked;
    const Ran ran =
        folder.report(Strings{"--engine", engine, "--reference", engine} + generated(100));
    EXPECT_GT(ran.suite()["operations"].size(), 3) << ran;
  }
}

}  // namespace
}  // namespace harness::test
