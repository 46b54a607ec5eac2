// What the specification says that a search tool prints and reads, and that real tools agree.

#include "generators/generator.hpp"
#include "model/operations/search.hpp"
#include "oracles/adapters/command/invocation.hpp"
#include "oracles/adapters/spec/spec_adapter.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

struct SearchRow {
  Strings options;  // as in "max-count=2"
  Strings patterns;
  std::string content;
  std::string expected;
  std::string more{};  // the template, or the formula
};

Case case_of(const SearchRow& row, const DialectPair& dialects) {
  StoredCase stored{.patterns = row.patterns, .text = {row.content}};
  for (const std::string& option : row.options) {
    const auto parts = split(option, "=");
    stored.flags.set_number(parts[0], to_number(parts.back()).value_or(1));
  }
  (stored.flags.has(kBoolean.name) ? stored.formula : stored.replacement) = row.more;
  return dialects.restore(stored);
}

// Each row must hold for the specification, and for the tool itself.
void expect_rows(const std::string& engine, const std::vector<SearchRow>& rows) {
  Live live(engine, engine);
  for (const SearchRow& row : rows) {
    const Case question = case_of(row, live.sides.dialects);
    const std::string about = join(row.options, ",") + " " + row.patterns[0];
    EXPECT_EQ(
        show(as_answer(live.sides.engine.specification->answer(question.query, question.text()))),
        row.expected)
        << about;
    live.pair.run(question, Patience::kLong);
    EXPECT_EQ(show(live.pair.engine_reply(0)[0]), row.expected) << about;
    EXPECT_EQ(show(live.pair.reference_reply(0)[0]), row.expected) << about;
  }
}

TEST(SearchOperations, RipgrepPrintsAsSpecified) {
  expect_rows("rg",
              {{{"spans", "column"}, {"b"}, "x\né b b\n", "line 2 column 4"},
               {{"spans", "only-matching", "column", "byte-offset"},
                {"a|ab"},
                "x\nab a",
                R"(line 2 column 1 byte 2 "a", line 2 column 4 byte 5 "a")"},
               {{"spans", "only-matching"}, {"b*"}, "abba\n", R"(line 1 "bb")"},
               {{"spans", "only-matching", "across-lines"},
                {R"(a\nb)"},
                "xa\nby\n",
                R"(line 1 "a", line 2 "b")"},
               {{"spans", "byte-offset", "invert"}, {"a"}, "a\nb\n", "line 2 byte 2"},
               {{"count"}, {"a"}, "aa\nb\na\n", "count 2"},
               {{"count", "invert", "max-count=2"}, {"a"}, "b\nb\nb\n", "count 2"},
               {{"count", "files-without-match"}, {"a"}, "a\n", "match"},
               {{"count", "files-with-matches", "word"}, {"a"}, "ab\n", "nomatch"},
               {{"context", "after-context=2", "before-context"},
                {"a"},
                "a\nx\nx\nx\nx\na",
                "line 1, context 2, context 3, --, context 5, line 6"},
               {{"context", "after-context", "invert"}, {"a"}, "b\na\na\n", "line 1, context 2"},
               {{"replace"}, {"(a)b"}, "ab ab\nx\n", R"("a- a-\n")", "${1}-"},
               {{"across-lines"}, {R"(a\n)"}, "a\nb\n", "line 1"},
               {{"across-lines", "invert"}, {R"(a\nb)"}, "a\nb\nb\n", "line 3"},
               {{"pattern-file"}, {"a", "b"}, "a\nx\nb\n", "lines 1, 3"},
               {{"no-patterns"}, {"a"}, "a\n", "nomatch"},
               {{"strip-bom"}, {"a"}, "\ufeff\ufeffa\n", "line 1"},
               {{"stdin", "line"}, {"a"}, "ab\na\n", "line 2"},
               {{"utf-16", "strip-bom"}, {"😀$"}, "x\né😀\n", "line 2"},
               {{"utf-16", "big-endian", "strip-bom"}, {"^é"}, "é\n", "line 1"}});
}

TEST(SearchOperations, GitGrepTakesTheLongestMatchAndFormulas) {
  expect_rows("git-grep",
              {{{"spans", "only-matching"}, {"a|ab"}, "ab\n", R"(line 1 "ab")"},
               {{"context", "before-context"}, {"a"}, "x\na\n", "context 1, line 2"},
               {{"boolean"}, {"a", "b", "c"}, "a\nab\nc\nbc\n", "lines 2-4", "1 and 2 or 3"},
               {{"boolean"}, {"a", "b", "c"}, "a\nab\nc\nac\n", "lines 2, 4", "1 and (2 or 3)"},
               {{"boolean"}, {"a", "b"}, "a\nab\nx\n", "lines 1, 3", "not (1 and 2)"}});
}

TEST(SearchOperations, OnlyStdinIsSearchedEvenByARecursiveTool) {
  expect_rows("ugrep", {{{"stdin", "count"}, {"a"}, "a\nb\n", "count 1"}});
}

TEST(SearchOperations, AFormulaGetsTheBracketsThatItsSyntaxNeeds) {
  const FormulaSyntax syntax = catalog().engine("ugrep").dialect.formulas;
  const auto spelt = [&](const std::string& text) {
    return join(print(parse_formula(text, 3), syntax, {"a", "b", "c"}), "");
  };
  EXPECT_EQ(spelt("1 and 2 or not 3"), "(a AND b) OR NOT c");
  EXPECT_EQ(print(parse_formula(" not(1 or *.c)and 2", 2)), "not (1 or *.c) and 2");
  for (const char* bad : {"", "1 and", "(1", "1 2", "4", "0", "1)"})
    EXPECT_THROW(parse_formula(bad, 3), Error) << bad;
}

TEST(SearchOperations, OverAFileTheTermsThatHoldAreShown) {
  Query query = query_with({"boolean", "per-file"});
  const std::vector<Answer> terms{{Lines{{1}}}, {Lines{}}, {Lines{{3}}}};
  for (const auto& [formula, expected] :
       std::map<std::string, std::string>{{"1 and 3", "lines 1, 3"},
                                          {"1 and 2 or 3", "line 3"},
                                          {"1 and not 2", "line 1"},
                                          {"1 and not 3", "nomatch"},
                                          {"1 and *.c", "nomatch"}}) {
    query.formula = formula;
    EXPECT_EQ(show(compose(query, {"a\nb\nc\n", "a.txt"}, terms)), expected) << formula;
  }
}

TEST(SearchOperations, TheSpecificationIgnoresWhatGitCheckIgnoreDoes) {
  Live live("git-grep", "git-grep");
  const Generator generator(live.sides.dialects, {Origin::kGrammar}, {}, {}, {&kFiles});
  std::map<bool, size_t> compared;
  for (uint64_t number = 0; number < 120; ++number) {
    Case tree = generator.at(1, number);
    tree.query.folder.clear();
    // By gitignore(5) the stars of `a**/b` are plain ones. git 2.39 lets them match a slash.
    const auto has_glued_stars = [](const Text& file) {
      for (size_t at = 0; (at = file.content.find("**", at + 1)) != std::string::npos;) {
        if (!holds("/\n!", file.content[at - 1])) return true;
      }
      return false;
    };
    if (std::ranges::any_of(tree.query.other_files, has_glued_stars)) continue;
    const Folder folder;
    for (const Text& file : files_on_disk(tree).value_or({})) folder.write(file.name, file.content);
    std::string paths;
    for (const Text& text : tree.own_texts) paths += "./" + text.name + '\0';
    folder.write(".git/paths", paths);
    const std::string ignored =
        '\0' + run({.arguments = {"git", "-c", "core.excludesFile=/dev/null", "check-ignore", "-z",
                                  "--stdin"},
                    .folder = folder.path(),
                    .input = folder.path() / ".git/paths"},
                   Seconds(30))
                   .output;
    for (const Text& text : tree.own_texts) {
      const Answer read = as_answer(live.sides.engine.specification->answer(tree.query, text));
      if (!read.decided()) continue;
      ++compared[read.matched()];
      EXPECT_NE(read.matched(), ignored.contains(std::string("\0./", 3) + text.name + '\0'))
          << "case " << number << ": " << text.name;
    }
  }
  EXPECT_GT(compared[true], 150);
  EXPECT_GT(compared[false], 150);
}

}  // namespace
}  // namespace harness::test
