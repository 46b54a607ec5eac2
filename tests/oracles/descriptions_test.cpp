// What a description lets an engine get away with, and what it must not be blamed for.
#include "harness/run/opinions.hpp"
#include "oracles/adapters/messages.hpp"
#include "oracles/adapters/probe/probe_protocol.hpp"
#include "oracles/detection/detect_dialect.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

// A project whose engine `mine` is a bundled probe with one piece of its text replaced.
class AlteredProbe : public Folder {
 public:
  AlteredProbe(const std::string& program, const std::string& file, const std::string& from,
               const std::string& to) {
    std::string probe = read_file(catalog().home() / "probes" / file);
    write(file, probe.replace(probe.find(from), from.size(), to));
    write(
        "harness.toml",
        fmt::format("[engine.mine]\nadapter = 'probe'\ncommand = ['{}', './{}']\n", program, file));
  }
};

Catalog catalog_with(const toml::table& table) {
  Fields file(table);
  Catalog extended(HARNESS_BUILD_DIR);
  extended.add(file);
  return extended;
}

Dialect dialect_in(const std::string& text) {
  return catalog_with(parse_toml(text, "draft.toml")).dialect("mine");
}

TEST(Draft, LeavesABugToBeFoundUnlessItsLineIsChosen) {
  if (!find_program("node")) GTEST_SKIP() << "node is not installed";
  const AlteredProbe project(
      "node", "probe.js", "new RegExp(pattern,",
      R"js(new RegExp(pattern.replace("\\b?", "").replace("(?<!", "(?<?"),)js");
  const std::string engine = project.read("harness.toml");
  const std::string draft = project.harness({"engines", "--describe", "mine"}).out;
  ASSERT_TRUE(says(draft, "extends = \"javascript\""));
  const Strings shrink{"shrink", "--engine",  "mine", "--reference", "node", "--pattern",
                       "\\b?",   "--subject", "a"};
  project.write("harness.toml", engine + draft);
  EXPECT_EQ(project.report(shrink).status, 1);
  EXPECT_TRUE(dialect_in(draft).syntax.has(Construct::kNotLookbehind));

  const auto choosing = [&](const std::string& line) {
    return std::string(draft).erase(draft.find("# " + line), 2);
  };
  EXPECT_FALSE(dialect_in(choosing("\"not-lookbehind\"")).syntax.has(Construct::kNotLookbehind));
  project.write("harness.toml", engine + choosing("topics.repeated-anchors"));
  EXPECT_EQ(project.report(shrink).status, 0);
}

TEST(Draft, IsFullForAnEngineNearNoDialect) {
  const AlteredProbe project(
      "python3", "probe.py", "re.compile(pattern",
      R"py(re.compile(pattern if not set(pattern) & set("|[.$^\\") else "(")py");
  const std::string draft = project.harness({"engines", "--describe", "mine"}).out;
  EXPECT_TRUE(says(draft, "near no known dialect"));
  EXPECT_FALSE(dialect_in(draft).syntax.has(Construct::kAlternation));
  EXPECT_TRUE(dialect_in(draft).syntax.has(Construct::kLookahead));
}

TEST(Draft, NeverPairsAPropertyWithASpellingThatRefusesIt) {
  const Scratch scratch;
  const Workspace workspace{scratch.path()};
  const DetectedDialect found =
      detect_dialect(catalog(), prepare_engine(catalog(), "perl", workspace), workspace);
  const Spelling script = *Spelling::from("\\p{sc=%s}");
  ASSERT_TRUE(has(found.dialect.syntax.of(Construct::kProperty), script));
  const Dialect plain = found.consistent_with(catalog().dialect("minimal"));
  EXPECT_TRUE(has(plain.properties, "Any"));
  EXPECT_FALSE(has(plain.syntax.of(Construct::kProperty), script));
  const Dialect scripts = found.consistent_with(catalog().dialect("javascript"));
  EXPECT_FALSE(has(scripts.properties, "Any"));
  EXPECT_TRUE(has(scripts.syntax.of(Construct::kProperty), script));
}

TEST(StartOffset, IsSentOnlyWithTheSubjectsThatItFits) {
  const auto line_for = [](const std::string& engine, const Strings& flags,
                           std::vector<Text> texts) {
    Engine probe = catalog().engine(engine);
    probe.description.adapter = "probe";
    const Case question{{.flags = Flags(flags), .offset = 1}, std::move(texts)};
    std::string line;
    ProbeProtocol(probe, {}).write_request(1, {&question, {"a"}}, line);
    return line;
  };
  EXPECT_EQ(line_for("rust", {}, {{"é"}, {"ab"}, {""}, {"é\xff"}}), "1\t\t1\t61\t6162\n");
  EXPECT_EQ(line_for("rust", {}, {{"é"}}), "1\t\t0\t61\t\n");
  EXPECT_EQ(line_for("pcre2", {"utf"}, {{"é"}, {"a"}}), "1\tutf\t1\t61\t61\n");
  EXPECT_EQ(line_for("pcre2", {}, {{"é"}, {""}}), "1\t\t1\t61\tc3a9\n");
}

TEST(StartOffset, AnswersGoToTheSubjectsThatWereSent) {
  const Engine engine = catalog().engine("rust");
  const Case question{{.offset = 1}, {{"é"}, {"ba"}, {""}, {"bb"}}};
  Reply reply(4);
  ProbeProtocol(engine, {}).read_reply(1, "1\t1,2\t-", {&question, {"a"}}, reply);
  EXPECT_TRUE(reply[0].is(Reason::kUnsupported));
  EXPECT_EQ(show(reply[1]), "(1,2)");
  EXPECT_TRUE(reply[2].is(Reason::kUnsupported));
  EXPECT_TRUE(reply[3].is_no_match());
}

TEST(Opinions, TwoBuildsOfOneEngineGoByTheirRoles) {
  SuiteReport suite;
  suite.engine.label = "pcre2@./new.so";
  suite.reference.label = "pcre2";
  EXPECT_EQ(show_opinions(suite, {{"perl", "", "reference"}, {"tre", "", "engine"}}),
            "with reference: perl; with engine: tre");
}

TEST(Opinions, AnEngineThatIsAlwaysInUtfIsHeardOnlyOnAscii) {
  const Folder folder;
  // The reference is given another pattern, so that both entries differ.
  folder.write("harness.toml", "[engine.mine]\nextends = 'pcre2'\n");
  folder.write("regressions/a.toml", R"([[entry]]
id = "ascii"
engine = "mine"
reference = "pcre2"
pattern = "."
reference_pattern = "x"
subject = "a"
[[entry]]
id = "bytes"
engine = "mine"
reference = "pcre2"
pattern = "."
reference_pattern = "x"
subject = "é"
)");
  const Ran ran = folder.harness({"--engine", "mine", "--reference", "pcre2", "--source",
                                  "regressions", "--json", "report.json"});
  ASSERT_EQ(ran.status, 1) << ran;
  const Json report = Json::parse(folder.read("report.json"));
  std::map<std::string, Strings> heard;
  for (const Json& finding : report["suites"][0]["findings"]) {
    for (const Json& opinion : finding["opinions"])
      heard[finding["id"]].push_back(opinion["engine"]);
  }
  EXPECT_TRUE(has(heard["ascii"], "perl"));
  EXPECT_FALSE(has(heard["bytes"], "perl"));
  EXPECT_TRUE(has(heard["bytes"], "pcre2-unoptimized"));
}

TEST(ShrinkCommand, NamesTheRuleThatExcusesADifference) {
  const Folder folder;
  // The specification does not know this stance, so it abstains and the rule speaks.
  folder.write("harness.toml", "[engine.re2]\ntopics = { dollar = 'my-own' }\n");
  const Ran ran = folder.report(
      {"shrink", "--engine", "re2", "--reference", "pcre2", "--pattern", "a$", "--subject", "a\n"});
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_TRUE(says(ran.out, "excused: by the rule on `dollar`, "));
  EXPECT_FALSE(says(ran.out, "no difference to shrink"));
}

TEST(ShrinkCommand, SaysWhyACaseCouldNotBePut) {
  const Ran ran =
      Folder().report({"shrink", "--engine", "csearch", "--pattern", "a", "--subject", "a\xff\n"});
  EXPECT_EQ(ran.status, 2) << ran;
  EXPECT_TRUE(says(ran.out, "it reads only UTF-8"));
}

TEST(V8, EachEngineAndItsReproducerKeepToOneTier) {
  if (!find_program("node")) GTEST_SKIP() << "node is not installed";
  const Folder folder;
  folder.write("regressions/a.toml", R"([[entry]]
id = "tiers"
engine = "node-interpreted"
reference = "node"
pattern = "b"
subject = "ab"
)");
  const std::string script = folder.harness({"export", "shell"}).out;
  for (const auto& [engine, option] :
       {std::pair("node", "--no-regexp-tier-up"), {"node-interpreted", "--regexp-interpret-all"}}) {
    EXPECT_TRUE(has(catalog().engine(engine).description.command, option));
    EXPECT_TRUE(says(script, option));
  }
  folder.write("script", script);
  const Ran ran = folder.shell("bash script | grep -cx '(1,2)'");
  EXPECT_EQ(ran.out, "2\n") << ran << script;
}

// Searches the folder `tree` for the one written query "needle".
Ran search_for_needle(const Folder& folder, const std::string& engine) {
  folder.write("tree/sub/plain.txt", "needle\n");
  folder.write("queries.toml", "[[query]]\ntext = 'needle'\n");
  return folder.report({"--engine", engine, "--corpus", "tree", "--source", "queries",
                        "--query-file", "queries.toml", "--jobs", "1"});
}

TEST(SearchTools, CsearchIsNotBlamedForFilesThatAreNotText) {
  const Folder folder;
  std::string varied = "needle\n";
  for (int i = 0; i < 30 * 30 * 30; ++i)
    varied += {static_cast<char>('A' + i % 30), static_cast<char>('A' + i / 30 % 30),
               static_cast<char>('A' + i / 900), '\n'};
  folder.write("tree/varied.txt", varied);
  folder.write("tree/latin1.txt", "needle \xe9\n");
  const Ran ran = search_for_needle(folder, "csearch");
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.suite()["checks"], 1);
}

TEST(SearchTools, AgSearchesAtAnyDepth) {
  const Folder folder;
  folder.write("tree/" + join(Strings(30, "d"), "/") + "/a.txt", "needle\n");
  const Ran ran = search_for_needle(folder, "ag");
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.suite()["checks"], 2);
}

TEST(SearchTools, GitGrepIgnoresTheRepositoryAroundIt) {
  const Folder folder;
  ASSERT_EQ(
      folder.shell("git init -q && git config grep.fullName true && git config grep.column true")
          .status,
      0);
  const Ran ran = search_for_needle(folder, "git-grep");
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.suite()["queries"][0]["engine_lines"], 1);
}

TEST(FileFilter, EachKeyLeavesOutOnlyWhatIsPastIt) {
  using std::string_literals::operator""s;
  for (const auto& [key, kept, skipped] : std::vector<std::tuple<std::string, Text, Text>>{
           {"skips_extensions = ['png']", {"a", "x.png/a"}, {"a", "x/a.PNG"}},
           {"smallest_file = 3", {"abc"}, {"ab"}},
           {"most_trigrams = 2", {"abababab"}, {"abcde"}},
           {"deepest_nesting = 2", {"))([])([])"}, {"([{"}},
           {"binary = { nul = true, within = 2 }", {"ab\0"s}, {"a\0"s}},
           {"binary.control_percent = 25", {"\1\t\r\n"}, {"\1ab"}}}) {
    const toml::table table = parse_toml(key, "keys.toml");
    Fields fields(table);
    FileFilter filter;
    read_file_filter(fields, filter);
    EXPECT_EQ(filter.why_skipped(kept), "") << key;
    EXPECT_NE(filter.why_skipped(skipped), "") << key;
  }
}

TEST(ErrorOutput, AnEchoIsNoCrashAndAReportIs) {
  const std::string sanitizer =
      "==7==ERROR: AddressSanitizer: SEGV\nSUMMARY: AddressSanitizer: SEGV\n";
  const std::string go = "panic: boom\n\ngoroutine 1 [running]:\nmain.main()\n";
  for (const auto& [pattern, message, crash] :
       std::vector<std::tuple<std::string, std::string, bool>>{
           {"Sanitizer(", "bad pattern: Sanitizer(\n", false},
           {"(Sanitizer", "tool: (Sanitizer: unmatched\n", false},
           {"(AddressSanitizer: x", "in m/( <-- HERE AddressSanitizer: x/\n", false},
           {"panic: (", "bad pattern:\npanic: (\n", false},
           {"a", "cannot read Sanitizer: notes.txt\n", false},
           {"a", sanitizer, true},
           {"Sanitizer", sanitizer, true},
           {"a", go, true},
           {"panic: ", go, true},
           {"a", "thread 'main' panicked at src/main.rs:1:1:\n", true}}) {
    const Case question{{}, {{"a\n", "Sanitizer: notes.txt"}}};
    EXPECT_EQ(reports_crash(message, {&question, {pattern}}), crash) << pattern << " " << message;
  }
}

TEST(ErrorOutput, APatternDoesNotPassForALimit) {
  for (const auto& [engine, pattern] : {std::pair("rg", "exceeds size limit("),
                                        {"rg", "Sanitizer: ("},
                                        {"csearch", "error parsing regexp("},
                                        {"node", ": Stack overflow("}}) {
    if (!find_program(engine)) continue;
    const Scratch scratch;
    const Engine prepared = prepare_engine(catalog(), engine, {scratch.path()});
    Side side(prepared, {scratch.path()});
    EXPECT_TRUE(
        side.ask({{}, {{"abc\n", "a.txt"}}}, {pattern}, Patience::kLong)[0].is(Reason::kRefused))
        << pattern;
  }
}

TEST(ErrorOutput, SelftestsAdviceOnAnExitStatusWorks) {
  const Folder folder;
  folder.write("tool", "grep \"$@\"\nstatus=$?\nexit $((status == 2 ? 255 : status))\n");
  const std::string description = R"([engine.mine]
adapter = "command"
command = ["sh", "./tool", "-rnHE", "--", "{patterns}", "."]
)";
  folder.write("harness.toml", description);
  EXPECT_TRUE(
      says(folder.harness({"selftest", "--engine", "mine"}).out, "set `refusal_status = 255`"));
  folder.write("harness.toml", description + "refusal_status = 255\n");
  EXPECT_TRUE(says(folder.harness({"selftest", "--engine", "mine"}).out, "ok    a refusal"));
}

// The tests' server with one planted fault, and ten files for it.
class IndexedProject : public Folder {
 public:
  explicit IndexedProject(const std::string& fault, const std::string& keys = "") {
    write("harness.toml", fmt::format(R"([engine.mine]
adapter = "http"
reference = "rg"
command = ["python3", "-IS", "{}/tests/tools/search_server.py", "{{root}}", "{{port}}", "{}"]
ready = {{ path = "/files" }}
indexed = {{ path = "/files", files = "/files/*" }}
request = {{ path = "/search", params = {{ q = "{{pattern}}", size = "{{size}}", offset = "0" }} }}
reply = {{ path = "/hits/*/file", line = "/hits/*/line", crashed = ["/crashes > 0"] }}
{})",
                                      HARNESS_SOURCE_DIR, fault, keys));
    for (int i = 0; i < 10; ++i) write(fmt::format("tree/{}.txt", i), "needle\n");
  }

  [[nodiscard]] Answer answer_to(const std::string& pattern, const Text& file) const {
    const toml::table table = read_toml(path() / "harness.toml");
    const Scratch scratch;
    const Workspace workspace{scratch.path()};
    const Engine engine = prepare_engine(catalog_with(table), "mine", workspace);
    return Side(engine, workspace).ask({{}, {file}}, {pattern}, Patience::kLong)[0];
  }
};

TEST(LostFiles, AreOneFindingThoughEachIsFoundAlone) {
  const Ran ran = search_for_needle(IndexedProject("loses-half"), "mine");
  ASSERT_EQ(ran.status, 1) << ran;
  EXPECT_EQ(ran.findings().size(), 1) << ran;
  EXPECT_TRUE(says(ran.out, "own list lacks \"1.txt\""));
  EXPECT_TRUE(says(ran.out, "`largest_file`"));
}

TEST(LostFiles, OnlyADeclaredReasonExcusesAGeneratedOne) {
  const auto answer_for = [](const std::string& keys) {
    return IndexedProject("none", keys).answer_to("b", {"a\n", "a.unindexed"});
  };
  EXPECT_EQ(show(answer_for("")), "invalid unindexed");
  EXPECT_TRUE(answer_for("skips = ['*.unindexed']").is(Reason::kUnsupported));
}

TEST(ServerReply, ACrashThatItCaughtIsACrash) {
  const Answer answer = IndexedProject("catches-crash").answer_to("z", {"xyz\n", "a.txt"});
  EXPECT_TRUE(answer.is(Reason::kCrash));
  EXPECT_TRUE(says(answer.message, "its reply has 1 at `/crashes`"));
}

}  // namespace
}  // namespace harness::test
