#include "oracles/compare.hpp"

#include "model/cost.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

Answer spans(std::vector<Span> groups) { return {Groups{std::move(groups)}}; }
Answer on_lines(std::vector<int64_t> lines) { return {Lines{std::move(lines)}}; }

std::string judged(const Answer& engine, const Answer& reference,
                   const Strictness& strictness = {}) {
  if (!comparable(engine, reference)) return "no answer";
  const auto kind = compare(engine, reference, strictness);
  return kind ? std::string(name(*kind)) : "agree";
}

TEST(Compare, NamesEachKindOfDifference) {
  const Answer none;
  const Answer refused{Reason::kRefused, "SyntaxError", "one wording"};
  const std::vector<std::tuple<Answer, Answer, std::string>> table{
      {none, none, "agree"},
      {spans({{0, 1}, {-1, -1}}), spans({{0, 1}, {-1, -1}}), "agree"},
      {none, spans({{0, 0}}), "miss"},
      {spans({{0, 0}}), none, "extra"},
      {spans({{1, 2}}), spans({{0, 2}}), "span"},
      {spans({{0, 1}}), spans({{0, 2}}), "span"},
      {spans({{0, 1}, {0, 1}, {1, 1}}), spans({{0, 1}, {0, 1}, {-1, -1}}), "capture"},
      {spans({{0, 1}}), spans({{0, 1}, {-1, -1}}), "capture"},
      {{YesOrNo{true}}, spans({{3, 4}}), "agree"},
      {on_lines({1, 3}), on_lines({1, 3}), "agree"},
      {on_lines({1}), on_lines({1, 3}), "miss"},
      {on_lines({1, 2}), on_lines({1, 3}), "miss"},
      {on_lines({1, 2, 3}), on_lines({1, 3}), "extra"},
      {refused, none, "refused"},
      {none, refused, "accepted"},
      {refused, {Reason::kRefused, "SyntaxError", "another wording"}, "agree"},
      {{Reason::kError}, none, "error"},
      {{Reason::kCrash}, {Reason::kCrash}, "crash"},
      {{Reason::kUnsupported}, {Reason::kCrash}, "crash"},
      {none, {Reason::kHang}, "hang"},
      {{Reason::kHang}, {Reason::kHang}, "no answer"},
      {{Reason::kCrash, "out of memory"}, {Reason::kHang}, "no answer"},
      {{Reason::kCrash, "SIGSEGV"}, {Reason::kHang}, "crash"},
      {{Reason::kLimit}, none, "limit"},
      {{Reason::kLimit}, {Reason::kLimit}, "no answer"},
      {{Reason::kUnsupported}, none, "no answer"},
  };
  for (const auto& [engine, reference, expected] : table)
    EXPECT_EQ(judged(engine, reference), expected)
        << show(engine) << " against " << show(reference);
}

TEST(Compare, IsOnlyAsStrictAsBothSidesPromise) {
  EXPECT_EQ(judged(spans({{0, 1}, {0, 1}}), spans({{0, 1}}), {Keeps::kSpan}), "agree");
  EXPECT_EQ(judged(spans({{0, 1}}), spans({{0, 2}}), {Keeps::kSpan}), "span");
  EXPECT_EQ(judged(spans({{0, 1}}), spans({{0, 2}}), {Keeps::kStart}), "agree");
  EXPECT_EQ(
      judged({Matches{{{0, 1}, {1, 1}}}}, {Matches{{{0, 1}}}}, {Keeps::kSpan, false, &kAllMatches}),
      "span");
  const Answer one{Reason::kRefused, "RegexpError"};
  const Answer other{Reason::kRefused, "ArgumentError"};
  EXPECT_EQ(judged(one, other), "agree");
  EXPECT_EQ(judged(one, other, {Keeps::kCaptures, true}), "error");
}

TEST(Compare, GivingUpIsAFaultOnlyOnASmallCase) {
  const auto small = [](const char* pattern, size_t length) {
    return is_small({{parse(pattern, catalog().notation())}}, {std::string(length, 'a')},
                    Kind::kHang);
  };
  EXPECT_TRUE(small("a+b", 300));
  EXPECT_TRUE(small("(a*)*b", 3));
  EXPECT_FALSE(small("(a*)*b", 30));
  EXPECT_FALSE(small("a*a*a*b", 4000));
  EXPECT_FALSE(small("(?R)?a", 1));
}

}  // namespace
}  // namespace harness::test
