#include "generators/generator.hpp"
#include "tests/helpers/helpers.hpp"
#include "tests/helpers/property.hpp"

namespace harness::test {
namespace {

std::string outline(const Node& node) {
  std::string text(name(node.construct));
  if (node.children.empty()) return text;
  Strings children;
  for (const Node& child : node.children) children.push_back(outline(child));
  return text + "(" + join(children, " ") + ")";
}

TEST(Syntax, ReadsEachKindOfConstruct) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"", "sequence"},
      {"a|", "alternation(literal sequence)"},
      {"a*?b{2,}+", "sequence(lazy-repeat(literal) possessive-repeat(literal))"},
      {R"([^a-\x62\d[:alpha:]])", "not-class(range(literal hex-escape) digit posix)"},
      {R"((?<n>a)\k<n>(?1)\1)",
       "sequence(named-capture(literal) named-backreference call backreference)"},
      {"(?(?=a)b|c)", "if-look(alternation(sequence(lookahead(literal) literal) literal))"},
      {R"(\p{Lu}\P{Greek}(?i-s:.))", "sequence(category not-property flag-group(dot))"},
      {"(?(*pla:a))", "if-look(lookahead(literal))"},
      {"a{2,1}", "sequence(literal raw literal literal literal raw)"},
      {R"(\1441)", "sequence(octal-escape literal)"},
      {"a**", "sequence(repeat(literal) raw)"},
      {"(a", "raw"},
  };
  for (const auto& [pattern, expected] : table)
    EXPECT_EQ(outline(parse(pattern, catalog().notation())), expected) << pattern;
}

TEST(Syntax, ReadsOperationsInClasses) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"[ab&&[^c]]", "class(intersection(sequence(literal literal) not-nested-class(literal)))"},
      {"[a-c--b~~d]",
       "class(symmetric-difference(difference(range(literal literal) literal) literal))"},
      {R"([\q{ab|c|}])", "class(class-string(sequence(literal literal) literal sequence))"},
      {"[&&a]", "class(raw literal)"},
      {"[[a]", "sequence(raw class(literal))"},
      {R"((?[\d+![a]&\w]))", "extended-class(set-or(digit set-and(set-not(class(literal)) word)))"},
      {R"((?[ (\d - \w) ^ [:alpha:] ]))",
       "extended-class(set-xor(set-group(set-minus(digit word)) posix))"},
  };
  const Syntax syntax = catalog().wide_notation();
  for (const auto& [pattern, expected] : table) {
    EXPECT_EQ(outline(parse(pattern, syntax)), expected) << pattern;
    EXPECT_EQ(print(parse(pattern, syntax), syntax), pattern);
  }
}

TEST(Syntax, AClassOfThousandsOfPartsIsRawText) {
  const Syntax syntax = catalog().wide_notation();
  for (const std::string& pattern :
       {"[" + join(Strings(9000, "a"), "&&") + "]", "(?[" + std::string(9000, '!') + "\\d])",
        std::string(300, '[') + "a" + std::string(300, ']')}) {
    const Node tree = parse(pattern, syntax);
    EXPECT_TRUE(tree.body().is(Construct::kRaw));
    EXPECT_EQ(print(tree, syntax), pattern);
  }
}

TEST(Syntax, PrintsOneTreeInEachDialect) {
  const Node tree = parse(R"((?s:\x{e9})(?P<n>a))", catalog().notation());
  EXPECT_EQ(print(tree, catalog().dialect("ruby").syntax), R"((?m:\u00e9)(?'n'a))");
}

TEST(Syntax, PrintThenParseIsTheIdentity) {
  for (const std::string& engine : catalog().engine_names()) {
    SCOPED_TRACE(engine);
    const DialectPair dialects = dialects_of(engine, engine);
    const Generator generator(dialects, {Origin::kGrammar}, {}, {});
    const rc::Gen<Case> cases = generator.cases(Origin::kGrammar);
    check_property(3000, [&] {
      const Case drawn = *cases;
      const Node& tree = drawn.query.patterns.front();
      const std::string printed = print(tree, dialects.engine.syntax);
      RC_LOG() << printed << "\n"
               << outline(tree) << "\n"
               << outline(parse(printed, dialects.engine.syntax));
      RC_ASSERT(parse(printed, dialects.engine.syntax) == tree);
    });
  }
}

TEST(Syntax, AnyBytesAreParsedAndPrintedBack) {
  const Strings pieces{"\\", "(",  "(?",   ")",   "[",    "[^",   "]",
                       "{",  "}",  ",",    "|",   "*",    "+",    "?",
                       "-",  "<",  ">",    ":",   "=",    "^",    "[:",
                       ":]", "#",  "a",    "i",   "x",    "p",    "k",
                       "g",  "c",  "Q",    "\\E", "L",    "0",    "1",
                       "7",  " ",  "\n",   "é",   "\xc3", "\xa9", std::string(1, '\0'),
                       "&&", "--", "\\q{", "(?[", "])",   "&"};
  for (const std::string& dialect : catalog().dialect_names()) {
    const Syntax syntax = catalog().dialect(dialect).syntax;
    check_property(2000, [&] {
      const std::string bytes = join(*rc::gen::container<Strings>(rc::gen::elementOf(pieces)), "");
      RC_ASSERT(print(parse(bytes, syntax), syntax) == bytes);
    });
  }
}

TEST(Syntax, RefusesWhatIsPastItsLimits) {
  EXPECT_NO_THROW(parse(std::string(kDeepestNesting, '(') + std::string(kDeepestNesting, ')'),
                        catalog().notation()));
  EXPECT_THROW(parse(std::string(kDeepestNesting + 1, '('), catalog().notation()), Error);
  EXPECT_THROW(parse(std::string(kLongestPattern + 1, 'a'), catalog().notation()), Error);
}

}  // namespace
}  // namespace harness::test
