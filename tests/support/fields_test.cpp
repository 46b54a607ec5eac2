#include "support/fields.hpp"

#include "support/placeholders.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

TEST(Toml, ADeepKeyIsRefusedWhereverItStandsAndDotsInTextAreNoKey) {
  const std::string deep = join(Strings(300, "a"), ".");
  for (const char* shape : {"{deep} = 1", "x = { {deep} = 1 }", "'#'.{deep} = 1", "[\"=\".{deep}]",
                            "x = [\"\"\"a\"\"\"\", { {deep} = 1 }]"})
    EXPECT_THROW(parse_toml(expand(shape, {{"deep", deep}}), "a.toml"), Error) << shape;
  for (const char* shape :
       {"x = [\n'{deep}',\n]", "x = \"\\\"{deep}\"", "x = '''\n{deep}\n'''", "x = 1 # it's {deep}"})
    EXPECT_EQ(parse_toml(expand(shape, {{"deep", deep}}), "a.toml").size(), 1) << shape;
}

}  // namespace
}  // namespace harness::test
