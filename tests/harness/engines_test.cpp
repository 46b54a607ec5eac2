// Bringing your own engine: listing, drafting, self-tests, probes and the fixed sources.
#include "generators/axes.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

// The block of a page of docs/ that starts with this line.
std::string block_of(const std::string& page, const std::string& first_line, size_t skip = 0) {
  const std::string text = read_file(HARNESS_SOURCE_DIR "/docs/" + page);
  size_t start = text.find(first_line);
  for (; skip > 0; --skip) start = text.find(first_line, start + 1);
  return text.substr(start, text.find("```", start) - start);
}

// The bundled Python probe, with one piece of its text replaced.
void write_probe(const Folder& folder, const std::string& from, const std::string& to,
                 const std::string& keys = "") {
  std::string probe = read_file(catalog().home() / "probes/probe.py");
  ASSERT_TRUE(says(probe, from));
  folder.write("probe.py", probe.replace(probe.find(from), from.size(), to));
  folder.write("harness.toml",
               "[engine.mine]\nadapter = 'probe'\ncommand = ['python3', './probe.py']\n" + keys);
}

const std::string kLikePython = "dialect = 'python'\nflags = ['offset']\n";

const std::string kDraftWithEveryDeparture =
    R"(harness engines --describe mine | sed -E 's/^( *)# ("|[a-z_.-]+ = )/\1\2/' >> harness.toml)";

TEST(Engines, AreListedWithoutBuildingAny) {
  const Folder folder;
  folder.write("harness.toml", R"(
[engine.unbuilt]
adapter = "probe"
build = ["touch", "built"]
command = ["./built"]
[engine.absent]
adapter = "probe"
command = ["no-such-program"]
install = "ask for it"
)");
  const Ran listed = folder.shell("harness engines | tr -s ' '");
  EXPECT_TRUE(says(listed.out, "\npcre2 10."));
  EXPECT_TRUE(says(listed.out, "\nunbuilt not built yet"));
  EXPECT_TRUE(says(listed.out, "\nabsent missing ask for it"));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "built"));
}

TEST(Engines, TheManualsPluginIsDraftedCheckedAndRun) {
  const Folder folder;
  folder.write("plugin.c", block_of("regex-engines.md", "// plugin.c"));
  folder.write("harness.toml", block_of("regex-engines.md", "# harness.toml", 1));
  ASSERT_EQ(folder.shell(kDraftWithEveryDeparture).status, 0);
  const std::string draft = folder.read("harness.toml");
  EXPECT_TRUE(says(draft, "extends = \"ere\""));
  EXPECT_TRUE(says(draft, "\ntopics.dot = \"posix\""));
  EXPECT_EQ(draft.find("lookahead"), std::string::npos);
  const Ran checked = folder.harness({"selftest", "--engine", "mine"});
  EXPECT_EQ(checked.status, 0) << checked;
  const Ran ran = folder.report({"--engine", "mine", "--reference", "glibc", "--source", "axes"});
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_GT(ran.suite().at("checks"), 10000);
}

TEST(Engines, ADraftSaysWhatTheBundledDescriptionSays) {
  const Folder folder;
  write_probe(folder, "", "");
  ASSERT_EQ(folder.shell(kDraftWithEveryDeparture).status, 0);
  EXPECT_TRUE(says(folder.read("harness.toml"), "installed:\n#   --reference python "));
  const toml::table table = read_toml(folder.path() / "harness.toml");
  Fields file(table);
  Catalog extended(HARNESS_BUILD_DIR);
  extended.add(file);
  const Dialect draft = extended.engine("mine").dialect;
  const Dialect bundled = Live("python", "python").sides.engine.dialect;
  for (const ConstructInfo& info : kConstructs)
    EXPECT_EQ(draft.syntax.has(info.construct), bundled.syntax.has(info.construct)) << info.name;
  EXPECT_EQ(draft.syntax.inline_flags, bundled.syntax.inline_flags);
  for (const char* set : {"digit", "word", "space", "dot"})
    EXPECT_TRUE(draft.sets.at(set) == bundled.sets.at(set)) << set;
  for (const char* topic : {"open-count", "lookbehind", "flag-scope", "circumflex"})
    EXPECT_EQ(draft.topics.at(topic), bundled.topics.at(topic));
}

TEST(Selftest, PassesAndSoDoTheBundledAdapters) {
  const Folder folder;
  const Ran whole = folder.harness({"selftest"});
  EXPECT_EQ(whole.status, 0) << whole;
  EXPECT_TRUE(says(whole.out, "ok    a planted wrong answer"));
  for (const char* engine : {"pcre2-jit", "re2", "oniguruma", "boost", "glibc", "tre", "perl",
                             "ruby", "rg", "ag", "csearch", "sqlite-fts"}) {
    const Ran ran = folder.harness({"selftest", "--engine", engine});
    EXPECT_EQ(ran.status, 0) << engine << ": " << ran;
  }
}

TEST(Selftest, NamesEachFaultOfAnAdapter) {
  const std::vector<std::array<std::string, 3>> faults{
      {"offsets=characters", "offsets=bytes", "FAIL  offsets on multi-byte text"},
      {"match.regs) if", "match.regs[: (match.lastindex or 0) + 1]) if", "FAIL  unset groups"},
      {"bytes.fromhex(text).decode()", "bytes.fromhex(text).decode().split('\\0')[0]", "FAIL  NUL"},
      {"[f\"refused {describe(error)}\"]", "['-'] * len(subjects)", "FAIL  a refusal"},
      {"re.DOTALL", "0", "FAIL  the flag dotall"},
      {"call(subject, start,", "call(subject[start:], 0,", "FAIL  assertions see"}};
  const Folder folder;
  write_probe(folder, "", "", kLikePython);
  std::string probe = folder.read("probe.py");
  for (const auto& [from, to, line] : faults) probe.replace(probe.find(from), from.size(), to);
  folder.write("probe.py", probe);
  const Ran ran = folder.harness({"selftest", "--engine", "mine"});
  EXPECT_EQ(ran.status, 1);
  for (const auto& [from, to, line] : faults) EXPECT_TRUE(says(ran.out, line));
  EXPECT_TRUE(says(ran.out, "ok    the flag ignore-case"));
}

TEST(Selftest, NamesEachFaultOfASearchToolsDescription) {
  const Folder folder;
  folder.write("harness.toml", R"([engine.mine]
extends = "grep"
command = ["grep", "-nH", "-m100", "-r", "--exclude-dir=b", "{options}", "{patterns}", "."]
separator = ":"
options = { word = ["-s"] }
)");
  const Ran ran = folder.harness({"selftest", "--engine", "mine"});
  EXPECT_EQ(ran.status, 1);
  for (const char* line : {"FAIL  250 hits in a file", "FAIL  a file in a folder",
                           "FAIL  the flag word", "ok    line numbers"})
    EXPECT_TRUE(says(ran.out, line));
}

TEST(Engines, ASearchToolsDraftHasWhatItAcceptsAndNoMore) {
  const Ran ran = Folder().harness({"engines", "--describe", "rg"});
  EXPECT_TRUE(says(ran.out, "extends = \"ripgrep\""));
  EXPECT_FALSE(says(ran.out, "\"lazy-repeat\""));
  EXPECT_FALSE(says(ran.out, "backreference = "));
  EXPECT_FALSE(says(ran.out, "recursion = "));
}

TEST(Selftest, ComparesADescriptionWithTheEngine) {
  const Folder folder;
  folder.write("harness.toml",
               "[engine.re2]\nwithout = ['digit']\nconstructs = { lookahead = '(?=' }\n");
  const Ran ran = folder.harness({"selftest", "--engine", "re2"});
  EXPECT_TRUE(says(ran.out, "FAIL  the construct lookahead"));
  EXPECT_TRUE(says(ran.out, "it also has digit"));
}

TEST(Probes, EachMalformedLineStopsTheRunAndIsNamed) {
  const std::string build = R"(printf 'build\tversion=1\toffsets=bytes\n'; read -r id rest; )";
  const std::vector<std::pair<std::string, std::string>> scripts{
      {"exit", "before its build line"},
      {R"(printf '1\t-\n'; cat)", "line 1 of its output: the first line must be the build line"},
      {R"(printf 'build\tversion=1\n'; cat)", "`offsets` in the build line"},
      {build + R"(printf '%s\t-\t-\n' $id; cat)", "line 2 of its output: the line has 2 fields"},
      {build + R"(printf '%s\n' $id; cat)", "the line has 0 fields"},
      {build + R"(printf '%s\t-\n' $((id - 1)); cat)", "an answer is repeated"},
      {build + R"(printf '9\t-\n'; cat)", "there is no answer to request 1"},
      {build + R"(printf '%s\tyes\n' $id; cat)", "is not an answer"}};
  for (const auto& [script, complaint] : scripts) {
    const Folder folder;
    folder.write("probe.sh", script);
    folder.write("harness.toml",
                 "[engine.mine]\nadapter = 'probe'\ncommand = ['bash', './probe.sh']\n");
    const Ran ran = folder.harness({"--engine", "mine", "--reference", "pcre2"});
    EXPECT_EQ(ran.status, 2) << script;
    EXPECT_TRUE(says(ran.errors, complaint));
  }
}

TEST(Probes, MayAnswerOnlyWhetherThereIsAMatch) {
  const Folder folder;
  write_probe(folder, "\"offsets=characters\"", "\"offsets=characters\", \"answers=match\"",
              kLikePython);
  std::string probe = folder.read("probe.py");
  probe.insert(probe.find("    return \",\".join"), "    return '+'\n");
  probe.erase(probe.find("with-groups,"), std::string_view("with-groups,").size());
  folder.write("probe.py", probe);
  const Ran checked = folder.harness({"selftest", "--engine", "mine"});
  EXPECT_EQ(checked.status, 0) << checked;
  const Ran ran = folder.report(
      {"--engine", "mine", "--reference", "python", "--source", "grammar", "--seed", "1"});
  EXPECT_EQ(ran.status, 0) << ran;
}

TEST(Probes, AStartOffsetThatDoesNotFitASubjectIsNoAnswer) {
  Live live("python", "pcre2");
  const Case question{{{Node()}, live.sides.dialects.forced, 2}, {{"éa"}, {"€"}, {"a"}, {"abc"}}};
  const Comparison& comparison = live.pair.run(question);
  EXPECT_TRUE(comparison.differences.empty());
  EXPECT_EQ(comparison.checks, 1U);
}

TEST(Ledger, ABuildThatAnswersByOtherRulesIsRefused) {
  const Strings run{"--engine",         "mine",   "--reference", "python", "--source",
                    "regressions,axes", "--only", "\\w\\W"};
  const Folder folder;
  write_probe(folder, "else \"-\"", "else \"0,0\"", kLikePython);
  ASSERT_EQ(folder.report(run + Strings{"--accept", "planted"}).status, 0);
  const std::vector<std::array<std::string, 3>> builds{
      {"offsets=characters", "offsets=bytes", "counts bytes"},
      {"\"offsets=characters\"", "\"offsets=characters\", \"tables=ascii\"", "has ascii tables"},
      {"unicodedata.unidata_version", "'6.0.0'", "has Unicode 6.0.0"}};
  for (const auto& [from, to, complaint] : builds) {
    write_probe(folder, from, to, kLikePython);
    const Ran ran = folder.report(run);
    EXPECT_EQ(ran.status, 2) << ran;
    EXPECT_TRUE(says(ran.errors, complaint));
  }
}

TEST(Axes, AListThatShrinksOrLosesAnEndFails) {
  EXPECT_NO_THROW(check_axis_shape(axis_lists()));
  for (const auto& [axis, entries] : axis_lists()) {
    AxisLists lists = axis_lists();
    lists[axis].pop_back();
    EXPECT_THROW(check_axis_shape(lists), Error) << axis;
    lists[axis].push_back(entries.front());
    EXPECT_THROW(check_axis_shape(lists), Error) << axis;
  }
}

// mruby's description and probe, with CRuby in its place.
TEST(Axes, RunWholeThroughTheProbeOfMruby) {
  const Folder folder;
  folder.write("harness.toml", "engine.ruby.timeout = 0.2\nengine.mruby.timeout = 0.2\n");
  for (const auto& [source, least] : {std::pair("axes", 80700), {"characters", 41790}}) {
    const Ran ran =
        folder.report({"--engine", "mruby@ruby", "--reference", "ruby", "--source", source});
    ASSERT_NE(ran.status, 2) << ran;
    // Ruby 3.1 never finishes `(?:)*+`, and two sides that hang do not agree.
    for (const Json& finding : ran.findings())
      EXPECT_TRUE(finding.at("kind") == "hang" || finding.at("kind") == "flaky") << ran;
    EXPECT_GE(ran.suite().at("checks"), least);
  }
}

// One side is told that the project's own construct is spelt as something else.
TEST(Projects, AddTheirOwnConstructsAxisEntriesAndSeeds) {
  const Folder folder;
  folder.write("harness.toml", R"toml(
[engine.one]
extends = "pcre2"
own_atoms = { odd = '[^\W_]' }
axes = { classes = ['z[^\W_]'] }
seeds = ['q[^\W_]']
[engine.other]
extends = "pcre2"
own_atoms = { odd = '\W' }
)toml");
  for (const auto& [source, only] : {std::pair("grammar", "[^\\W_]"), {"seeds", "q[^\\W_]"}}) {
    const Ran ran = folder.report({"--engine", "one", "--reference", "other", "--source", source,
                                   "--only", only, "--seed", "1", "--generate", "4000"});
    ASSERT_EQ(ran.status, 1) << source << ": " << ran;
    EXPECT_EQ(ran.findings().at(0).at("pattern"), "[^\\W_]");
  }
  const Ran axes = folder.report(
      {"--engine", "one", "--reference", "other", "--source", "axes", "--only", "z[^\\W_]"});
  EXPECT_GT(axes.suite().at("checks"), 0);
}

TEST(Projects, BringTheirOwnUnicodeTableAndItsNewCharactersAreHeldBack) {
  const Folder folder;
  folder.write("table.txt",
               "version 99.0.0\nage 0000 007F 1.1\nage 0100 0100 99.0\nfold 0041 0061\ncharacter "
               "0030\ncharacter 0100\n");
  folder.write("harness.toml",
               "[[suite]]\nengine = 'pcre2'\nsources = ['characters']\nunicode = 'table.txt'\n");
  const Ran ran = folder.report({});
  EXPECT_TRUE(says(ran.out, "1 character held back"));
  EXPECT_EQ(ran.suite().at("checks"), ran.suite().at("cases"));
}

// Otherwise `pcre2@PATH` could be answered by the system's copy.
TEST(Plugins, TheProgramLinksNoEngine) {
  const Ran ran =
      Folder().shell("ldd \"$(command -v harness)\" " HARNESS_BUILD_DIR "/plugins/pcre2.so");
  EXPECT_TRUE(says(ran.out, "libc.so"));
  EXPECT_EQ(ran.out.find("libpcre2"), std::string::npos) << ran;
}

}  // namespace
}  // namespace harness::test
