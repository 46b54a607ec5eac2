#include "support/placeholders.hpp"

#include <gtest/gtest.h>

#include "support/escapes.hpp"

namespace harness::test {
namespace {

TEST(Placeholders, OnlyKnownNamesWithKnownEscapesAreReplaced) {
  const Values values{{"a", "{b}"}, {"b", "x.y"}};
  for (const auto& [text, expected] : {std::pair("{a}{b}", "{b}x.y"),
                                       {"{{b}}", "{x.y}"},
                                       {"{ {b:regex} }", R"({ x\.y })"},
                                       {"{c} {b:c} {}", "{c} {b:c} {}"},
                                       {"{b} {b", "x.y {b"},
                                       {"}{", "}{"}}) {
    EXPECT_EQ(expand(text, values), expected) << text;
  }
}

TEST(Escapes, AJsonStringHasNoSurrogatesAndLosesNoByte) {
  EXPECT_EQ(json_string("\"\n\x7fé😀\xff\\"), "\"\\\"\\n\\u007f\\u00e9😀\xff\\\\\"");
}

}  // namespace
}  // namespace harness::test
