// How often the generator makes inputs that need several things at once.
#include <regex.h>

#include "generators/generator.hpp"
#include "generators/texts.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

struct Reach {
  const char* what;
  const char* flag;
  const char* shape;  // a POSIX extended regex, for the pattern as the engine gets it
  int least;
  std::string_view in_a_text{};
};

// Counts the cases among 20,000 that fit each row. Each bound is about half of what is made.
void expect_reached(const DialectPair& dialects, const std::vector<Reach>& rows) {
  const Generator generator(dialects, {Origin::kGrammar}, {}, {});
  std::vector<Case> cases;
  Strings patterns;
  for (uint64_t number = 40000; number < 60000; ++number) {
    cases.push_back(generator.at(1, number));
    patterns.push_back(print(cases.back().query.patterns.front(), dialects.engine.syntax));
  }
  for (const Reach& row : rows) {
    regex_t shape;
    ASSERT_EQ(regcomp(&shape, row.shape, REG_EXTENDED | REG_NOSUB), 0) << row.what;
    const auto holds_it = [&](const Text& text) { return text.content.contains(row.in_a_text); };
    int count = 0;
    for (size_t i = 0; i < cases.size(); ++i) {
      if ((*row.flag == 0 || cases[i].query.flags.has(row.flag)) &&
          regexec(&shape, patterns[i].c_str(), 0, nullptr, 0) == 0 &&
          std::ranges::any_of(cases[i].own_texts, holds_it))
        ++count;
    }
    regfree(&shape);
    EXPECT_GE(count, row.least) << row.what;
  }
}

TEST(Reach, FlagsMeetWhatTheyChangeAndTextsThatShowIt) {
  const Live live("pcre2-jit", "pcre2");
  expect_reached(live.sides.dialects,
                 {{"`$` and a last line feed", "dollar-endonly", R"(\$$)", 8, "\n"},
                  {"an anchor and CR LF", "newline-crlf", R"((^|[^[\])[$^])", 12, "\r\n"},
                  {"a line break that is two bytes", "bsr-anycrlf", R"(\\R)", 40, "\r\n"},
                  {"a reference to a shared name", "dupnames", R"(<n>.*<n>.*\\k)", 10},
                  {"a grapheme and a flag emoji", "utf", R"(\\X)", 15, "\U0001f1e9\U0001f1ea"}});
}

TEST(Reach, PartsMeetTheirNeighbours) {
  const Live live("pcre2-jit", "pcre2");
  expect_reached(live.sides.dialects,
                 {{"`^` after a separator", "multiline", "[a-z](\n|\\\\[sW])\\^.", 6},
                  {"`\\b` after a separator", "", R"([a-z]([ -]|\\[sW])\\b.)", 9},
                  {"a loop and a set", "", R"(\\[dwsDWS][*+]\[?\^?\\[dwsDWS])", 40},
                  {"two properties", "", R"(\\[pP]\{[^}]*\}[*+?]\\[pP])", 25},
                  {"a blank before a quantifier", "extended", "[a-z] [*+?{]", 35},
                  {"a blank in a token", "extended", "\\{[0-9,]*[ \t][0-9,]*\\}|\\([ \t]\\?", 25},
                  {"a group that is only called", "", R"(\)\{0\}.*\(\?[0-9]\))", 20},
                  {"a mark and its skip", "", R"(\(\*MARK:m\).*\(\*SKIP:m\))", 10},
                  {"a test for recursion", "", R"(\(\?\(R1?\))", 100},
                  {"a property with a value", "", R"(\\p\{[a-z]+:)", 60}});
}

// A random edit would seldom give the other case of a letter, which `ignore-case` decides on.
TEST(Reach, ANearMissIsWrongAtOneNode) {
  const DialectPair dialects = dialects_of("pcre2", "pcre2");
  for (const auto& [pattern, misses] : {std::pair<std::string, Strings>{"x[d-m]y", {"xcy", "xny"}},
                                        {"xa{3,5}y", {"xaay", "xaaaaaay"}},
                                        {"(ab)-\\1", {"ab-AB"}},
                                        {"ab$", {"ab\r\n", "aB"}}}) {
    const Query query{{parse(pattern, dialects.engine.syntax)}};
    Dice dice{rc::Random(1)};
    Strings missing = misses;
    for (int i = 0; i < 200; ++i) {
      for (const Text& text : make_texts(dice, dialects, query, {U"xy", U"xy"}))
        std::erase(missing, text.content);
    }
    EXPECT_EQ(missing, Strings()) << pattern;
  }
}

}  // namespace
}  // namespace harness::test
