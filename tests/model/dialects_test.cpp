// Descriptions and rules, on real engines.
#include "generators/generator.hpp"
#include "model/cost.hpp"
#include "model/pattern/laws.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

Case case_of(const DialectPair& dialects, const std::string& pattern, const Strings& flags,
             const std::string& subject) {
  return dialects.restore({.patterns = {pattern}, .flags = Flags(flags), .text = {subject}});
}

TEST(Dialects, EveryDescriptionReadsAtAnyVersion) {
  for (const std::string& engine : catalog().engine_names()) {
    for (const char* version : {"0.1", "9999"}) {
      const Description description = catalog().engine(engine, version).description;
      EXPECT_TRUE(has(catalog().engine_names() + Strings{"spec"}, description.reference)) << engine;
    }
  }
}

TEST(Dialects, AVersionRangeChangesWhatAnEngineHas) {
  EXPECT_FALSE(catalog().engine("python", "3.10.4").dialect.syntax.has(Construct::kAtomic));
  EXPECT_TRUE(catalog().engine("python", "3.11.0").dialect.syntax.has(Construct::kAtomic));
  EXPECT_FALSE(catalog().engine("node", "20.1.0").dialect.syntax.has(Construct::kFlagGroup));
  EXPECT_TRUE(catalog().engine("node", "26.0.0").dialect.syntax.has(Construct::kFlagGroup));
}

TEST(Dialects, EveryEngineAgreesWithItself) {
  for (const char* engine : {"re2", "oniguruma", "std-regex", "python", "perl", "ruby"}) {
    Live live(engine, engine);
    const Generator generator(live.sides.dialects, {Origin::kGrammar}, {}, {});
    uint64_t checks = 0;
    for (uint64_t number = 0; number < 60; ++number) {
      const Comparison& comparison = live.pair.run(generator.at(1, number));
      checks += comparison.checks;
      for (const Difference& difference : comparison.differences)
        EXPECT_GE(difference.kind, Kind::kCrash) << engine << ", case " << number;
    }
    EXPECT_GT(checks, 200U) << engine;
  }
}

struct Row {
  std::string pattern;
  Strings flags;
  std::string subject;
};

TEST(Rules, ADifferenceByDesignIsSkippedWithItsReason) {
  const std::map<std::string, std::vector<Row>> by_engine{
      {"re2",
       {{"a$", {}, "a\n"},
        {"\\s", {}, "\v"},
        {"(a*)+", {}, "a"},
        {"^?", {}, ""},
        {"\\n^", {"multiline"}, "a\n"},
        {"(?:a{40}){40}", {}, ""},
        {"[\\Qa\\E]", {}, "a"},
        {"", {"utf"}, "\x80"},
        {" (a*)+", {}, " a"}}},
      {"oniguruma",
       {{"a{2}?b", {}, "b"},
        {"(?<n>a)(b)", {}, "ab"},
        {"(a)\\g<1>", {}, "aa"},
        {"(?:^)?", {}, ""},
        {"\\p{L}", {}, "a"},
        {"ß", {"utf", "ignore-case"}, "ss"}}},
      {"boost", {{".", {}, "\r"}, {"a\\Z", {}, "a\n\n"}, {"[Z-a]", {"ignore-case"}, "z"}}},
      {"glibc", {{"a|ab", {}, "ab"}, {".", {}, "\n"}, {"[\\w]", {}, "\\"}}},
      {"python", {{"\\s", {}, "\x1c"}, {"(?<=a|bb)c", {}, "ac"}}},
      {"re2", {{"a??", {"all"}, "a"}}}};
  for (const auto& [engine, rows] : by_engine) {
    Live live(engine, "pcre2");
    for (const auto& [pattern, flags, subject] : rows) {
      const Comparison& comparison =
          live.pair.run(case_of(live.sides.dialects, pattern, flags, subject));
      EXPECT_TRUE(comparison.differences.empty()) << engine << " " << pattern;
      EXPECT_EQ(comparison.skips.size(), 1U) << engine << " " << pattern;
    }
  }
}

// The specification knows both stances on `$`, but not what the lookbehind's `(*FAIL)` does to its
// width.
TEST(Rules, OneThatIsSpecifiedStillCoversAnAbstentionForAnotherReason) {
  Live live("boost", "pcre2");
  const Comparison& comparison =
      live.pair.run(case_of(live.sides.dialects, "(?<!(*FAIL))a$", {}, "a\n"));
  EXPECT_TRUE(comparison.differences.empty());
  ASSERT_EQ(comparison.skips.size(), 1U);
  EXPECT_TRUE(says(comparison.skips[0].reason, "before a final line feed"));
}

// The answers are made up, after real bugs, so this holds once those are fixed.
TEST(Rules, NoneIsWideEnoughToHideABug) {
  const Answer none;
  const Answer refused{Reason::kRefused};
  const auto at = [](std::vector<Span> groups) { return Answer(Groups{std::move(groups)}); };
  const std::vector<std::tuple<std::string, std::string, Row, Answer, Answer>> bugs{
      {"re2", "pcre2", {"b|[bB]", {"utf"}, "B"}, none, at({{0, 1}})},
      {"re2", "pcre2", {"(a*)+b", {}, "ab"}, none, at({{0, 2}, {1, 1}})},
      {"re2", "pcre2", {"a$", {}, "a"}, none, at({{0, 1}})},
      {"oniguruma", "pcre2", {"(?<=b)\\z", {"utf"}, "ab"}, none, at({{2, 2}})},
      {"ruby", "pcre2", {"[bé]", {"ignore-case"}, "É"}, none, at({{0, 2}})},
      {"ruby", "pcre2", {"(?<=ast)é", {"ignore-case"}, "asté"}, refused, at({{3, 5}})},
      {"boost", "pcre2", {"-\\B", {}, "-"}, none, at({{0, 1}})},
      {"std-regex", "node", {"a(?=\\b)", {}, "ab"}, at({{0, 1}}), none},
      {"glibc", "tre", {"(\\ba)+", {}, "aa"}, at({{0, 2}, {1, 2}}), at({{0, 1}, {0, 1}})},
      {"tre", "glibc", {"(.+)\\1", {}, "abb"}, none, at({{1, 3}, {1, 2}})},
      {"glibc", "pcre2", {"a|ab", {}, "ab"}, at({{1, 2}}), at({{0, 1}})},
      {"python", "pcre2", {"(?:(a)|b)*", {}, "ab"}, at({{0, 2}, {1, 1}}), at({{0, 2}, {0, 1}})},
      {"python", "pcre2", {"^\\B", {}, ""}, none, at({{0, 0}})}};
  for (const auto& [engine, reference, row, wrong, right] : bugs) {
    const DialectPair dialects = dialects_of(engine, reference);
    const Case single = case_of(dialects, row.pattern, row.flags, row.subject);
    const auto kind = compare(wrong, right, {Keeps::kCaptures});
    ASSERT_TRUE(kind && dialects.admits(single.query)) << row.pattern;
    EXPECT_EQ(excuse(dialects, single.query, single.text(), {0, *kind, wrong, right}), "")
        << row.pattern;
  }
}

TEST(Rules, ALoneCarriageReturnIsExcusedAndOneBeforeALineFeedIsNot) {
  const DialectPair dialects = dialects_of("ugrep", "rg");
  const auto excused = [&](const std::string& line) {
    const Case single = case_of(dialects, "a$", {"crlf"}, line);
    return !excuse(dialects, single.query, single.text(), {0, Kind::kMiss}).empty();
  };
  EXPECT_TRUE(excused("a\rb\n"));
  EXPECT_FALSE(excused("a\r\n"));
}

TEST(Rules, SeeThroughTheBlanksOfExtendedMode) {
  const DialectPair dialects = dialects_of("ruby", "pcre2");
  const Difference stepping{0, Kind::kSpan, {Matches{{{0, 1}}}}, {Matches{{{0, 1}, {1, 1}}}}};
  const Case extended = case_of(dialects, " a?", {"all", "extended"}, "a");
  const Case plain = case_of(dialects, " a?", {"all"}, "a");
  EXPECT_NE(excuse(dialects, extended.query, extended.text(), stepping), "");
  EXPECT_EQ(excuse(dialects, plain.query, plain.text(), stepping), "");
}

TEST(Dialects, WhatOneSideWouldMisreadGoesOnlyToTwoBuildsOfOneDialect) {
  const DialectPair apart = dialects_of("pcre2", "perl");
  const DialectPair alike = dialects_of("pcre2", "pcre2-jit");
  for (const char* pattern : {"[.a.]", "[[:nothing:]]", "(?i-i)", "(?x)a+ ?", "[b-a]"}) {
    EXPECT_FALSE(apart.admits(case_of(apart, pattern, {}, "").query)) << pattern;
    EXPECT_TRUE(alike.admits(case_of(alike, pattern, {}, "").query)) << pattern;
  }
}

// An engine's own bug breaks a law on that engine alone. An unsound law breaks on several.
TEST(Laws, EachHoldsOnIndependentEngines) {
  Live first("pcre2-unoptimized", "self");
  Live second("perl", "self");
  Live third("python", "self");
  Live fourth("oniguruma", "self");
  const Generator generator(first.sides.dialects, {Origin::kGrammar}, {}, {});
  std::vector<Case> cases;
  cases.reserve(3000);
  for (uint64_t number = 0; number < 3000; ++number) cases.push_back(generator.at(1, number));
  for (const auto& [pattern, law] : {std::pair("(?x)a b", "drop-blanks"),
                                     {"(?xx)[a b]", "drop-class-blanks"},
                                     {"ab{0}", "drop-zero-count"}})
    cases.emplace_back(case_of(first.sides.dialects, pattern, {}, "ab")).query.law = law;

  std::map<std::string, uint64_t> checks;
  std::vector<int> breaks(cases.size());
  for (Live* live : {&first, &second, &third, &fourth}) {
    const DialectPair& dialects = live->sides.dialects;
    for (size_t i = 0; i < cases.size(); ++i) {
      Case single = cases[i];
      for (const std::string& flag : dialects.forced.names()) single.query.flags.add(flag);
      Query rewritten = single.query;
      // Not every engine has a match limit.
      const bool slow = live != &first && std::ranges::any_of(single.query.patterns, may_explode);
      if (slow || !dialects.admits(single.query) || !rewrite(rewritten, single.query.law, dialects))
        continue;
      const Comparison& comparison = live->pair.run(single);
      checks[single.query.law] += comparison.checks;
      breaks[i] += comparison.differences.empty() ? 0 : 1;
    }
  }
  for (const Law& law : laws()) EXPECT_GT(checks[std::string(law.name)], 0U) << law.name;
  for (size_t i = 0; i < cases.size(); ++i) {
    EXPECT_LT(breaks[i], 2) << cases[i].query.law << " on "
                            << print(cases[i].query.patterns[0], catalog().notation());
  }
}

TEST(Laws, NoneIsAppliedWhereADialectReadsThePatternOtherwise) {
  const std::vector<std::array<std::string, 3>> rows{
      {"ruby", "a{1,2}+", "possessive-as-atomic"}, {"ruby", "(?<=^)", "assertion-as-lookahead"},
      {"re2", "a{,0}", "exact-as-lazy"},           {"pcre2", "^?", "assertion-as-lookahead"},
      {"pcre2", "[a.-.]", "class-as-branches"},    {"pcre2", "a b", "drop-blanks"},
      {"pcre2", "(?x)[a b]", "drop-class-blanks"}};
  for (const auto& [engine, pattern, law] : rows) {
    const DialectPair dialects = dialects_of(engine, engine);
    Query query = case_of(dialects, pattern, {}, "").query;
    EXPECT_FALSE(rewrite(query, law, dialects)) << engine << " " << pattern;
  }
}

TEST(Laws, AreNotAppliedWhereAnOperationShowsWhatTheyChange) {
  const DialectPair dialects = dialects_of("pcre2", "pcre2");
  const std::vector<std::pair<const Operation*, std::string>> rows{{&kReplace, "capture-atoms"},
                                                                   {&kPartialMatch, "swap-greed"},
                                                                   {&kPartialMatch, "dead-branch"}};
  for (const auto& [operation, law] : rows) {
    Query plain = case_of(dialects, "a+", {}, "").query;
    Query asked = plain;
    asked.ask(*operation);
    EXPECT_TRUE(rewrite(plain, law, dialects)) << law;
    EXPECT_FALSE(rewrite(asked, law, dialects)) << law;
  }
}

}  // namespace
}  // namespace harness::test
