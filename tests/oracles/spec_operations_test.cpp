// What the specification answers for each operation.
#include "oracles/adapters/spec/spec_adapter.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

std::string as_specified(const std::string& engine_name, const StoredCase& stored) {
  Engine engine = catalog().engine(engine_name);
  engine.build.unicode = "14.0";
  const Case single = dialects_of(engine_name, engine_name).restore(stored);
  const Answer answer = as_answer(
      specification_of(engine, catalog().rules(), unicode())->answer(single.query, single.text()));
  return answer.is(Reason::kUnsupported) ? "abstains" : show(answer);
}

std::string asking(const std::string& engine, const Strings& options, const std::string& pattern,
                   const std::string& subject, uint64_t limit = 0) {
  return as_specified(
      engine, {.patterns = {pattern}, .flags = Flags(options), .text = {subject}, .limit = limit});
}

std::string replacing(const std::string& engine, const std::string& pattern,
                      const std::string& subject, const std::string& replacement,
                      const Strings& options = {"all"}) {
  return as_specified(engine, {.patterns = {pattern},
                               .flags = Flags(options + Strings{"replace"}),
                               .text = {subject},
                               .replacement = replacement});
}

TEST(SpecOperations, FindsAMatchInEachWay) {
  EXPECT_EQ(asking("python", {"whole"}, "a|ab", "ab"), "(0,2)");
  EXPECT_EQ(asking("python", {"prefix"}, "b", "ab"), "nomatch");
  EXPECT_EQ(asking("ruby", {"last"}, "a+", "aab"), "(1,2)");
  EXPECT_EQ(asking("node", {"names"}, "(a)(?<n>b)", "ab"), "(0,2)(1,2)");
  EXPECT_EQ(asking("python", {"all", "with-groups"}, "(a)|b", "ab"), "(0,1)(0,1) (1,2)(-)");
  EXPECT_EQ(asking("hyperscan", {"ends"}, "ab?|b$", "abb"), "ends 1, 2, 3");
  EXPECT_EQ(
      as_specified("rust", {.patterns = {"a", "^b", "b"}, .flags = Flags({"set"}), .text = {"ab"}}),
      "patterns 1, 3");
}

TEST(SpecOperations, DoesNotBlameWhatAManualAllows) {
  EXPECT_EQ(asking("node", {}, "(?<a>)|(?<a>)", ""), "abstains");
  EXPECT_EQ(asking("pcre2", {}, join(Strings(101, "()"), "") + "\\101", "A"), "abstains");
}

TEST(SpecOperations, EndsARegionAsTheDialectDoes) {
  EXPECT_EQ(asking("python", {"region"}, "a$", "aé", 1), "(0,1)");
  EXPECT_EQ(asking("java", {"region"}, "a$", "aé", 1), "nomatch");
  EXPECT_EQ(asking("java", {"region"}, "a+(?=a)", "aaa", 1), "(0,2)");
}

TEST(SpecOperations, Replaces) {
  EXPECT_EQ(replacing("python", "a*", "baa", "-"), R"("-b--")");
  EXPECT_EQ(replacing("go", "a*", "baa", "-"), R"("-b-")");
  EXPECT_EQ(replacing("ruby", "[a-z]\\K", "xy", "-"), R"("x-y-")");
  EXPECT_EQ(replacing("node", "b", "abcb", "$`"), R"("aacabc")");
  EXPECT_EQ(replacing("boost", "b", "abcb", "$`"), R"("aacc")");
  EXPECT_EQ(replacing("node", "(x)?b", "abb", "[$1$']", {}), R"("a[b]b")");
  EXPECT_EQ(replacing("rust", "a", "a", "${2}${n}"), R"("")");
  EXPECT_EQ(replacing("java", "a", "b", "$2"), "abstains");
  EXPECT_EQ(replacing("pcre2", "(a)|(b)", "ab", R"(${1:+\U$1x\E:${3:-y}})",
                      {"all", "substitute-extended"}),
            "abstains");
  EXPECT_EQ(replacing("pcre2", "(a)|b", "ab", R"(${1:+\U${1}x\E:${1:-y}})",
                      {"all", "substitute-extended"}),
            R"("AXy")");
}

TEST(SpecOperations, SplitsAsEachDialectDoes) {
  EXPECT_EQ(asking("rust", {"split"}, "", "ab"), R"(["", "a", "b", ""])");
  EXPECT_EQ(asking("java", {"split"}, "", "ab"), R"(["a", "b", ""])");
  EXPECT_EQ(asking("go", {"split"}, "", "ab"), R"(["a", "b"])");
  EXPECT_EQ(asking("python", {"split"}, "(x)?,", "a,b"), R"(["a", -, "b"])");
  EXPECT_EQ(asking("ruby", {"split"}, "(x)?,", "a,b"), R"(["a", "b"])");
  EXPECT_EQ(asking("perl", {"split"}, ",", "a,b,c", 2), R"(["a", "b,c"])");
  EXPECT_EQ(asking("node", {"split"}, ",", "a,b,c", 2), R"(["a", "b"])");
  EXPECT_EQ(asking("node", {"split"}, ",?", ""), "[]");
}

TEST(SpecOperations, RequiresAPartialMatchOnlyWhereMoreTextChangesTheAnswer) {
  EXPECT_EQ(asking("pcre2", {"partial"}, R"(ab\d[x-z]{2})", "cab"), "partial");
  EXPECT_EQ(asking("pcre2", {"partial"}, "a+", "aa"), "(0,2)");
  EXPECT_EQ(asking("pcre2", {"partial", "partial-hard"}, "a+", "aa"), "partial");
  EXPECT_EQ(asking("pcre2", {"partial", "partial-hard"}, "a$", "a"), "partial");
  EXPECT_EQ(asking("pcre2", {"partial"}, "ab", "ac"), "abstains");
}

}  // namespace
}  // namespace harness::test
