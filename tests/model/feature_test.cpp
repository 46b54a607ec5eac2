#include "generators/generator.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

TEST(Feature, IsReadAsItsSort) {
  using enum Feature::Sort;
  const std::vector<std::pair<std::string, Feature>> table{
      {"lazy-repeat inside any capture", {"lazy-repeat", kNested, "any capture"}},
      {"`a inside b`", {"`a inside b`"}},
      {"`(*PRUNE)` inside atomic", {"`(*PRUNE)`", kNested, "atomic"}},
      {"flag utf", {"utf", kFlag}},
      {"flag turned off", {"flag turned off"}},
      {"no no-auto-capture somewhere", {"no-auto-capture", kSomewhere, "", 0, true}},
      {"`@` in text", {"`@`", kInText}},
      {"about 32 bytes", {"", kBytes, "", 32}}};
  for (const auto& [text, feature] : table) {
    EXPECT_TRUE(Feature::read(text) == feature && feature.is_known()) << text;
    EXPECT_EQ(feature.written(), text);
  }
  for (const char* misspelt :
       {"atomik", "atomic inside nothing", "capitol in text", "about ten bytes"})
    EXPECT_FALSE(Feature::read(misspelt).is_known()) << misspelt;
}

TEST(Feature, OfAGeneratedCaseReadsBackAsItIsWritten) {
  const DialectPair dialects = dialects_of("pcre2", "pcre2");
  const Generator generator(dialects, {Origin::kGrammar}, {}, {});
  for (uint64_t number = 0; number < 500; ++number) {
    for (const Feature& feature : dialects.features(generator.at(1, number)).all)
      EXPECT_TRUE(Feature::read(feature.written()) == feature && feature.is_known())
          << feature.written();
  }
}

}  // namespace
}  // namespace harness::test
