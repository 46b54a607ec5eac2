// JUnit and HTML reports, and what a replay says when things have changed.
#include "harness/reports/markup.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

TEST(Markup, MarksWhatAnAnswerSays) {
  const std::vector<std::array<std::string, 3>> rows{
      {"abc", "(1,2)(0,1)", "a<mark>b</mark>c"},
      {"ab", "(1,1)", "a<mark></mark>b"},
      {"a\tb", "nomatch", "a<i>\\t</i>b"},
      {"é", "(0,1)", "<mark><i>\\xc3</i></mark><i>\\xa9</i>"},
      {"<\nb\nc", "lines 1, 3", "<mark>&#60;<i>\\n</i>\n</mark>b<i>\\n</i>\n<mark>c</mark>"},
      {"a", "line 7", "a"},
      {"a", "(0,9)", "a"},
      {"", "(0,0)", "<mark></mark><i>empty</i>"}};
  for (const auto& [subject, answer, html] : rows)
    EXPECT_EQ(marked_subject(subject, answer, false), html);
  EXPECT_EQ(marked_subject("aba", "(0,1)(2,3)", true), "<mark>a</mark>b<mark>a</mark>");
  EXPECT_LT(marked_subject(std::string(100000, 'a'), "(50000,50001)", false).size(), 1000U);
}

TEST(Reports, HostileTextStaysText) {
  const std::string hostile =
      "</pre><script>alert(1)</script>]]>&amp;\"'\x01\x1b[2J\n```\n<script>\xff\xef\xbf\xbf";
  Form form{.evidence = {{.patterns = {hostile}, .text = {hostile, hostile}},
                         Kind::kSpan,
                         "(0,3)",
                         hostile,
                         hostile},
            .source = "generated",
            .hits = 1};
  SuiteReport suite{hostile, {hostile, {hostile, hostile}}, {"b", {}}};
  suite.findings = {{hostile, Status::kNew, {form}},
                    {"known", Status::kKnown, {form}, hostile, hostile}};
  suite.findings[0].replay = "harness " + shell_word(hostile);
  suite.notes = suite.problems = {hostile};
  suite.tally.skips[hostile] = 1;
  const Report report{.version = hostile, .suites = {suite}, .notes = {hostile}};

  const std::string html = to_html(report);
  EXPECT_EQ(html.find("<script"), std::string::npos);
  EXPECT_EQ(html.find("&amp;"), std::string::npos);
  EXPECT_TRUE(is_utf8(html));
  const std::string terminal = to_text(report, suite, {.known = true, .verbose = true});
  EXPECT_TRUE(is_utf8(terminal));
  EXPECT_EQ(terminal.find_first_of("\x01\x1b"), std::string::npos) << terminal;
  // In Markdown it may stand as it is only in code, which it must not be able to end.
  std::string fence;
  const std::string markdown = to_markdown(report);
  for (const std::string_view line : split(markdown, "\n")) {
    if (fence.empty() ? line.starts_with("```") : line.starts_with(fence)) {
      fence = fence.empty() ? line.substr(0, line.find_first_not_of('`')) : "";
    } else if (fence.empty()) {
      const std::string_view prose = line.substr(0, line.find("````"));
      EXPECT_EQ(prose.find("<script"), std::string::npos) << line;
      EXPECT_EQ(line.find("<script", line.rfind("````")), std::string::npos) << line;
    }
  }
  EXPECT_EQ(fence, "");
  const Folder folder;
  folder.write("junit.xml", to_junit(report));
  const Ran read = folder.shell(
      "xmllint --xpath 'concat(count(//failure), count(//skipped), count(//error), "
      "//testsuite/@name)' junit.xml");
  EXPECT_EQ(read.out, "111" + visible(hostile) + "\n") << read;
}

TEST(Reports, StartWithATableOfFindings) {
  SuiteReport suite{"one", {"a", {}}, {"b", {}}};
  for (uint64_t i = 0; i < 30; ++i) {
    Form form{.evidence = {{.patterns = {fmt::format("a{}|b", i)}, .text = {"x"}}, Kind::kMiss},
              .hits = i + 1};
    form.evidence.wrong = Wrong::kReference;
    suite.findings.push_back(
        {fmt::format("id{}", i), i < 25 ? Status::kKnown : Status::kNew, {form}});
  }
  const Report report{.suites = {suite}};
  const std::string terminal = to_text(report, suite, {});
  EXPECT_TRUE(says(terminal, R"(
  finding     wrong      kind  hits  pattern
  NEW id25    reference  miss    26  a25|b on "x"
)"));
  EXPECT_TRUE(says(terminal, "30  a29|b on \"x\"\n  known id24 "));
  EXPECT_TRUE(says(terminal, "5 more findings that passed"));
  EXPECT_EQ(split(terminal, "[[entry]]").size(), 3U + 1);
  EXPECT_TRUE(says(terminal, "Only the first 3 of 5 ledger entries"));
  EXPECT_EQ(split(to_text(report, suite, {.verbose = true}), "[[entry]]").size(), 5U + 1);

  const std::string markdown = to_markdown(report);
  EXPECT_TRUE(says(markdown.substr(0, markdown.find("## one")),
                   R"(| NEW id29 | reference | miss | <code>a29\|b on "x"</code> | 30 |)"));
  const std::string html = to_html(report);
  EXPECT_TRUE(says(html.substr(0, html.find("<h2>")),
                   R"(NEW <a href="#id29">id29</a><td>reference<td>miss)"));
  EXPECT_TRUE(says(html, R"(id="id29")"));
}

class Replaying : public ::testing::Test {
 protected:
  void SetUp() override {
    folder_.write("corpus/a", "one two\n");
    folder_.write("harness.toml", read_file(HARNESS_SOURCE_DIR "/tests/tools/planted.toml"));
    found_ =
        folder_.report({"--engine", "planted@dollar-only-at-end", "--source", "grammar,corpus",
                        "--corpus", "corpus", "--seed", "1", "--generate", "2000", "--jobs", "1"});
    ASSERT_EQ(found_.status, 1) << found_;
    command_ = found_.findings()[0]["replay"].get<std::string>() + " --no-opinions";
  }
  [[nodiscard]] Ran with_stamp_part(size_t number, const std::string& value) const {
    const size_t start = command_.find("--found-with ") + 13;
    const std::string stamp = command_.substr(start, command_.find(' ', start) - start);
    const auto pieces = split(stamp, ",");
    Strings parts(pieces.begin(), pieces.end());
    parts.at(number) = value;
    return folder_.shell(std::string(command_).replace(start, stamp.size(), join(parts, ",")));
  }

  Folder folder_;
  Ran found_;
  std::string command_;
};

TEST_F(Replaying, APrintedCommandNeverRunsAnotherCase) {
  EXPECT_EQ(folder_.shell(command_).status, 1);
  EXPECT_TRUE(says(with_stamp_part(0, "0").errors, "generator version 0"));
  EXPECT_TRUE(says(with_stamp_part(1, "9.9").out, "it was found with planted 9.9"));
  folder_.write("corpus/a", "three\n");
  EXPECT_TRUE(says(folder_.shell(command_).errors, "the corpus has changed"));
  folder_.write("corpus/a", "one two\n");
  folder_.write("harness.toml", folder_.read("harness.toml") + "without = [\"dot\"]\n");
  EXPECT_TRUE(says(folder_.shell(command_).errors, "a dialect or the seed patterns have changed"));
}

TEST_F(Replaying, AReportSaysWhatDiffersAndRunsItsStoredCases) {
  EXPECT_EQ(folder_.harness({"replay", "report.json", "--no-opinions"}).out.find("stored cases"),
            std::string::npos);
  found_.report["generator"] = 0;
  found_.report["suites"][0]["reference_build"]["version"] = "9.9";
  folder_.write("old.json", dump(found_.report));
  folder_.write("corpus/a", "three\n");
  const Ran ran = folder_.report({"replay", "old.json"});
  EXPECT_EQ(ran.status, 1);
  for (const char* note :
       {"generator version 0", "found with pcre2 9.9", "the corpus has changed", "NEW "})
    EXPECT_TRUE(says(ran.out, note));
  std::filesystem::remove_all(folder_.path() / "corpus");
  EXPECT_TRUE(says(folder_.report({"replay", "old.json"}).out, "corpus is not here"));
}

TEST_F(Replaying, ACaseThatGetsNoAnswerIsNotCalledFixed) {
  found_.report["suites"][0]["findings"][0]["forms"][0]["flags"] = {"lost"};
  folder_.write("old.json", dump(found_.report));
  const Ran ran = folder_.report({"replay", "old.json"});
  EXPECT_TRUE(says(ran.out, "got no answer"));
  EXPECT_FALSE(says(ran.out, "no longer differs"));
}

// This file is never made again: every later release has to read it.
TEST(Reports, OneFromTheFirstReleaseStillReplays) {
  const Ran ran = Folder().report({"replay", HARNESS_SOURCE_DIR "/tests/data/report-0.1.0.json",
                                   "--config", HARNESS_SOURCE_DIR "/tests/tools/planted.toml"});
  ASSERT_EQ(ran.findings("new").size(), 1U) << ran;
  EXPECT_EQ(ran.findings()[0]["pattern"], "$");
}

}  // namespace
}  // namespace harness::test
