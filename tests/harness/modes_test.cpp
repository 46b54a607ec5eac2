// Set operations in classes, and each engine's modes, on the real engines.
#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

// Each pattern is in the engine's own spelling, and no release is known to get it wrong.
struct AskedInMode {
  std::string engine;
  std::string pattern;
  Strings flags;
  std::string subject;
  std::string answer;
};

void expect_both_to_answer(const std::vector<AskedInMode>& rows) {
  for (const AskedInMode& row : rows) {
    const Folder folder;
    folder.write("subject", row.subject);
    Strings arguments{"ask",       "--engine",       row.engine, "--pattern",
                      row.pattern, "--subject-file", "subject"};
    for (const std::string& flag : row.flags) arguments = arguments + Strings{"--flag", flag};
    const Ran ran = folder.harness(arguments);
    const size_t first = ran.out.find("  " + row.answer);
    EXPECT_TRUE(first != std::string::npos && ran.out.rfind("  " + row.answer) != first)
        << row.engine << " and the specification should answer " << row.answer << ": " << ran;
  }
}

const std::string kLead = "\xed\xa0\xbd";

TEST(Modes, OfJavaScript) {
  if (!find_program("node")) GTEST_SKIP() << "node is not installed";
  expect_both_to_answer({{"node-legacy", ".", {}, "😀", "(0,2)"},
                         {"node-v", R"([\q{ab|a}--a]+)", {}, "aabab", "(1,5)"},
                         {"node", ".a", {"lone-surrogates"}, "😀" + kLead + "a", "(4,8)"}});
}

TEST(Modes, OfPython) {
  expect_both_to_answer({{"python-ascii", "\\w", {}, "éa", "(2,3)"},
                         {"python-bytes", "\\xa9A", {"c-locale", "ignore-case"}, "éa", "(1,3)"}});
}

TEST(Modes, OfJava) {
  if (!find_program("javac")) GTEST_SKIP() << "Java is not installed";
  expect_both_to_answer({{"java", "[a-c&&[^a]]", {}, "ab", "(1,2)"},
                         {"java", ".", {"newline-lf"}, "\n\r", "(1,2)"},
                         {"java", "\\w", {"ucp"}, "é", "(0,2)"},
                         {"java", "a\\+", {"fixed"}, "aa+", "(1,3)"},
                         {"java", "a", {"canonical-equivalence"}, "ba", "(1,2)"},
                         {"java", ".a", {"lone-surrogates"}, "😀" + kLead + "a", "(4,8)"}});
}

TEST(Modes, OfRust) {
  if (!find_program("cargo")) GTEST_SKIP() << "cargo is not installed";
  expect_both_to_answer({{"rust", "[ab~~bc]", {}, "bc", "(1,2)"},
                         {"rust", "a+", {"ungreedy"}, "aa", "(0,1)"},
                         {"rust", "a$", {"crlf", "multiline"}, "a\r\n", "(0,1)"},
                         {"rust-bytes",
                          ".a",
                          {},
                          "\xff\xfe"
                          "a",
                          "(1,3)"}});
}

TEST(Modes, AProbeThatDoesNotOfferSurrogatesIsSentNone) {
  const Ran ran = Folder().harness({"ask", "--engine", "python", "--pattern", ".", "--flag",
                                    "lone-surrogates", "--subject", "a"});
  EXPECT_TRUE(says(ran.out, "it has no flag `lone-surrogates`"));
}

TEST(ClassAlgebra, EachConstructIsGeneratedCompiledAndMatched) {
  for (const auto& [engine, constructs] : std::vector<std::pair<std::string, Strings>>{
           {"perl",
            {"extended-class", "set-or", "set-and", "set-minus", "set-xor", "set-not",
             "set-group"}},
           {"oniguruma", {"nested-class", "not-nested-class", "intersection"}}}) {
    const Ran ran = Folder().report(
        Strings{"--engine", engine, "--reference", "spec", "--operation", "match", "--jobs", "1"} +
        generated(2500));
    ASSERT_NE(ran.status, 2) << ran;
    for (const std::string& construct : constructs)
      EXPECT_GT(ran.suite().at("constructs").at(construct).at("matched"), 0) << construct;
  }
}

// The engine is told that `&&` is a difference.
TEST(ClassAlgebra, AWrongOperationIsFoundAndShrunk) {
  const Folder folder;
  folder.write("harness.toml",
               "[engine.mine]\nextends = 'oniguruma'\nwithout = ['intersection']\n"
               "constructs = { difference = '&&' }\n");
  const Ran ran = folder.report({"shrink", "--engine", "mine", "--reference", "spec", "--pattern",
                                 R"(x?[0[a-f\d&&[^xy]q]]+)", "--subject", "xc"});
  ASSERT_EQ(ran.status, 1) << ran;
  EXPECT_LE(ran.findings().at(0).at("pattern").get<std::string>().size(), 9U) << ran;
  EXPECT_TRUE(says(ran.out, "a difference of sets"));
}

}  // namespace
}  // namespace harness::test
