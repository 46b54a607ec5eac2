// The specification, as tables of what manuals say, and as a reference for real engines.
#include "oracles/adapters/spec/spec_adapter.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

struct Specified {
  std::string pattern;
  std::string subject;
  std::string answer;  // "abstains" for any abstention
  Strings flags{};
  uint64_t offset = 0;
};

void expect_answers(Engine engine, const std::vector<Specified>& rows) {
  engine.build.unicode = "14.0";
  const auto specification = specification_of(engine, catalog().rules(), unicode());
  for (const Specified& row : rows) {
    Query query = query_with(row.flags);
    query.patterns = {parse(row.pattern, engine.dialect.syntax)};
    query.offset = row.offset;
    const Answer answer = as_answer(specification->answer(query, Text{row.subject}));
    EXPECT_EQ(answer.is(Reason::kUnsupported) ? "abstains" : show(answer), row.answer)
        << engine.name << ": " << row.pattern << " on " << in_quotes(row.subject) << " "
        << answer.message;
  }
}

void expect_answers(const std::string& engine, const std::vector<Specified>& rows) {
  expect_answers(catalog().engine(engine), rows);
}

TEST(Spec, BacktracksInOrder) {
  expect_answers("pcre2", {{"a|ab", "ab", "(0,1)"},
                           {"(a+?)(a*)", "aaa", "(0,3)(0,1)(1,3)"},
                           {"a+", "aa", "(0,1)", {"ungreedy"}},
                           {"a++a", "aa", "nomatch"},
                           {"(?>a|ab)c", "abc", "nomatch"},
                           {"((a)|b)+", "ab", "(0,2)(1,2)(0,1)"},
                           {"(a*)+", "a", "(0,1)(1,1)"},
                           {"(?!(a)b)a", "ac", "(0,1)(-)"},
                           {"(?<=a|bc)d", "bcd", "(2,3)"},
                           {"(?<=a)b", "ab", "(1,2)", {}, 1},
                           {"(?|(a)|(b))\\1", "bb", "(0,2)(0,1)"},
                           {"(a)?(?(1)b|c)", "c", "(0,1)(-)"},
                           {"(?(?=a)ab|c)", "ac", "(1,2)"},
                           {"(?1)((a)|b)", "ab", "(0,2)(1,2)(-)"},
                           {"a(?R)?b", "aabb", "(0,4)"},
                           {"a\\Kb", "ab", "(1,2)"},
                           {"a{,2}", "a{,2}", "(0,5)"},
                           {"a b *#c", "abb", "(0,3)", {"extended"}},
                           {"a*", "ab", "(0,1)(1,1)(2,2)", {"all"}}});
}

TEST(Spec, CombinesClasses) {
  expect_answers("rust", {{"[a-c&&b-d]+", "abcd", "(1,3)"},
                          {"[a-c--b~~cd]+", "bcad", "(2,4)"},
                          {"[^a[^ab]]", "acb", "(2,3)"},
                          {"[a&&a]", "A", "(0,1)", {"ignore-case"}},
                          {"[a&&A]", "a", "abstains", {"ignore-case"}},
                          {"[a&&]", "a", "abstains"}});
  expect_answers("perl", {{"(?[[a]+[b]&[c]])", "ba", "(1,2)"},
                          {"(?[!([a]^[ab])])", "ba", "(1,2)"},
                          {"(?[[ a]])", " ", "abstains"},
                          {R"((?[[\x61a]]))", "a", "abstains"}});
  expect_answers("node-v", {{"[a&&A]", "a", "(0,1)", {"ignore-case"}},
                            {R"(\P{Lu})", "aA", "nomatch", {"ignore-case"}},
                            {"[ab&&b]", "b", "refused"},
                            {"[a--b&&a]", "a", "refused"},
                            {R"([\q{|ab|abc}a])", "abc", "(0,3)"},
                            {R"([\q{|ab}a]b)", "ab", "(0,2)"},
                            {R"([\q{ab|a}--\q{AB}])", "ab", "(0,1)", {"ignore-case"}},
                            {R"((?<=([\q{ab}b]))c)", "abc", "(2,3)(0,2)"},
                            {R"([^\q{ab}--\q{ab}])", "a", "refused"},
                            {R"([^\q{ab}&&a])", "a", "(0,1)"}});
}

TEST(Spec, KnowsEachMode) {
  const std::string lead = "\xed\xa0\xbd";
  expect_answers("node-legacy", {{".", "😀", "(0,2)"},
                                 {"😀+", "😀😀", "(0,4)"},
                                 {"[😀]", "😀", "abstains"},
                                 {"k", "\u212a", "nomatch", {"ignore-case"}},
                                 {"σ", "ς", "(0,2)", {"ignore-case"}},
                                 {"(?=a)*a{,2}", "a{,2}", "(0,5)"},
                                 {"(?<=a)*", "", "refused"}});
  expect_answers("node",
                 {{"^..$", lead + "😀", "(0,7)", {"lone-surrogates"}}, {".", lead, "abstains"}});
  expect_answers("python-ascii", {{"é|\\w", "É", "nomatch", {"ignore-case"}}});
  expect_answers("python-bytes", {{"[^a]", "Aé", "(1,2)", {"ignore-case", "c-locale"}}});
  expect_answers("java", {{".$", "\r", "(0,1)", {"newline-lf"}},
                          {"\\w", "é", "(0,2)", {"ucp"}},
                          {"a b", "a b", "(0,3)", {"fixed", "extended"}},
                          {"[^a]", "x\u0301", "(0,1)", {"canonical-equivalence"}},
                          {"e", "e\u0301", "abstains", {"canonical-equivalence"}},
                          {"é", "a", "abstains", {"canonical-equivalence"}}});
  expect_answers("rust", {{"$", "\r\n\r", "(0,0)(2,2)(3,3)", {"crlf", "multiline", "all"}}});
  expect_answers("rust-bytes", {{"\\xa9", "é", "(1,2)"}, {"é+", "é", "abstains"}});
}

TEST(Spec, CarriesOutVerbs) {
  expect_answers("pcre2-unoptimized", {{"(*COMMIT)a", "ba", "nomatch"},
                                       {"a+(*PRUNE)ab|c", "aabc", "(3,4)"},
                                       {"aa(*SKIP)b|a", "aaca", "(3,4)"},
                                       {"a(*MARK:m)a+(*SKIP:m)b|.", "aaac", "(2,3)"},
                                       {"a(*MARK:n)a+(*SKIP:m)b|.", "aaac", "(0,1)"},
                                       {"a(?>(*MARK:m))a+(*SKIP:m)b|.", "aaac", "(0,1)"},
                                       {"a+(*PRUNE:m)ab|c", "aabc", "(3,4)"},
                                       {"a+(*THEN)ab|a", "aab", "(0,1)"},
                                       {"(a(*ACCEPT)b)c", "a", "(0,1)(0,1)"},
                                       {"(?!a(*COMMIT)b)a", "ac", "(0,1)"}});
  expect_answers("pcre2", {{"(*COMMIT)a", "ba", "abstains"}, {"(*COMMIT)a", "a", "(0,1)"}});
}

TEST(Spec, KnowsCharactersAndLines) {
  expect_answers("pcre2", {{"k", "\u212a", "(0,3)", {"utf", "ignore-case"}},
                           {"é+", "éé", "(0,2)"},
                           {"\\w", "é", "nomatch", {"utf"}},
                           {"\\w", "é", "(0,2)", {"utf", "ucp"}},
                           {"[^\\S\\pL]", "€", "nomatch", {"utf"}},
                           {"\\p{Greek}", "aα", "(1,3)", {"utf"}},
                           {"\\X", "e\u0301e", "(0,3)", {"utf"}},
                           {"a$", "a\n", "(0,1)"},
                           {"a$", "a\r\n", "(0,1)", {"newline-crlf"}},
                           {"\\n^", "\n", "nomatch", {"multiline"}},
                           {"\\R", "\r\n", "(0,2)"},
                           {".",
                            "\xff"
                            "a",
                            "(1,2)",
                            {"utf", "invalid-utf"}}});
}

TEST(Spec, FollowsEachDialectsStances) {
  expect_answers("node", {{"((a)|b)+", "ab", "(0,2)(1,2)(-)"},
                          {"(a*)*", "b", "(0,0)(-)"},
                          {"(a)?\\1b", "b", "(0,1)(-)"},
                          {"(?<=(.){2})c", "abc", "(2,3)(0,1)"},
                          {"\\P{Lu}", "A", "(0,1)", {"ignore-case"}}});
  expect_answers("go", {{"(a*)+", "a", "(0,1)(0,1)"},
                        {"(a||b)*", "ab", "(0,2)(1,2)"},
                        {"a$", "a\n", "nomatch"},
                        {"\\P{Lu}", "a", "nomatch", {"ignore-case"}},
                        {"a*", "ab", "(0,1)(2,2)", {"all"}}});
  expect_answers("python", {{"|a", "a", "(0,0)(0,1)(1,1)", {"all"}}, {"a{,2}", "aaa", "(0,2)"}});
  expect_answers("ruby", {{"a{2}?b", "b", "(0,1)"},
                          {"a(?i)b|c", "C", "nomatch"},
                          {"(?<n>a)(b)", "ab", "(0,2)(0,1)"},
                          {"(a)\\g<1>", "aa", "(0,2)(1,2)"}});
  expect_answers("tre", {{"(a|ab)(c|bcd)(d*)", "abcd", "(0,4)(0,2)(2,3)(3,4)"},
                         {"((a)|b)+", "ab", "(0,2)(1,2)(-)"},
                         {"(a*)*", "b", "(0,0)(0,0)"},
                         {".", "\n", "(0,1)"}});
}

TEST(Spec, RefusesWhatADialectRefuses) {
  expect_answers(
      "pcre2",
      {{"(?<=ab?)", "", "refused"}, {"(?<n>)(?<n>)", "", "refused"}, {"[b-a]", "", "refused"}});
  expect_answers(
      "python",
      {{"(?<=a|bc)", "", "refused"}, {"\\1(a)", "", "refused"}, {"a(?i)", "", "refused"}});
  expect_answers("re2", {{"a{1001}", "", "refused"}});
  expect_answers("node", {{"(?=a)*", "", "refused"}, {"a{,2}", "", "refused"}});
}

TEST(Spec, FoldsOneCharacterToSeveral) {
  const Strings fold{"ignore-case"};
  expect_answers("perl", {{"ß", "SS", "(0,2)", fold},
                          {"ss", "ẞ", "(0,3)", fold},
                          {"ßs", "sSs", "(0,3)", fold},
                          {"ßs", "sß", "abstains", fold},
                          {"ß+", "ssßs", "(0,4)", fold},
                          {"s", "ß", "nomatch", fold},
                          {"[aß]", "ss", "(0,2)", fold},
                          {"[à-þ]", "ss", "nomatch", fold},
                          {"[^ß]", "ss", "(0,1)", fold},
                          {"ß", "ss", "nomatch"},
                          {"s(?:s)", "ß", "abstains", fold},
                          {"(ß)\\1", "ßss", "abstains", fold}});
  expect_answers("ruby",
                 {{"[à-þß-ÿ]", "ss", "abstains", fold}, {"[[:upper:]]", "é", "(0,2)", fold}});
  expect_answers("mruby", {{"ß", "ss", "nomatch", fold}});
}

TEST(Spec, ReadsPosixBrackets) {
  expect_answers("glibc", {{"[\\w]+", "a\\w", "(1,3)"},
                           {"[a\\]b]", "\\b]", "(0,3)"},
                           {"[\\]]+", "\\]]", "(0,3)"},
                           {"[a\\-z]", "b", "(0,1)"},
                           {"[[:alpha:]]", "€é", "(3,5)", {"utf"}},
                           {"[[:punct:]]", "é€", "(2,5)", {"utf"}},
                           {"(a)(b|\\1)", "aa", "(0,2)(0,1)(1,2)"},
                           {"(a)|\\1", "a", "abstains"}});
}

TEST(Spec, KnowsOwnConstructsByTheirNames) {
  expect_answers("pcre2", {{"(*napla:(a+))a\\1b", "aab", "(0,3)(0,1)"},
                           {"(*sr:.+)", "a1α", "(0,2)", {"utf"}},
                           {"(*sr:.+)", "漢あa", "(0,6)", {"utf"}}});
  expect_answers("ruby", {{"(?~ab)", "ccab", "(0,3)"},
                          {"(?~)", "a", "nomatch"},
                          {"(?~a$)", "a", "abstains"},
                          {"(?~(a))", "a", "abstains"},
                          {"\\h+\\H", "xfFg", "(1,4)"}});
  expect_answers(
      "oniguruma",
      {{"(?~ab)", "ccab", "(0,2)"}, {"\\O", "\n", "(0,1)"}, {"\\Y", "e\u0301", "(1,1)", {"utf"}}});
}

TEST(Spec, FollowsEachManualOnCallsAndReferences) {
  expect_answers("ruby", {{"(a|\\g<1>b)", "", "refused"},
                          {"(a\\g<1>)", "", "refused"},
                          {"a(a\\g<1>|\\g<0>)", "", "refused"},
                          {"(a|b\\g<1>c)", "bac", "(0,3)(0,3)"},
                          {"(\\g<1>){0}", "", "abstains"},
                          {"(?<!(a))", "", "refused"},
                          {"(a*)*", "a", "(0,1)(1,1)"}});
  expect_answers("pcre2", {{"(\\w)\\w+(?<=\\1)", "abab", "(0,3)(0,1)"},
                           {"(?=(?(1)a)())+", "a", "(0,0)(1,1)"},
                           {"^(a(?1)|(*ACCEPT)|b)a", "aba", "abstains"}});
  expect_answers("python", {{"(?(1)a|b)(c)", "bc", "(0,2)(1,2)"}});
}

TEST(Spec, FollowsEachManualOnSets) {
  expect_answers("java", {{"\\R\\n", "\r\n", "(0,2)"}});
  expect_answers("pcre2", {{"\\R\\n", "\r\n", "nomatch"}});
  expect_answers("boost", {{"[[:blank:]]", "\v", "(0,1)"}});
  expect_answers("ruby", {{"[[:alnum:]]", "½", "nomatch"}, {"[[:upper:]]", "Ⅷ", "abstains"}});
}

TEST(Spec, SearchesLineByLine) {
  expect_answers("grep", {{"a", "a\nb\nba", "lines 1, 3"},
                          {"a", "a\nb\n", "line 2", {"invert"}},
                          {"a|ab", "ab\nabc\n", "line 1", {"word"}},
                          {"a", "a\naa\n", "line 1", {"line"}}});
  expect_answers(
      "rg", {{"a$", "a\r\n", "line 1", {"crlf"}}, {"^a", "\ufeffa\n", "line 1", {"strip-bom"}}});
}

TEST(Spec, AbstainsOnlyWhereAnOpenQuestionMatters) {
  expect_answers("java", {{"(a*)*", "a", "abstains"},
                          {"(?:a*)*b", "aab", "(0,3)"},
                          {"(?:a+){2}+", "aa", "abstains"},
                          {"(?:ab){2}+", "abab", "(0,4)"},
                          {"a\\b", "a\u0301", "abstains"},
                          {"a\\b", "a€", "(0,1)"}});
  expect_answers("ruby", {{"\\k<n>(?<n>a)", "a", "abstains"},
                          {"(?<=(?=a))", "a", "abstains"},
                          {"(?<=(?=a)a*)", "a", "refused"},
                          {"\\k<n>(?<n>a)(?<=a*)", "a", "refused"},
                          {"a\v", "a", "abstains", {"extended"}}});
  expect_answers("pcre2-unoptimized", {{"(*COMMIT)a", "b\x80z", "abstains", {"utf", "invalid-utf"}},
                                       {"\\Xa", "🇩🇩🇩a", "abstains", {"utf"}},
                                       {"\\X", "🇩🇩🇩", "(0,8)", {"utf"}}});
  expect_answers("oniguruma",
                 {{"(?: ^)?", "", "abstains", {"extended"}}, {"(?:\\h)+", "a", "(0,1)"}});
  expect_answers("perl", {{"(?>(*COMMIT))a", "ba", "abstains"}});
  expect_answers("tre", {{"[^Ε]ϵ", "ϵΕ", "abstains", {"ignore-case", "utf"}}});
  expect_answers("std-regex", {{"[a-\\x80]", "a", "abstains"}, {"\\1(a)", "a", "abstains"}});
  expect_answers("tre", {{"a|(a)", "a", "abstains"}, {"(a)?\\1b", "b", "abstains"}});
  expect_answers("pcre2", {{"(a", "a", "abstains"},
                           {"(?R)", "a", "abstains"},
                           {"(a*)*b", std::string(40, 'a'), "abstains"},
                           {"\\pL", "\U0001e4d0", "abstains", {"utf"}},
                           {"a", "a", "abstains", {"my-own-flag"}}});
}

TEST(Spec, AbstainsWhereTheRuleOfAnUnknownStanceApplies) {
  Engine engine = catalog().engine("pcre2");
  engine.dialect.topics["dollar"] = "my-own";
  expect_answers(engine, {{"a$", "a\n", "abstains"}, {"a$", "a", "(0,1)"}});
}

TEST(Spec, AbstainsOnAnEmptyClassOnlyWhereItMayBeRefused) {
  expect_answers(catalog().engine("rg", "13.0.0"),
                 {{"[^\\s\\S]", "a\n", "abstains"}, {"[^\\S]", " \n", "line 1"}});
  expect_answers(catalog().engine("rg", "14.0.0"), {{"[^\\s\\S]", "a\n", "nomatch"}});
}

TEST(Spec, IsTheReferenceOfAnEngineThatNamesNone) {
  const Folder project;
  project.write("harness.toml",
                "[engine.mine]\nextends = 're2'\nreference = ''\ntopics = { dollar = '' }\n");
  const Ran run =
      project.report({"shrink", "--engine", "mine", "--pattern", "b*a$", "--subject", "ba\n"});
  ASSERT_EQ(run.status, 1) << run;
  EXPECT_EQ(run.suite().at("reference"), "spec");
  EXPECT_EQ(run.findings().at(0).at("pattern"), "a$");
  EXPECT_EQ(run.findings().at(0).at("reference_answer"), "(0,1)");
}

TEST(Spec, AbstainsWhereReferencesTakeTooLongToFollow) {
  constexpr int kGroups = 60;
  std::string references;
  for (int number = 1; number <= kGroups; ++number) references += fmt::format("(?{})", number);
  std::string pattern;
  for (int number = 1; number <= kGroups; ++number) pattern += "(" + references + ")";
  const Engine engine = catalog().engine("pcre2");
  const Query query{{parse(pattern + "(?<=\\1)", engine.dialect.syntax)}};
  const auto specification = specification_of(engine, catalog().rules(), unicode());
  EXPECT_TRUE(
      says(as_answer(specification->answer(query, Text{"a"})).message, "too long to follow"));
}

TEST(Spec, AgreesWithARealEngineAndSeldomAbstains) {
  const Ran run =
      Folder().report({"--engine", "pcre2-unoptimized", "--reference", "spec", "--source",
                       "grammar", "--generate", "300", "--seed", "1", "--jobs", "1"});
  ASSERT_LT(run.status, 2) << run;
  EXPECT_TRUE(says(run.out, "the specification abstains: "));
  const auto checks = run.suite().at("checks").get<uint64_t>();
  EXPECT_GT(checks, 1500U);
  // Every release has a few bugs of its own.
  EXPECT_LE(run.findings().size(), 3U) << run;
}

}  // namespace
}  // namespace harness::test
