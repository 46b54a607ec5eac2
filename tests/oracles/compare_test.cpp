#include "oracles/compare.hpp"

#include "model/cost.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

Answer spans(std::vector<int64_t> places) { return {Outcome::kSpans, std::move(places)}; }
Answer on_lines(std::vector<int64_t> places) { return {Outcome::kLines, std::move(places)}; }

std::string judged(const Answer& engine, const Answer& reference,
                   const Strictness& strictness = {}) {
  if (!comparable(engine, reference)) return "no answer";
  const auto kind = compare(engine, reference, strictness);
  return kind ? std::string(name(*kind)) : "agree";
}

TEST(Compare, NamesEachKindOfDifference) {
  const Answer none;
  const Answer refused{Outcome::kRefused, {}, "SyntaxError", "one wording"};
  const std::vector<std::tuple<Answer, Answer, std::string>> table{
      {none, none, "agree"},
      {spans({0, 1, -1, -1}), spans({0, 1, -1, -1}), "agree"},
      {none, spans({0, 0}), "miss"},
      {spans({0, 0}), none, "extra"},
      {spans({1, 2}), spans({0, 2}), "span"},
      {spans({0, 1}), spans({0, 2}), "span"},
      {spans({0, 1, 0, 1, 1, 1}), spans({0, 1, 0, 1, -1, -1}), "capture"},
      {spans({0, 1}), spans({0, 1, -1, -1}), "capture"},
      {{Outcome::kMatch}, spans({3, 4}), "agree"},
      {on_lines({1, 3}), on_lines({1, 3}), "agree"},
      {on_lines({1}), on_lines({1, 3}), "miss"},
      {on_lines({1, 2}), on_lines({1, 3}), "miss"},
      {on_lines({1, 2, 3}), on_lines({1, 3}), "extra"},
      {refused, none, "refused"},
      {none, refused, "accepted"},
      {refused, {Outcome::kRefused, {}, "SyntaxError", "another wording"}, "agree"},
      {{Outcome::kError}, none, "error"},
      {{Outcome::kCrash}, {Outcome::kCrash}, "crash"},
      {{Outcome::kUnsupported}, {Outcome::kCrash}, "crash"},
      {none, {Outcome::kHang}, "hang"},
      {{Outcome::kHang}, {Outcome::kHang}, "no answer"},
      {{Outcome::kCrash, {}, "out of memory"}, {Outcome::kHang}, "no answer"},
      {{Outcome::kCrash, {}, "SIGSEGV"}, {Outcome::kHang}, "crash"},
      {{Outcome::kLimit}, none, "limit"},
      {{Outcome::kLimit}, {Outcome::kLimit}, "no answer"},
      {{Outcome::kUnsupported}, none, "no answer"},
  };
  for (const auto& [engine, reference, expected] : table)
    EXPECT_EQ(judged(engine, reference), expected)
        << show(engine) << " against " << show(reference);
}

TEST(Compare, IsOnlyAsStrictAsBothSidesPromise) {
  EXPECT_EQ(judged(spans({0, 1, 0, 1}), spans({0, 1}), {Keeps::kSpan}), "agree");
  EXPECT_EQ(judged(spans({0, 1}), spans({0, 2}), {Keeps::kSpan}), "span");
  EXPECT_EQ(judged(spans({0, 1}), spans({0, 2}), {Keeps::kStart}), "agree");
  EXPECT_EQ(judged(spans({0, 1, 1, 1}), spans({0, 1}), {Keeps::kSpan, false, true}), "span");
  const Answer one{Outcome::kRefused, {}, "RegexpError"};
  const Answer other{Outcome::kRefused, {}, "ArgumentError"};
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
