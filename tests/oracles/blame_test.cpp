// Who is wrong, on real engines. One side is given a stance that it does not keep to.
#include "oracles/blame.hpp"

#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

// RE2's `$` holds only at the very end, whatever `lax` declares. `strict` is PCRE2.
constexpr std::string_view kMisdeclared = R"(
[engine.lax]
extends = "re2"
topics = { dollar = "" }
[engine.strict]
extends = "pcre2"
)";

Strings shrinking_dollar(const std::string& engine, const std::string& reference) {
  return {"shrink",    "--engine", engine,      "--reference", reference,
          "--pattern", "$",        "--subject", "\n"};
}

TEST(Blame, FallsOnTheSideThatDepartsFromItsDialect) {
  const Folder project;
  project.write("harness.toml", std::string(kMisdeclared));
  for (const auto& [engine, reference, wrong] :
       {std::tuple("lax", "strict", "engine"), std::tuple("strict", "lax", "reference")}) {
    const Ran run = project.report(shrinking_dollar(engine, reference));
    ASSERT_EQ(run.findings().size(), 1U) << run;
    EXPECT_EQ(run.findings()[0].at("wrong"), wrong);
    EXPECT_EQ(run.findings()[0].at("spec_answer"), "(0,0)");
  }
}

TEST(Blame, AnExportExpectsTheRightAnswerAndNotTheReferences) {
  const Folder project;
  project.write("harness.toml", std::string(kMisdeclared));
  const Ran accepted =
      project.harness(shrinking_dollar("strict", "lax") + Strings{"--accept", "theirs"});
  ASSERT_EQ(accepted.status, 0) << accepted;
  EXPECT_TRUE(says(project.read("regressions/strict-vs-lax.toml"), "wrong = \"reference\""));
  EXPECT_TRUE(says(project.harness({"export", "regex-test"}).out, "[0, 0]"));
}

TEST(Blame, AskShowsEachEngineBesideItsSpecification) {
  const Folder project;
  project.write("harness.toml", std::string(kMisdeclared));
  const auto ask = [&](const std::string& engine, const std::string& pattern) {
    return project.harness({"ask", "--engine", engine, "--pattern", pattern, "--subject", "\n"})
        .out;
  };
  EXPECT_TRUE(says(ask("lax", "$"), "(1,1)   (0,0)          WRONG\n"));
  EXPECT_TRUE(says(ask("re2", "$"), "(1,1)   (1,1)\n"));
  EXPECT_TRUE(says(ask("re2", "(?=a)"), "it cannot write this lookahead"));
  EXPECT_TRUE(says(ask("re2", "("), "abstains"));
}

TEST(Blame, ADifferenceIsByDesignOnlyIfEachSideKeepsToItsDialect) {
  const Folder project;
  const Ran kept = project.harness(shrinking_dollar("re2", "pcre2"));
  EXPECT_EQ(kept.status, 0);
  EXPECT_TRUE(says(kept.out, "each side answers as its own dialect specifies"));

  // The rule on `dollar` fits this case too, but each side now claims the other's stance.
  project.write("harness.toml", std::string(kMisdeclared) + "topics = { dollar = 'very-end' }\n");
  const Ran swapped = project.report(shrinking_dollar("lax", "strict"));
  ASSERT_EQ(swapped.findings().size(), 1U) << swapped;
  EXPECT_EQ(swapped.findings()[0].at("wrong"), "both");
}

TEST(Blame, ARuleSpeaksOnlyWhereTheSpecificationAbstainsAndNeverForAnError) {
  const DialectPair dialects = dialects_of("ruby", "pcre2");
  const Case single = dialects.restore({.patterns = {"a{2}?"}, .text = {""}});
  const auto reason = [&](const Standings& standings, const Difference& difference) {
    return why_by_design(standings, dialects, single.query, single.text(), difference);
  };
  const Difference extra{0, Kind::kExtra, {YesOrNo{true}}, {}};
  EXPECT_NE(reason({}, extra), "");
  EXPECT_EQ(reason({Standing::kWrong, Standing::kUnknown}, extra), "");
  EXPECT_EQ(reason({}, {0, Kind::kError, {Reason::kError}, {}}), "");
}

}  // namespace
}  // namespace harness::test
