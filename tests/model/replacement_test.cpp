// Replacement templates, in the spellings of the built-in dialects.
#include "tests/helpers/helpers.hpp"
#include "tests/helpers/property.hpp"

namespace harness::test {
namespace {

ReplacementSyntax templates_of(const std::string& engine, const Strings& flags = {}) {
  return catalog().engine(engine).dialect.replacement_for(Flags(flags));
}

TEST(Replacement, IsRespeltForAnotherDialect) {
  const Replacement tokens = parse(R"(\g<0>$\1\g<n>\\)", templates_of("python"));
  EXPECT_EQ(print(tokens, templates_of("node")), R"($&$$$1$<n>\)");
  EXPECT_EQ(print(tokens, templates_of("ruby")), R"(\0$\1\k<n>\\)");
  EXPECT_EQ(print(tokens, templates_of("re2")), std::nullopt);
}

TEST(Replacement, AnyBytesArePrintedBack) {
  const std::array syntaxes{templates_of("pcre2", {"substitute-extended"}), templates_of("java"),
                            templates_of("boost")};
  check_property(300, [&] {
    const auto text =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string("$\\{}:+-01nUE&\xff")));
    for (const ReplacementSyntax& syntax : syntaxes)
      RC_ASSERT(print(parse(text, syntax), syntax) == text);
  });
}

TEST(Replacement, IsAmbiguousWhereANumberMayRunOn) {
  const auto clear = [](const std::string& engine, const std::string& text) {
    return is_unambiguous(parse(text, templates_of(engine)), templates_of(engine));
  };
  EXPECT_TRUE(clear("node", "$1a"));
  EXPECT_FALSE(clear("go", "$1a"));
  EXPECT_TRUE(clear("go", "${1}a"));
  EXPECT_FALSE(clear("ruby", "\\10"));
  EXPECT_FALSE(clear("java", "$01"));
  EXPECT_FALSE(clear("java", "a$"));
}

TEST(Replacement, FollowsItsGroupsThroughAnEdit) {
  Node pattern = parse("(a)(b)", catalog().notation());
  Replacement tokens = parse("$2", templates_of("pcre2"));
  pattern.children.erase(pattern.children.begin());
  follow_groups(tokens, pattern);
  EXPECT_EQ(print(tokens, templates_of("pcre2")), "$1");
}

}  // namespace
}  // namespace harness::test
