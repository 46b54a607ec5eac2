#include "shrinkers/shrinker.hpp"

#include "generators/generator.hpp"
#include "oracles/adapters/plugin/plugin_library.hpp"
#include "shrinkers/order.hpp"
#include "shrinkers/symptom.hpp"
#include "tests/helpers/planted.hpp"
#include "tests/helpers/property.hpp"

namespace harness::test {
namespace {

// Real PCRE2 with planted faults, against the same without, in this process.
class PlantedPair {
 public:
  explicit PlantedPair(const std::string& faults)
      : engine_(
            {HARNESS_BUILD_DIR "/tests/planted.so", HARNESS_BUILD_DIR "/plugins/pcre2.so", faults}),
        reference_({HARNESS_BUILD_DIR "/plugins/pcre2.so"}) {}

  Differences differences(const Case& question) {
    const std::string pattern = print(question.query.patterns.front(), dialects.engine.syntax);
    Reply ours(question.own_texts.size());
    Reply theirs(ours.size());
    engine_.answer({pattern}, question.query, {}, question.own_texts, ours);
    reference_.answer({pattern}, question.query, {}, question.own_texts, theirs);
    Differences found;
    for (size_t i = 0; i < ours.size(); ++i) {
      const auto kind =
          comparable(ours[i], theirs[i]) ? compare(ours[i], theirs[i], {}) : std::nullopt;
      if (kind) found.push_back({i, *kind, ours[i], theirs[i]});
    }
    return found;
  }

  Shrunk shrunk(const Case& single, const ShrinkOptions& options = {}) {
    const Evaluate evaluate = [&](std::span<const Case> candidates) {
      std::vector<Differences> outcomes;
      for (const Case& candidate : candidates) outcomes.push_back(differences(candidate));
      return outcomes;
    };
    return shrink({single, differences(single).at(0)}, dialects, evaluate, options);
  }

  const DialectPair dialects = dialects_of("pcre2", "pcre2");

 private:
  PluginLibrary engine_;
  PluginLibrary reference_;
};

TEST(Shrinker, ABlankBeforeAQuantifierGoesWithItsFlag) {
  PlantedPair pair("lazy-in-atomic");
  const Syntax& syntax = pair.dialects.engine.syntax;
  const Case spaced{{{parse("(?>a *?)", syntax)}, Flags(Strings{"extended"})}, {{"a"}}};
  const Query query = pair.shrunk(spaced).best.single.query;
  EXPECT_EQ(query.flags.names(), Strings());
  EXPECT_FALSE(print(query.patterns.front(), syntax).contains(' '));
}

TEST(Shrinker, AVastFileLosesItsFillerInOneStep) {
  const DialectPair dialects = dialects_of("grep", "rg");
  std::string content;
  for (int i = 0; i < 1000; ++i) content += "~~~~~~~\n";
  const Case vast = dialects.restore({.patterns = {"b"}, .text = {content + "aaaab\nb\n"}});
  Strings offered;
  drop_filler({vast, {}}, dialects, [&](const Case& candidate) {
    offered.push_back(candidate.text().content);
    return false;
  });
  EXPECT_EQ(offered, Strings{"~~\naab\nb\n"});
}

TEST(Shrinker, AShrunkCaseStillDiffersAndIsNeverLarger) {
  PlantedPair pair(
      "dollar-only-at-end,zero-count-is-optional,last-empty-branch-dropped,unset-backreference-"
      "matches,empty-group-takes-no-count");
  const Generator generator(pair.dialects, {Origin::kGrammar}, {}, {});
  int shrinks = 0;
  check_property(1500, [&] {
    const Case drawn = *generator.cases(Origin::kGrammar);
    const Differences differences = pair.differences(drawn);
    if (differences.empty()) return;
    ++shrinks;
    const Case start = drawn.only(differences.front().text);
    const uint64_t budget = *rc::gen::element<uint64_t>(1, 10, 4000);
    const Shrunk result = pair.shrunk(start, {.budget = budget});
    RC_ASSERT(result.evaluations <= budget);
    RC_ASSERT(size_of(result.best.single) <= size_of(start));
    // As it will be replayed: from its bytes.
    const Case stored = pair.dialects.restore(pair.dialects.store(result.best.single));
    RC_ASSERT(find_family(pair.differences(stored), differences.front().kind) != nullptr);
    RC_ASSERT(pair.shrunk(start, {.batch = 16, .budget = budget}).best.single ==
              result.best.single);
  });
  EXPECT_GT(shrinks, 20);
}

TEST(Shrinker, ReachesASmallFormThatIsWrongInTheSameWay) {
  struct Start {
    std::string fault, pattern;
    Strings flags;
    std::string subject, form;
  };
  const std::vector<Start> table{
      {"lazy-in-atomic",
       R"(x(?<n>(?>\d+?|q))\w)",
       {"ignore-case", "utf"},
       "--x123",
       R"((?>a+?)a [] aa)"},
      {"lazy-in-atomic", R"((?i)(?>(?:É|z){1,3}?))", {"utf"}, "éÉé", R"((?>a+?) [] aa)"},
      {"backreference-keeps-case",
       R"(\b(\w+)\s+\1\b)",
       {"ignore-case"},
       "the The end",
       R"((a)\1 [ignore-case] aA)"},
      {"backreference-keeps-case",
       R"((ж|я)\1)",
       {"ignore-case", "utf", "dotall"},
       "яЯ",
       R"((a)\1 [ignore-case] aA)"},
      {"upper-bound-too-high", "(?U)x{1,3}?", {}, "xxxx", "a{1,3} [] aaaa"},
      {"upper-bound-too-high", ".{0,3}", {}, "😀", "a{0,3} [] aaaa"},
      {"upper-bound-too-high", "(x|$){0,3}", {}, "xxx", "a{0,3} [] aaaa"},
      {"upper-bound-too-high", "a{1,3}", {"ignore-case"}, "AAAA", "a{1,3} [] aaaa"},
      {"lazy-in-atomic", "(?xx)(?> [a ]+? )", {}, "aa", R"((?>a+?) [] aa)"},
      {"count-wraps-at-256", "x[a-z]{257}", {}, "xy", "a{257} [] a"},
      {"kelvin-does-not-fold",
       "^make$",
       {"ignore-case", "utf", "multiline"},
       "MA\u212aE",
       "k [ignore-case,utf] \u212a"},
      {"stops-at-1024-bytes",
       "ne+dle",
       {},
       std::string(3000, 'x') + "needle",
       "a [] " + std::string(1024, 'b') + "a"},
  };
  for (const Start& row : table) {
    PlantedPair pair(row.fault);
    const Case start = pair.dialects.restore(
        {.patterns = {row.pattern}, .flags = Flags(row.flags), .text = {row.subject}});
    const StoredCase form = pair.dialects.store(pair.shrunk(start).best.single);
    EXPECT_EQ(fmt::format("{} [{}] {}", form.patterns[0], join(form.flags.names(), ","),
                          form.text.content),
              row.form)
        << row.pattern;
  }
}

// An engine that misses on those cases.
template <typename Test>
Evaluate missing_when(Test is_at_fault) {
  return [is_at_fault](std::span<const Case> candidates) {
    std::vector<Differences> outcomes;
    for (const Case& candidate : candidates) {
      Differences& found = outcomes.emplace_back();
      for (size_t i = 0; i < candidate.own_texts.size(); ++i) {
        if (is_at_fault(candidate.only(i)))
          found.push_back({i, Kind::kMiss, {}, {Groups{{{0, 1}}}}});
      }
    }
    return outcomes;
  };
}

TEST(Shrinker, CopiesInAVastPatternShrinkTogether) {
  const DialectPair dialects = dialects_of("pcre2", "pcre2");
  const Evaluate evaluate = missing_when([&](const Case& single) {
    return std::ranges::count(dialects.store(single).patterns[0], '[') >= 100;
  });
  const Case start =
      dialects.restore({.patterns = {join(Strings(130, "(?:[x-z]q)"), "")}, .text = {"x"}});
  const Shrunk result = shrink({start, evaluate({&start, 1})[0].at(0)}, dialects, evaluate, {});
  EXPECT_EQ(dialects.store(result.best.single).patterns[0], join(Strings(100, "[a]"), ""));
}

TEST(Shrinker, DoesNotSlideToASiblingThatHasABugOfItsOwn) {
  const DialectPair dialects = dialects_of("pcre2", "pcre2");
  const Evaluate evaluate = missing_when([&](const Case& single) {
    const Features features = dialects.features(single);
    return features.has({"end"}) || features.has({"last-line-end"}) || features.has({"empty text"});
  });
  const Case start = dialects.restore({.patterns = {"x*\\Z"}, .text = {"xx"}});
  const StoredCase form = dialects.store(
      shrink({start, evaluate({&start, 1})[0].at(0)}, dialects, evaluate, {}).best.single);
  EXPECT_EQ(form.patterns[0] + " on " + form.text.content, "\\Z on a");
}

TEST(Symptom, IsKeptOnlyTowardsTheMatchThatIsLostOrAdded) {
  const auto wrong = [](Kind kind, std::vector<Span> engine, std::vector<Span> reference) {
    return Difference{0, kind, {Groups{std::move(engine)}}, {Groups{std::move(reference)}}};
  };
  const Difference miss = wrong(Kind::kMiss, {}, {{0, 1}});
  const Difference late = wrong(Kind::kSpan, {{1, 2}}, {{0, 1}});
  const Difference early = wrong(Kind::kSpan, {{0, 1}}, {{1, 2}});
  const Difference shorter = wrong(Kind::kSpan, {{0, 1}}, {{0, 2}});
  const Difference longer = wrong(Kind::kSpan, {{0, 2}}, {{0, 1}});
  EXPECT_TRUE(keeps_symptom(late, miss));
  EXPECT_TRUE(keeps_symptom(shorter, miss));
  EXPECT_FALSE(keeps_symptom(miss, shorter));
  EXPECT_FALSE(keeps_symptom(early, miss));
  EXPECT_FALSE(keeps_symptom(shorter, longer));
  EXPECT_FALSE(keeps_symptom(wrong(Kind::kCapture, {{0, 2}, {0, 1}}, {{0, 2}, {1, 2}}),
                             wrong(Kind::kCapture, {{0, 0}, {}}, {{0, 0}, {0, 0}})));

  Difference old = miss;
  old.in_base = true;
  EXPECT_FALSE(keeps_symptom(miss, old));
  Difference of_engine = miss;
  of_engine.wrong = Wrong::kEngine;
  EXPECT_TRUE(keeps_symptom(miss, of_engine));
  EXPECT_FALSE(keeps_symptom(of_engine, miss));

  const auto refused = [](const char* message) {
    return Difference{0, Kind::kRefused, {Reason::kRefused, "", message}, {}};
  };
  EXPECT_TRUE(keeps_symptom(refused("bad escape \\q at 3"), refused("bad escape \\y at 0")));
  EXPECT_FALSE(keeps_symptom(refused("bad escape \\q at 3"), refused("nothing to repeat at 0")));
}

TEST(Shrinker, KeepsABugOfAnotherFamilyThatItMeets) {
  PlantedPair pair("possessive-group-gives-back,empty-group-takes-no-count");
  const Shrunk other =
      pair.shrunk(pair.dialects.restore({.patterns = {"(?:x)?+x"}, .text = {"x"}}));
  EXPECT_EQ(family(other.best.difference.kind), Kind::kMiss);
  ASSERT_EQ(other.met.size(), 1);
  EXPECT_EQ(other.met[0].difference.kind, Kind::kRefused);
}

}  // namespace
}  // namespace harness::test
