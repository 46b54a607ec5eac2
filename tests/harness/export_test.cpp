// Exports are run for real wherever the program that reads them is at hand.
#include "harness/ledger/entry.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

// Whatever would end a string, a here-document or a word, or run something.
constexpr std::string_view kHostile = "\"'`$(touch pwned)#{1}@x%s\\u0022?\?/\nEND\n\té";

Entry entry_of(const std::string& engine, const std::string& reference, StoredCase stored,
               const std::string& right = "(1,2)") {
  return {.id = engine,
          .engine = {engine},
          .reference = {reference},
          .cases = {{{std::move(stored), Kind::kMiss, "nomatch", right}}},
          .why = std::string(kHostile)};
}

void record(const Folder& folder, const Entry& entry) {
  folder.write("regressions/" + entry.id + ".toml", write_entry(entry));
}

TEST(Export, ShellReproducersGiveTheEnginesOwnAnswers) {
  const std::string subject(kHostile);
  const auto end = std::to_string(subject.size() - 2);
  for (const char* engine : {"python", "perl", "ruby", "oniguruma", "glibc", "tre"}) {
    const Folder folder;
    const std::string pattern = print(literals(subject.substr(0, subject.size() - 2)),
                                      catalog().engine(engine).dialect.syntax);
    record(folder, entry_of(engine, "pcre2",
                            {.patterns = {"(" + pattern + ")(Z)?"},
                             .flags = Flags({"ignore-case", "utf"}),
                             .text = {subject}}));
    const Ran ran = folder.shell("harness export shell > out.sh && bash out.sh; ls");
    EXPECT_TRUE(says(ran.out, fmt::format("\n(0,{0})(0,{0})(-1,-1)\n", end))) << engine << ran;
    EXPECT_TRUE(says(ran.out, "\n 2: <unset>\n")) << ran;
    EXPECT_EQ(ran.out.find("\npwned\n"), std::string::npos);
    EXPECT_EQ(folder.read("out.sh").find(HARNESS_BUILD_DIR), std::string::npos);
  }
}

TEST(Export, ShellReproducersDoEachOperation) {
  struct Reproduced {
    std::string engine;
    Strings flags;
    Strings patterns;
    std::string printed;
    std::string replacement{};
    uint64_t limit = 0;
  };
  const std::vector<Reproduced> rows{
      {"python", {"whole"}, {"a|a[^x]*"}, "(0,7)"},
      {"python", {"region"}, {"b[^x]*"}, "(1,5)", "", 2},
      {"python", {"replace", "all"}, {"b"}, R"('aéb"\\$\néb')", R"(é\g<0>)"},
      {"python", {"split"}, {"b"}, R"(['a', '"\\$\nb'])", "", 2},
      {"perl", {"all", "with-groups"}, {"(a)?b"}, "(0,2)(0,1) (6,7)(-1,-1)"},
      {"perl", {"replace"}, {"(b)"}, R"("ab@{[die]}$\"\\$\nb")", R"(${1}@{[die]}\$)"},
      {"perl", {"split"}, {R"(\$|(\n))"}, R"(["ab\"\\", -, "", "\n", "b"])"},
      {"ruby", {"last"}, {"b"}, "(6,7)"},
      {"ruby", {"names"}, {"(?<x>a)(?<y>b)"}, "(0,2)(0,1)(1,2)"},
      {"ruby", {"replace"}, {"b"}, R"("a\#{b}\"\\$\nb")", R"(#{\0})"},
      {"oniguruma", {"all"}, {"b"}, "(1,2)(6,7)"},
      {"oniguruma", {"prefix"}, {"b"}, "nomatch"},
      {"oniguruma", {"set"}, {R"(")", "z", "a"}, "patterns 1, 3"},
      {"glibc", {"all"}, {"$|b"}, "(1,2)(6,7)(7,7)"},
      {"pcre2", {"partial", "prefix"}, {"a[^x]*x"}, R"(Partial match: ab"\$\x0ab)"},
      {"pcre2", {"replace", "all", "utf"}, {"b"}, R"("ab,é\"\\$\nb,é")", "$0,é"},
  };
  for (const Reproduced& row : rows) {
    const Folder folder;
    record(folder, entry_of(row.engine, "spec",
                            {.patterns = row.patterns,
                             .flags = Flags(row.flags),
                             .text = {"ab\"\\$\nb"},
                             .replacement = row.replacement,
                             .limit = row.limit}));
    const Ran ran = folder.shell("harness export shell | bash");
    EXPECT_TRUE(says(ran.out, "\n" + row.printed + "\n")) << row.engine << ran;
  }
}

TEST(Export, AFormatLeavesOutAnOperationThatItCannotSay) {
  const Folder folder;
  const auto exported = [&](const std::string& format, const Strings& flags) {
    record(folder, entry_of("pcre2-dfa", "pcre2",
                            {.patterns = {"b"}, .flags = Flags(flags), .text = {"b"}}, "(0,1)"));
    return folder.harness({"export", format});
  };
  EXPECT_TRUE(says(exported("regex-test", {"prefix"}).out, "\nanchored = true\n"));
  EXPECT_TRUE(says(exported("regex-test", {"whole"}).errors, "no way to say `whole`"));
  EXPECT_TRUE(
      says(exported("regex-test", {"partial", "prefix"}).errors, "no way to say `partial`"));
  EXPECT_TRUE(says(exported("pcre2test", {"whole"}).out, ",dfa,anchored,endanchored\n"));
  EXPECT_TRUE(says(exported("pcre2test", {"replace", "all"}).errors, "no way to say `replace`"));
}

TEST(Export, ASearchIsReproducedInAFolderOfItsOwn) {
  const Folder folder;
  record(folder, entry_of("grep", "rg",
                          {.patterns = {"-'\\$\\("},
                           .flags = Flags({"ignore-case"}),
                           .text = {"%s\n-'$(\\n\n", "sub dir/a.txt"}},
                          "lines 2"));
  const Ran ran = folder.shell("harness export shell | bash | grep -ac 'sub dir/a.txt.2:'; ls");
  EXPECT_EQ(ran.out, "2\nregressions\n") << ran;
}

TEST(Export, AProbeWithNoTemplateIsRunOnOneRequest) {
  const Folder folder;
  folder.write("harness.toml",
               "[engine.mine]\nadapter = 'probe'\ncommand = ['perl', '{home}/probes/probe.pl']\n");
  record(folder, entry_of("mine", "pcre2", {.patterns = {"b"}, .text = {"ab"}}));
  EXPECT_TRUE(says(folder.shell("harness export shell | bash").out, "\n1\t1,2\n"));
}

TEST(Export, Pcre2testReadsAnyBytesAndAnotherDialectsPattern) {
  const Folder folder;
  record(folder, entry_of("pcre2-jit", "pcre2",
                          {.patterns = {"/\n\xff ."},
                           .flags = Flags({"dotall"}),
                           .offset = 1,
                           .text = {"a/\n\xff \n"}}));
  record(folder, entry_of("python", "pcre2", {.patterns = {"\\u00e9?\\Z"}, .text = {""}}));
  const Ran ran = folder.shell("harness export pcre2test | pcre2test -q");
  EXPECT_TRUE(says(ran.out, " 0: /\\x0a\\xff \\x0a\n"));
  EXPECT_TRUE(says(ran.out, "/\\xe9?\\z/utf,ucp,"));
  EXPECT_TRUE(says(ran.out, " 0: \n"));
  EXPECT_EQ(ran.out.find("**"), std::string::npos) << ran;
}

TEST(Export, TomlFormatsReadBackAsTheCase) {
  const Folder folder;
  const std::string text(kHostile);
  record(folder,
         entry_of("re2", "pcre2",
                  {.patterns = {"(a)?\""}, .flags = Flags({"utf", "dotall"}), .text = {text}},
                  "(0,1)(-)"));
  record(
      folder,
      entry_of("rg", "grep",
               {.patterns = {"a b."}, .flags = Flags({"fixed", "word"}), .text = {text, "a.txt"}},
               "lines 1"));
  const Ran regex = folder.harness({"export", "regex-test"});
  EXPECT_TRUE(says(regex.errors, "rg is left out"));
  const toml::table tests = parse_toml(regex.out, "export");
  EXPECT_EQ(tests["test"][0]["regex"], "(?s)(a)?\"");
  EXPECT_EQ(tests["test"][0]["haystack"], text);
  EXPECT_TRUE(says(regex.out, "matches = [[[0, 1], []]]\nmatch-limit = 1\n"));
  const toml::table queries = parse_toml(folder.harness({"export", "fcs"}).out, "export");
  EXPECT_EQ(queries["query"][0]["q"], "a b\\.");
  EXPECT_EQ(queries["query"][0]["word"], true);
  EXPECT_EQ(queries["query"][0]["why"], text);
}

TEST(Export, ATemplateThatWouldChangeTheCaseOrHasAMistakeIsRefused) {
  const Folder folder;
  record(folder, entry_of("ruby", "pcre2",
                          {.patterns = {"#b"}, .flags = Flags({"dotall"}), .text = {"ab"}}));
  const auto with = [&](const std::string& text) {
    folder.write("t", text);
    return folder.harness({"export", "t", "ruby"});
  };
  EXPECT_EQ(with("\xef\xbb\xbf{{pattern|ruby}} "
                 "{{#dotall}}m{{/dotall}}{{^dotall}}-{{/dotall}}\r\n{{{match}}}")
                .out,
            "\\u{23}b m\n{b}\n");
  for (const auto& [text, complaint] : {std::pair("{{pattern}}", "no way to say `dotall`"),
                                        {"\n{{patern}}", "t:2: there is no value `patern`"},
                                        {"{{pattern|rubby}}", "did you mean `ruby`"},
                                        {"{{#dotall}}", "{{/dotall}} is missing"},
                                        {"{{>t}}", "includes itself"}}) {
    const Ran ran = with(text);
    EXPECT_EQ(ran.status, 2) << text;
    EXPECT_TRUE(says(ran.errors, complaint));
  }
}

TEST(Export, TheKnownDifferencesPageGoesStale) {
  const Folder folder;
  const Strings write{"export", "markdown", "--output", "page.md"};
  Entry entry = entry_of("re2", "pcre2", {.patterns = {"a|b"}, .text = {"<b>"}});
  record(folder, entry_of("python", "pcre2", {.patterns = {"must agree"}}));
  entry.known = "on purpose";
  record(folder, entry);
  EXPECT_EQ(folder.harness(write + Strings{"--check"}).status, 1);
  ASSERT_EQ(folder.harness(write).status, 0);
  const std::string page = folder.read("page.md");
  EXPECT_TRUE(says(page, "a\\|b"));
  EXPECT_EQ(page.find("must agree"), std::string::npos);
  EXPECT_EQ(folder.harness(write + Strings{"--check"}).status, 0);
  entry.known = "another reason";
  record(folder, entry);
  EXPECT_EQ(folder.harness(write + Strings{"--check"}).status, 1);
  EXPECT_EQ(folder.read("page.md"), page);
}

TEST(Export, TakesAReportsFindings) {
  const Folder folder;
  folder.write("harness.toml", "[engine.re2]\ntopics = { dollar = '' }\n");
  ASSERT_EQ(
      folder.report({"shrink", "--engine", "re2", "--pattern", "a$", "--subject", "a\n"}).status,
      1);
  EXPECT_TRUE(says(folder.harness({"export", "pcre2test", "--report", "report.json"}).out, "$/"));
  EXPECT_EQ(folder.harness({"export", "pcre2test"}).status, 2);
}

}  // namespace
}  // namespace harness::test
