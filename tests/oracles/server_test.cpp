// A server with one planted fault at a time, each of which must be reported as what it is.
#include "oracles/adapters/indexed/daemon.hpp"
#include "oracles/adapters/indexed/gather.hpp"
#include "oracles/adapters/indexed/templates.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

constexpr std::string_view kServerScript = HARNESS_SOURCE_DIR "/tests/tools/search_server.py";

constexpr std::string_view kServerDescription = R"(
[engine.mine]
adapter = "http"
reference = "rg"
command = ["python3", "-IS", "{script}", "{root}", "{port}", "{fault}"]
skips = ["*.unindexed"]
ready = { path = "/files" }
indexed = { path = "/files", files = "/files/*" }
imports = { path = "/imports", params = { file = "{file}" }, files = "/files/*" }
request = { path = "/search", params = { q = "{pattern}", size = "{size}", offset = "{offset}", within = "{within}" } }
reply = { path = "/hits/*/file", line = "/hits/*/line", error = "/error", more = "/more", total = "/total" }
paging = { size = 10, grow_to = 30, offset = true }
)";
constexpr std::string_view kNarrowing =
    "narrow = { file = '{path}', folder = '{path}', separator = '|' }\n";

// `a` is on 61 lines, and `b` on 20.
class ServerProject : public Folder {
 public:
  explicit ServerProject(const std::string& fault, std::string_view more = {}) {
    plant(fault, more);
    for (int i = 0; i < 20; ++i) write(fmt::format("tree/{}/{}.txt", i % 3, i), "a\nab\na\n");
    write("tree/last.txt", "az\n");
    write("tree/data.unindexed", "a\n");
    write("queries.toml", "[[query]]\ntext = 'a'\n[[query]]\ntext = 'b'\n[[query]]\ntext = 'z'\n");
  }

  void plant(const std::string& fault, std::string_view more = {}) const {
    write("harness.toml",
          expand(kServerDescription, {{"script", std::string(kServerScript)}, {"fault", fault}}) +
              std::string(more));
  }

  [[nodiscard]] Ran run_queries(const Strings& more = {},
                                const std::string& engine = "mine") const {
    return report(Strings{"--engine", engine, "--corpus", "tree", "--source", "queries",
                          "--query-file", "queries.toml", "--jobs", "2"} +
                  more);
  }
};

TEST(Server, ASoundOneAgreesAndItsUnindexedFileIsCounted) {
  const Ran ran = ServerProject("none").run_queries({"--check-paging", "--check-defaults"});
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_TRUE(says(ran.out, "1 of 22 files"));
  EXPECT_EQ(ran.suite()["checks"], 3 * 21);
  EXPECT_EQ(ran.suite()["queries"][0]["engine_lines"], 61);
  EXPECT_EQ(ran.suite()["queries"][0]["reference_lines"], 61);
}

TEST(Server, ATreeThatIsMostlySkippedByDesignStillPasses) {
  const ServerProject project("none");
  for (int i = 0; i < 30; ++i) project.write(fmt::format("tree/{}.unindexed", i), "a\n");
  std::string queries;
  for (int i = 0; i < 50; ++i) queries += "[[query]]\ntext = 'z'\n";
  project.write("queries.toml", queries);
  const Ran ran = project.run_queries();
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_GT(ran.suite()["skipped"], ran.suite()["checks"]);
}

TEST(Server, OneThatIndexedNothingIsNotGreen) {
  const ServerProject project("none");
  std::filesystem::remove_all(project.path() / "tree");
  project.write("tree/data.unindexed", "a\n");
  const Ran ran = project.run_queries();
  EXPECT_EQ(ran.status, 2) << ran;
  EXPECT_TRUE(says(ran.errors, "has indexed none of the files"));
}

TEST(Server, AMatchOfSeveralLinesIsComparedByItsFirstLine) {
  const ServerProject project("none", "flags = ['first-line']\n");
  project.write("tree/twice.txt", "b x b\na\n");
  project.write("queries.toml", "[[query]]\nregex = 'b\\na|x'\n");
  const Ran ran = project.run_queries();
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.suite()["queries"][0]["reference_lines"], 21);
  EXPECT_EQ(ran.suite()["queries"][0]["engine_lines"], 21);
}

TEST(Server, ATypedOperatorIsNotOverriddenByItsParameter) {
  const std::string typed =
      "syntax = 'fcs'\nflags = ['fixed']\noperators = ['case:']\n"
      "[engine.typed]\nextends = 'mine'\nvalues = { query = '{pattern}' }\n"
      "request.params = { q = '{query}', case = 'true' }\n";
  const ServerProject project("ignores-operator", typed);
  project.write("queries.toml",
                "[[query]]\nq = 'case:yes Z'\nrg_text = 'Z'\nrg_case = true\n"
                "[[query]]\ntext = 'a -case:no'\n");
  const Ran overridden = project.run_queries({}, "typed");
  EXPECT_EQ(overridden.status, 0) << overridden;
  EXPECT_TRUE(says(overridden.out, "it would take a word for an operator"));
  project.plant("ignores-operator", typed + "stands_for = { 'case:yes' = 'case=true' }\n");
  EXPECT_EQ(project.run_queries({}, "typed").status, 1);
}

constexpr std::string_view kRefreshing =
    "refresh = { path = '/refresh' }\nhistory = { marker = true }\n";

// Asks for `b` in one new file after another, and gives the number of starts.
size_t starts_for_three_texts(std::string_view more, Seconds start_time) {
  const ServerProject project("none", more);
  const toml::table config =
      parse_toml(project.read("harness.toml") + "[engine.counted]\nextends = 'mine'\ncommand = " +
                     toml_strings({"sh", "-c", R"(echo >> "$0"; exec python3 -IS "$@")",
                                   project.path() / "starts", std::string(kServerScript), "{root}",
                                   "{port}", "none"}),
                 project.path() / "harness.toml");
  Catalog engines(HARNESS_BUILD_DIR);
  Fields fields(config);
  engines.add(fields);
  Engine engine = engines.engine("counted");
  engine.start_time = start_time;
  Side side(engine, {project.path()});
  std::string content = "b\n";
  for (int64_t line = 1; line <= 3; ++line, content.insert(0, "a\n")) {
    const Case question{{{literal('b')}}, {{content, "a.txt"}}};
    EXPECT_EQ(show(side.ask(question, {"b"}, Patience::kLong).front()),
              fmt::format("line {}", line));
  }
  return project.read("starts").size();
}

TEST(Server, OneThatIsSlowToStartIsKeptAndUpdated) {
  EXPECT_EQ(starts_for_three_texts(kRefreshing, Seconds(3)), 1);
  EXPECT_EQ(starts_for_three_texts(kRefreshing, Seconds(0)), 3);
}

TEST(Server, OneThatNeverCatchesUpWithEditsIsAFinding) {
  const ServerProject project("never-updates", std::string(kRefreshing) + "timeout = 0.5\n");
  project.write("regressions/write.toml",
                "[[entry]]\nengine = 'mine'\nreference = 'rg'\npattern = 'b'\nsubject = 'b'\n"
                "file = 'a.txt'\nearlier = [{ event = 'write', file = 'a.txt', content = 'b' }]\n");
  const Ran ran = project.report({"--engine", "mine", "--source", "regressions"});
  ASSERT_EQ(ran.status, 1) << ran;
  EXPECT_EQ(ran.findings()[0]["engine_answer"], "invalid behind");
}

struct ServerFault {
  std::string fault;
  std::string option;
  std::string kind;
  std::string words;
};

class PlantedInServer : public ::testing::TestWithParam<ServerFault> {};

TEST_P(PlantedInServer, IsReportedAsWhatItIs) {
  const ServerFault& planted = GetParam();
  const Ran ran = ServerProject(planted.fault).run_queries({planted.option});
  ASSERT_EQ(ran.status, 1) << ran;
  ASSERT_EQ(ran.findings().size(), 1) << ran;
  EXPECT_EQ(ran.findings()[0]["kind"], planted.kind) << ran;
  EXPECT_TRUE(says(ran.out, planted.words));
}

INSTANTIATE_TEST_SUITE_P(
    Server, PlantedInServer,
    ::testing::Values(ServerFault{"unstable", "--verbose", "unstable", "hit 1 was"},
                      ServerFault{"repeats", "--check-defaults", "repeated", "is shown twice"},
                      ServerFault{"gaps", "--check-defaults", "gap", "never shown"},
                      ServerFault{"ends-early", "--check-paging", "gap", "10 lines never shown"},
                      ServerFault{"total", "--check-defaults", "total", "the total is given as"},
                      ServerFault{"past-end", "--verbose", "extra", "past the end of the file"},
                      ServerFault{"errors", "--verbose", "error", "error 500: out of luck"},
                      ServerFault{"dies", "--verbose", "crash", "crash exit 3"}),
    [](const auto& test) {
      std::string label = test.param.fault;
      std::erase(label, '-');
      return label;
    });

TEST(Server, AFailureThatIsSeenOnceKeepsItsKind) {
  for (const auto& [fault, kind] :
       {std::pair("dies-once", "crash"), {"errs-once", "error"}, {"hangs-once", "hang"}}) {
    const Ran ran = ServerProject(fault, "timeout = 0.05\n").run_queries({"--only", "z"});
    ASSERT_EQ(ran.findings().size(), 1) << ran;
    EXPECT_EQ(ran.findings()[0]["kind"], kind);
    EXPECT_EQ(ran.findings()[0]["flaky"], true);
  }
}

TEST(Server, AnAcceptedPagingFaultCoversNoOtherAndCanBeGone) {
  const ServerProject project("gaps-for-a");
  project.write("queries.toml", "[[query]]\ntext = 'a'\n[[query]]\nregex = 'a+'\n");
  ASSERT_EQ(project.run_queries({"--check-defaults", "--accept", "planted"}).status, 0);
  const Ran known = project.run_queries({"--check-defaults"});
  ASSERT_EQ(known.status, 0) << known;
  project.plant("gaps");
  EXPECT_EQ(project.run_queries({"--check-defaults"}).findings("new").size(), 1);
  project.plant("total");
  const Ran other = project.run_queries({"--check-defaults", "--only", "a"});
  ASSERT_EQ(other.findings("new").size(), 1) << other;
  EXPECT_NE(other.findings("new")[0]["id"], known.findings()[0]["id"]);
  // The entry is replayed with the checks that it needs, though the run asks for none.
  project.plant("none");
  EXPECT_EQ(project.run_queries({"--update"}).findings("gone").size(), 1);
  EXPECT_EQ(project.run_queries().status, 0);
  project.plant("gaps-for-a");
  EXPECT_EQ(project.run_queries().status, 1);
}

TEST(Server, AFileDroppedSilentlyIsAMiss) {
  const Ran ran = ServerProject("drops-file").run_queries({"--only", "z"});
  ASSERT_EQ(ran.findings().size(), 1) << ran;
  EXPECT_EQ(ran.findings()[0]["kind"], "miss");
  EXPECT_TRUE(says(ran.findings()[0]["subject"], "z"));
  EXPECT_EQ(ran.suite()["queries"][0]["samples"][0], "miss last.txt:1: az");
}

TEST(Server, AMissBeyondItsCapIsFoundByNarrowingAndCanBeKnown) {
  const ServerProject project("capped-miss", kNarrowing);
  project.write(
      "queries.toml",
      "[[query]]\ntext = 'a'\nknown = 'planted'\n[[query]]\ntext = 'b'\nknown = 'stale'\n");
  const Ran ran = project.run_queries();
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.suite()["queries"][0]["engine_lines"], 60);
  ASSERT_EQ(ran.findings("known").size(), 1);
  EXPECT_EQ(ran.findings("known")[0]["reason"], "planted");
  EXPECT_TRUE(says(ran.out, "queries.toml:4 is `known`, and does not differ"));
}

TEST(Server, WhatACapHidesIsCountedAndNeverPassesAsChecked) {
  const Ran blind = ServerProject("capped").run_queries({"--only", "a"});
  EXPECT_EQ(blind.status, 2) << blind;
  EXPECT_EQ(blind.suite()["checks"], 0);
  EXPECT_EQ(blind.suite()["queries"][0]["unchecked_lines"], 31);

  const ServerProject project("capped", std::string(kNarrowing) + "caps.lines_per_file = 25\n");
  std::string lines;
  for (int i = 0; i < 40; ++i) lines += "a\n";
  project.write("tree/long.txt", lines);
  const Ran narrowed = project.run_queries({"--only", "a"});
  EXPECT_EQ(narrowed.status, 2) << narrowed;
  EXPECT_TRUE(says(std::string(lines_of(narrowed.out).back()), "15 lines unchecked"));
  EXPECT_EQ(narrowed.suite()["checks"], 21);
  EXPECT_TRUE(says(narrowed.out, "15 matching lines in 1 of the queries"));

  project.plant("capped", std::string(kNarrowing) +
                              "caps = { lines_per_file = 25, unchecked_percent = 15 }\n");
  EXPECT_EQ(project.run_queries({"--only", "a"}).status, 0);
}

TEST(Server, OneThatIsRunningIsAttachedToWithoutAProxy) {
  const ServerProject project("past-end");
  Child server(
      {{"python3", "-IS", std::string(kServerScript), project.path() / "tree", "0", "past-end"}});
  Timer timer(Seconds(60));
  while (!server.output.ends_with('\n')) ASSERT_EQ(server.wait(timer), Child::Event::kOutput);
  const std::string url = "http://127.0.0.1:" + server.output.substr(0, server.output.size() - 1);
  // The server would answer a request that came to it as a proxy, but not over SOCKS.
  const Ran ran = project.shell(
      fmt::format("no_proxy= NO_PROXY= http_proxy=socks5{} harness --engine mine@{} --corpus tree "
                  "--source queries --query-file queries.toml --no-opinions",
                  url.substr(4), url));
  EXPECT_EQ(ran.status, 1) << ran;
  EXPECT_TRUE(says(ran.out, "line 2 lies past the end of the file"));
}

TEST(Server, AMistakeInADescriptionIsAnError) {
  for (const auto& [key, words] :
       std::map<std::string, std::string>{{"values.query = '{patern}'", "uses {patern}"},
                                          {"has_file.path = 'file'", "starts with a slash"},
                                          {"caps.hit = 3", "did you mean `hits`"}}) {
    const Ran ran = ServerProject("none", key).run_queries();
    EXPECT_EQ(ran.status, 2);
    EXPECT_TRUE(says(ran.errors, "harness.toml:"));
    EXPECT_TRUE(says(ran.errors, words));
  }
}

TEST(Check, GroupsMissedImportsByKindAndRunsNothingOfTheTree) {
  const ServerProject project("none");
  const std::string trap = "open('" + (project.path() / "ran").string() + "', 'w')\n";
  project.write("code/json/__init__.py", trap);
  project.write("code/json/a.py", "import json.b\nfrom . import c\n");
  project.write("code/json/b.py", trap);
  project.write("code/json/c.py", trap);
  const Ran ran = project.harness({"check", "code", "--engine", "mine", "--queries", "20"});
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_TRUE(ran.out.starts_with("# harness: 20 patterns"));
  EXPECT_FALSE(std::filesystem::exists(project.path() / "ran"));
  EXPECT_EQ(files_in(project.path() / "code", ".pyc").size(), 0);
  if (says(ran.out, "grimp is not installed")) GTEST_SKIP() << "grimp is not installed";
  EXPECT_TRUE(says(ran.out, "| import pkg.mod | 1 | 0 |"));
  EXPECT_TRUE(says(ran.out, "| relative | 1 | 1 | `json/a.py` → `json/c.py` |"));
}

TEST(Check, DoesNotRunWhatTheFoldersOwnConfigNames) {
  const Folder folder;
  folder.write("a.txt", "some text\n");
  EXPECT_TRUE(says(folder.harness({"check"}).errors, "Installed: "));
  folder.write("harness.toml",
               "[engine.rg]\nbuild = ['touch', 'ran']\n[[suite]]\nengine = 'grep'\n");
  EXPECT_TRUE(says(folder.harness({"check"}).errors, "--config harness.toml"));
  EXPECT_EQ(folder.harness({"check", "--engine", "grep", "--queries", "4", "--seed", "1"}).status,
            0);
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "ran"));
  folder.harness({"check", "--config", "harness.toml", "--queries", "4"});
  EXPECT_TRUE(std::filesystem::exists(folder.path() / "ran"));
}

TEST(SearchProbe, TheExampleAnswersTheBundledQueriesPageByPage) {
  const Ran ran = Folder().report({"--engine", "sqlite-fts", "--source", "queries", "--only", "ee",
                                   "--check-paging", "--check-defaults", "--jobs", "1"});
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_GT(ran.suite()["queries"][0]["engine_lines"], 250);
}

TEST(ServerTemplates, TextIsEscapedAndNeverReadAsATemplate) {
  const Values values{{"pattern", "a\"{size}\\."}, {"size", "5"}};
  EXPECT_EQ(expand("c:{pattern:regex:quoted}", values), R"(c:"a\"\\{size\\}\\\\\\.")");
  EXPECT_EQ(fill_json(parse_toml("n = '{size}'\nq = ['{pattern}', true]", "t"), values),
            R"({"n":5,"q":["a\"{size}\\.",true]})");
  EXPECT_EQ(url_encoded("a+b &é"), "a%2Bb%20%26%C3%A9");
}

TEST(ServerNarrowing, NamesAFolderOnlyIfAllOfItIsMeant) {
  const std::vector<Text> texts{{"", "a/1"}, {"", "a/b/2"}, {"", "a/b/3"}, {"", "c/4"}, {"", "d"}};
  EXPECT_EQ(paths_covering(texts, 0, 3), Strings{"a/"});
  EXPECT_EQ(paths_covering(texts, 1, 5), (Strings{"a/b/", "c/", "d"}));
  EXPECT_EQ(paths_covering(texts, 0, 2), (Strings{"a/1", "a/b/2"}));
}

TEST(ServerSafety, AListenerOnEveryInterfaceIsToldFromOneOnLoopback) {
  EXPECT_FALSE(listens_beyond_loopback("0: 0100007F:1F90 00000000:0000 0A", 8080));
  EXPECT_TRUE(listens_beyond_loopback("0: 00000000:1F90 00000000:0000 0A", 8080));
  EXPECT_FALSE(listens_beyond_loopback("0: 00000000:1F91 00000000:0000 0A", 8080));
  const std::string zeros(24, '0');
  EXPECT_FALSE(listens_beyond_loopback("0: " + zeros + "01000000:1F90 0:0000 0A", 8080));
  EXPECT_TRUE(listens_beyond_loopback("0: " + zeros + "00000000:1F90 0:0000 0A", 8080));
}

}  // namespace
}  // namespace harness::test
