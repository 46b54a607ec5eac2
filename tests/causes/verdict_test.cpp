// Each row of the verdict, on real PCRE2 with planted faults.
#include "causes/verdict.hpp"

#include <set>

#include "tests/helpers/planted.hpp"
#include "tests/helpers/property.hpp"
#include "tests/tools/planted_faults.hpp"

namespace harness::test {
namespace {

const Strings kOwnLedger{"--regressions", "ledger"};
const Strings kAcceptAll{"--accept", "planted"};

// The numbers of the generated cases that gave a new finding.
std::set<uint64_t> red_cases(const Ran& ran) {
  std::set<uint64_t> numbers;
  for (const Json& finding : ran.findings("new")) {
    for (const Form& form : finding.at("forms").get<std::vector<Form>>())
      numbers.insert(form.cases.begin(), form.cases.end());
  }
  return numbers;
}

// An entry that resembles every wrong answer, and has a mistake that predicts many.
constexpr std::string_view kWidestEntry = R"x([[entry]]
engine = "planted-unoptimized"
reference = "pcre2-unoptimized"
pattern = "a{0}"
subject = "a"
known = "planted"
covers = [{ needs = [], allows = ["*"] }, { needs = [], acts_as = "end as text-end" }]
)x";

TEST(Verdict, WithABaseEveryHitOfARegressionFailsAndNoOldDifferenceDoes) {
  // Those before the first that needs a size are common wrong answers.
  Strings faults;
  for (const planted::Fault& fault : std::span(planted::kFaults).first(19))
    faults.emplace_back(fault.name);
  size_t regressions = 0;
  check_property(8, [&] {
    const auto some =
        rc::gen::container<Strings>(3, rc::gen::resize(100, rc::gen::elementOf(faults)));
    const std::string old = "zero-count-is-optional," + join(*some, ",");
    const std::string changed = old + "," + join(*some, ",");
    const Strings cases = generated(1500, *rc::gen::resize(100, rc::gen::inRange(1, 1000)));
    const auto build = [](const std::string& names) {
      return planted(names, "planted-unoptimized");
    };
    const Strings base{"--base", "planted-unoptimized@" + old};
    const Folder folder;
    folder.write("ledger/a.toml", std::string(kWidestEntry));

    RC_ASSERT(folder.report(build(old) + base + cases + Strings{"--regressions", "none"}).status ==
              0);
    const auto red = red_cases(folder.report(build(changed) + base + cases + kOwnLedger));
    const auto wrong_before = red_cases(folder.report(build(old) + cases));
    const auto moved =
        red_cases(folder.report(build(changed) + cases + Strings{"--reference", base[1]}));
    for (const uint64_t number : moved)
      RC_ASSERT(red.contains(number) || wrong_before.contains(number));
    RC_ASSERT(std::ranges::includes(moved, red));
    regressions += red.size();
  });
  EXPECT_GT(regressions, 50);
}

// One bug is accepted, and then a second comes in the same construct, or in its sibling.
TEST(Verdict, AnOldBugWhoseEntryMustAgreeIsOneFinding) {
  const Folder folder;
  const Strings suite = planted("dollar-only-at-end") + kOwnLedger + generated(300);
  ASSERT_EQ(folder.report(suite + Strings{"--save"}).status, 1);
  const Ran ran = folder.report(suite + Strings{"--base", "planted@dollar-only-at-end"});
  EXPECT_EQ(ran.status, 0) << ran;
  std::set<std::string> ids;
  for (const Json& finding : ran.findings("old"))
    EXPECT_TRUE(ids.insert(finding.at("id")).second) << ran;
  EXPECT_FALSE(ids.empty());
}

TEST(Verdict, WithoutABaseAnAcceptedBugHidesNoSecondInItsConstruct) {
  struct Row {
    std::string token, first, second_token, second;
  };
  const std::vector<Row> table{{"^", R"((?:^(?!\z)))", "^", R"((?:^(?!\z)(?!\W)))"},
                               {R"(\d)", "[1-9]", R"(\d)", "[2-9]"},
                               {R"(\w)", R"([^\W_])", R"(\w)", R"([^\W_\d])"},
                               {R"(\s)", R"([^\S\n])", R"(\s)", R"([^\S\n ])"},
                               {".", R"((?:(?!\r).))", ".", R"((?:(?![\r ]).))"},
                               {R"(\Z)", R"(\z)", R"(\Z)", R"((?:\z(?!\A)))"},
                               {"$", R"((?:$(?!\n\z)))", R"(\Z)", R"(\z)"},
                               {"(?=", R"((?!\z)(?=)", "(?=", R"((?!\z)(?!\A)(?=)"},
                               {"(?!", R"((?!\z)(?!)", "(?!", R"((?!\z)(?<!\w)(?!)"},
                               {"(?>", "(?:", "(?>", R"((?!\z)(?:)"},
                               {"*?", "*", "+?", "+"},
                               {"*+", "*", "++", "+"},
                               {"{2}", "{2,3}", "{2,}", "{3,}"},
                               {R"(\1)", R"((?(1)\1))", R"(\1)", R"((?(1)\1?))"}};
  for (const Row& row : table) {
    const Folder folder;
    const std::string first = to_hex(row.token) + ":" + to_hex(row.first);
    const std::string both = first + "," + to_hex(row.second_token) + ":" + to_hex(row.second);
    const auto run = [&](const std::string& faults, const Strings& more) {
      return folder.report(planted(faults, "planted-unoptimized") + kOwnLedger + more);
    };
    ASSERT_FALSE(run(first, generated(3000) + kAcceptAll).findings().empty()) << row.first;
    // Only what the second bug changes may count, so the first seed is used again.
    ASSERT_EQ(run(first, generated(3000)).status, 0) << row.first;
    EXPECT_FALSE(run(both, generated(3000)).findings("new").empty())
        << row.first << " hides " << row.second;
  }
}

TEST(Verdict, AnOldDifferenceIsReportedAndFailsOnlyIfUnlistedOnesDo) {
  const Folder folder;
  const Strings suite = planted("zero-count-is-optional,lazy-after-class") + generated(20000) +
                        Strings{"--base", "planted@zero-count-is-optional,lazy-after-class"};
  const Ran tolerant = folder.report(suite);
  EXPECT_EQ(tolerant.status, 0) << tolerant;
  EXPECT_TRUE(says(tolerant.out, "the base build differs in the same way"));
  ASSERT_FALSE(tolerant.findings("old").empty());
  EXPECT_EQ(folder.harness({"merge", "report.json"}).status, 0);

  const Strings strict = suite + Strings{"--fail-on", "unlisted"};
  const Ran unlisted = folder.report(strict);
  EXPECT_EQ(unlisted.status, 1);
  EXPECT_TRUE(has(gists(unlisted, "old"), "span a{0} [] a")) << unlisted;
  EXPECT_EQ(folder.harness({"merge", "report.json"}).status, 1);
  ASSERT_EQ(folder.report(strict + kOwnLedger + kAcceptAll).status, 0);
  EXPECT_EQ(folder.report(strict + kOwnLedger).status, 0);
}

TEST(Verdict, ResemblanceCountsOnlyBesideABaseAndOneCommandAddsAForm) {
  const Folder folder;
  folder.write("ledger/a.toml", R"x([[entry]]
id = "mine"
engine = "planted"
reference = "pcre2"
pattern = "x{0}"
subject = "x"
known = "zero is taken for optional"
covers = [{ needs = ["zero count"], allows = ["scaffolding"], avoided_by = "drop-zero-count" }]
)x");
  // In a run this short every hit is shrunk, so the report has all the forms that it meets.
  const Strings suite = planted("zero-count-is-optional") + generated(2000, 3) + kOwnLedger +
                        Strings{"--operation", "match"};
  const Strings base{"--base", "planted@zero-count-is-optional", "--fail-on", "unlisted"};
  EXPECT_EQ(folder.report(suite + base).status, 0);

  const Ran strict = folder.report(suite);
  ASSERT_EQ(strict.findings("new").size(), 1) << strict;
  EXPECT_GT(strict.findings("known").at(0).at("hits"), 5) << "`a{0}` is `x{0}`, renamed";
  EXPECT_EQ(strict.findings("new")[0].at("resembles"), "mine");
  EXPECT_TRUE(says(strict.out, "the known entry mine at ledger/a.toml:1: zero is taken for"));
  ASSERT_EQ(folder
                .harness(Strings{"accept", "report.json", strict.findings("new")[0].at("id")} +
                         kOwnLedger)
                .status,
            0);
  const Ran after = folder.report(suite);
  EXPECT_EQ(after.status, 0) << after;
  EXPECT_EQ(after.findings().size(), 1);
}

TEST(Verdict, AFindingThatResemblesNothingNeedsAReason) {
  const Folder folder;
  const Ran found = folder.report(planted("zero-count-is-optional") + generated(5000));
  const Ran refused = folder.harness({"accept", "report.json", found.findings().at(0).at("id")});
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(says(refused.errors, "needs a --reason"));
}

TEST(Verdict, ABugOfTheReferenceIsKnownByResemblanceAndHidesNoneOfTheEngine) {
  const Folder folder;
  const auto pair = [](const std::string& engine) {
    return planted(engine) + kOwnLedger + Strings{"--reference", "planted@lazy-in-atomic"};
  };
  const Ran accepted = folder.report(
      Strings{"shrink", "--pattern", R"((?>a??))", "--subject", "a", "--save"} + pair("none"));
  EXPECT_EQ(accepted.findings().at(0).at("change"), "fixed");
  ASSERT_EQ(folder
                .harness(Strings{"accept", "report.json", accepted.findings()[0].at("id"),
                                 "--reason", "r"} +
                         kOwnLedger)
                .status,
            0);
  const Ran quiet = folder.report(pair("none") + generated(20000));
  EXPECT_EQ(quiet.status, 0) << quiet;
  EXPECT_GT(quiet.findings("known").at(0).at("hits"), 5);

  const Ran broken = folder.report(pair(to_hex("??") + ":" + to_hex("{0}")) + generated(20000));
  EXPECT_EQ(broken.findings("new").at(0).at("change"), "broke") << broken;
}

TEST(Verdict, AcceptListsTheFormsAroundAFinding) {
  const Folder folder;
  const Strings suite = planted("lazy-in-atomic") + kOwnLedger;
  ASSERT_EQ(folder
                .report(Strings{"shrink", "--pattern", R"((?>a??))", "--subject", "a"} + suite +
                        kAcceptAll)
                .status,
            0);
  EXPECT_TRUE(says(folder.read("ledger/planted-vs-pcre2.toml"), "also = [\n  { pattern = \"(?>"));
  EXPECT_EQ(folder.report(suite + generated(0)).findings("known").size(), 1);
}

TEST(Verdict, ACaseThatAgreedBesideAFormMustGoOnAgreeingUntilItIsAccepted) {
  const Folder folder;
  const auto digits = [](const std::string& set) {
    return planted(to_hex(R"(\d)") + ":" + to_hex(set)) + kOwnLedger;
  };
  ASSERT_EQ(folder
                .report(Strings{"shrink", "--pattern", R"(\d)", "--subject", "0"} +
                        digits("[1-9]") + kAcceptAll)
                .status,
            0);
  const Ran worse = folder.report(digits("[2-9]") + generated(0));
  ASSERT_EQ(gists(worse), Strings{R"(miss \d [] 1)"}) << worse;
  ASSERT_EQ(
      folder
          .harness(Strings{"accept", "report.json", worse.findings()[0].at("id"), "--reason", "r"} +
                   kOwnLedger)
          .status,
      0);
  EXPECT_FALSE(has(gists(folder.report(digits("[2-9]") + generated(0))), R"(miss \d [] 1)"));
}

TEST(Proof, RenamesACharacterOnlyToOneOfItsKind) {
  const DialectPair dialects = dialects_of("pcre2", "pcre2");
  const auto key = [&](const std::string& pattern, const std::string& subject) {
    return form_key(
        dialects.restore({.patterns = {pattern}, .flags = Flags({"utf"}), .text = {subject}}),
        dialects);
  };
  EXPECT_EQ(key("(?>x+?)y", "xxy"), key("(?>a+?)b", "aab"));
  EXPECT_EQ(key("é", "É"), key("ж", "Ж"));
  EXPECT_NE(key("é", "É"), key("é", "é"));
  EXPECT_NE(key("é", "É"), key("é", "Ж"));
  EXPECT_NE(key(".", "\r"), key(".", "\n"));
  EXPECT_NE(key(R"(\d)", "0"), key(R"(\d)", "9"));
  EXPECT_NE(key(".", "é"), key(".", "あ"));
}

}  // namespace
}  // namespace harness::test
