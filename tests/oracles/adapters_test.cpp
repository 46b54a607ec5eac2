// Each bundled adapter against what its engine documents: offsets, iteration, encodings and limits.
#include "oracles/detection/engine_tester.hpp"
#include "oracles/plugins/support.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

struct Asked {
  explicit Asked(const std::string& engine)
      : tester(tests, prepare_engine(catalog(), engine, {scratch.path()}), {scratch.path()}) {}

  std::string operator()(const std::string& pattern, const std::string& subject,
                         const Strings& flags = {}, uint64_t offset = 0) {
    return show(tester.ask_exactly(pattern, subject, flags, offset));
  }

  Scratch scratch;
  CapabilityTests tests{catalog()};
  EngineTester tester;
};

std::string times(size_t count, const std::string& piece) {
  return join(Strings(count, piece), "");
}

class Adapters : public ::testing::TestWithParam<std::string> {
 protected:
  // These two are large, so the tests do not install them.
  void SetUp() override {
    if ((GetParam() == "java" && !find_program("javac")) ||
        (GetParam() == "node" && !find_program("node")))
      GTEST_SKIP() << GetParam() << " is not installed";
  }
};

TEST_P(Adapters, KeepToWhatTheirEnginesDocument) {
  Asked ask(GetParam());
  const Dialect& dialect = ask.tester.engine().dialect;
  EXPECT_EQ(ask("\\bb", "ab", {}, 1), "nomatch");
  EXPECT_EQ(ask("\\Bb", "ab", {}, 1), "(1,2)");
  EXPECT_EQ(ask("^b", "a\nb", {"multiline"}, 2), "(2,3)");
  EXPECT_EQ(ask("$", "ab", {}, 2), "(2,2)");
  EXPECT_EQ(ask("b", "\ufeffb", {"utf"}), "(3,4)");
  EXPECT_EQ(ask("a*", "baab", {"all"}), "(0,0)(1,3)(3,3)(4,4)");
  EXPECT_EQ(ask("^a", "aa", {"all"}), "(0,1)");
  if (dialect.syntax.has(Construct::kSearchStart)) {
    EXPECT_EQ(ask("\\Gb", "ab", {}, 1), "(1,2)");
  }
  if (!has(dialect.topics, std::pair<const std::string, std::string>("preference", "longest"))) {
    const auto stance = dialect.topics.find("iteration");
    const bool retries = stance != dialect.topics.end() && stance->second.starts_with("retries");
    EXPECT_EQ(ask("|a", "a", {"all"}), retries ? "(0,0)(0,1)(1,1)" : "(0,0)(1,1)");
  }

  // A limit is no answer, where a refusal would be a difference.
  const std::string deep = times(5000, "(?:") + "a" + times(5000, ")");
  const std::multimap<std::string, std::pair<std::string, std::string>> beyond{
      {"pcre2", {deep, "a"}},
      {"pcre2", {"(?<=a{60000}a{60000})b", "a"}},
      {"oniguruma", {times(33000, "()"), "a"}},
      {"ruby", {deep, "a"}},
      {"ruby", {times(33000, "()"), "a"}},
      {"node", {times(33000, "()"), "a"}},
      {"perl", {deep, "a"}},
      {"python", {deep, "a"}},
      {"boost", {deep, "a"}},
      {"java", {"(a+)+\\1b", times(40, "a")}}};
  for (auto [row, end] = beyond.equal_range(GetParam()); row != end; ++row)
    EXPECT_EQ(ask(row->second.first, row->second.second), "limit")
        << row->second.first.substr(0, 30);
  EXPECT_TRUE(ask("Stack overflow too large(", "a").starts_with("refused"));
}

INSTANTIATE_TEST_SUITE_P(Bundled, Adapters,
                         ::testing::Values("pcre2", "pcre2-jit", "re2", "oniguruma", "boost",
                                           "std-regex", "glibc", "python", "perl", "ruby", "node",
                                           "java"));

TEST(Plugins, KeepInvalidTextFromEnginesThatForbidIt) {
  for (const char* engine : {"oniguruma", "glibc", "tre"}) {
    Asked ask(engine);
    for (const char* subject :
         {"\xff", "\x80", "\xc3", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
      EXPECT_EQ(ask("", subject, {"utf"}), "unsupported") << engine << ' ' << visible(subject);
      EXPECT_EQ(ask("", subject), "(0,0)") << engine << ' ' << visible(subject);
    }
  }
  for (int first = 0; first < 256; ++first) {
    for (const int second : {0x00, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0}) {
      for (const char* rest : {"", "\x80", "\xbf\xbf", "\x80z"}) {
        const std::string text =
            std::string{static_cast<char>(first), static_cast<char>(second)} + rest;
        EXPECT_EQ(plugin::is_well_formed(text), is_utf8(text)) << visible(text);
      }
    }
  }
}

TEST(Plugins, ThatAlwaysReadUtf8AreSteppedByCharacters) {
  const Scratch scratch;
  Engine engine = prepare_engine(catalog(), "oniguruma", {scratch.path()});
  std::erase(engine.dialect.flags, "utf");
  engine.dialect.always.emplace_back("utf");
  const Case question{query_with({"all"}), {{"é"}}};
  Heartbeat heartbeat;
  for (Heartbeat* watched : {&heartbeat, static_cast<Heartbeat*>(nullptr)}) {
    Side side(engine, {scratch.path(), watched});
    EXPECT_EQ(show(side.ask(question, {""}, Patience::kLong).front()), "(0,0)(2,2)");
  }
}

TEST(Probes, ThatCanAbandonASubjectStillAnswerTheOthers) {
  const Scratch scratch;
  Engine engine = prepare_engine(catalog(), "python", {scratch.path()});
  engine.description.timeout = 0.3;
  Side side(engine, {scratch.path()});
  const Case question{{}, {{"ab"}, {times(60, "a")}, {"b"}}};
  const auto answers = [&](Patience patience) {
    Strings shown;
    for (const Answer& answer : side.ask(question, {"(?:a|a)+b"}, patience))
      shown.push_back(show(answer));
    return shown;
  };
  EXPECT_EQ(answers(Patience::kShort), (Strings{"(0,2)", "hang", "nomatch"}));
  // A hang is confirmed with the whole timeout.
  EXPECT_EQ(answers(Patience::kLong), Strings(3, "hang"));
}

}  // namespace
}  // namespace harness::test
