// An engine's own tests as seeds.
#include "harness/seeds/test_file.hpp"
#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

// Each test as "pattern [options] offset subject|subject", and then what was left out.
Strings read_as(const std::string& name, const std::string& content) {
  const Folder folder;
  folder.write(name, content);
  const TestFile file = read_test_file(folder.path() / name).value();
  Strings lines;
  for (const WrittenTest& test : file.tests) {
    lines.push_back(fmt::format("{} [{}] {} {}", join(test.patterns, " "),
                                join(test.options.names(), ","), test.offset,
                                join(test.subjects, "|")));
  }
  for (const auto& [reason, subjects] : file.left_out)
    lines.push_back(fmt::format("{} {}", subjects, reason));
  return lines;
}

TEST(TestFiles, Pcre2test) {
  const std::vector<std::pair<std::string, Strings>> rows{
      {"# note\n/a/im,utf\n  x \n\\= Expect no match\n  \\x{e9}\\t\\101\\$\n\n!b!",
       {"a [ignore-case,multiline,utf] 0 x|é\tA$", "b [] 0 "}},
      {"/a/\r\n  \\x{e9}\\xff\r\n  \\\r\n  \\x{100}\r\n",
       {"a [] 0 \xe9\xff|", "1 with an escape that is malformed or too wide for 8 bits"}},
      {"/a\\/\n\nb/xx,aftertext\nc", {"a\\/\n\nb [extended,extended-more] 0 c"}},
      {"/a/\\\n", {"a\\ [] 0 "}},
      {"/a/g\nb\\=notbol,offset=1\n\\[c\\n]{2}d\\=ph",
       {"a [all,not-bol] 1 b", "a [all,partial,partial-hard] 0 c\nc\nd"}},
      {"#pattern newline=cr,ucp\n/a/-ucp,newline=CRLF\n\n/b/",
       {"a [newline-crlf] 0 ", "b [newline-cr,ucp] 0 "}},
      {"/61 'b c'62/hex\n\n/\\[ab]{2}/expand,subject_literal\n\\n",
       {"ab cb [] 0 ", "abab [] 0 \\n"}},
      {"/a/push\n/b/push\n#pop\n  b\n\n/*.c/convert=glob\n",
       {"a [] 0 ", "b [] 0 ", "1 for a pattern that is converted from another syntax",
        "1 for a saved pattern"}},
      {"/a/\n\\[b]{4000000000}", {"1 over 64 KiB"}}};
  for (const auto& [content, tests] : rows)
    EXPECT_EQ(read_as("testinput1", content), tests) << content;
}

TEST(TestFiles, RegexTestAndAtt) {
  EXPECT_EQ(read_as("a.toml", R"(test = [
    { regex = 'a', haystack = 'xyz', bounds = [1, 2], case-insensitive = true, matches = [] },
    { regex = 'b', haystack = '\xFF\n', unescape = true, unicode = false, match-limit = 1 },
    { regex = ['c', 'd'], haystack = '\n', anchored = true, bounds = { start = 0, end = 2 } }])"),
            (Strings{"a [all,ignore-case,ucp,utf] 1 xy", "b [] 0 \xff\n",
                     "c d [anchored,set,ucp,utf] 0 \\n"}));
  EXPECT_EQ(read_as("a.dat",
                    "NOTE\tx\n# x\nBE\ta*\t\tNULL\t(0,0)\n:label:E\tSAME\tb\t(0,0)\n"
                    "{Ein$\t\\.\\n\t\\x41\tNOMATCH\n}\nB\t\\(a\\)\ta\t(0,1)\n"),
            (Strings{"a* [] 0 |b", "\\.\n [ignore-case,multiline] 0 A",
                     "1 for basic or shell syntax only"}));
}

TEST(TestFiles, BadInputNamesTheFileAndTheLine) {
  const Folder folder;
  for (const auto& [name, content, message] : std::vector<std::array<std::string, 3>>{
           {"testinput", "/a/\n\nabc\n", "testinput:3: not pcre2test input: a pattern must start"},
           {"a.pcre2test", "\n/a\n  a\n",
            "a.pcre2test:2: not pcre2test input: the pattern has no closing"},
           {"b.pcre2test", "# nothing\n", "b.pcre2test holds no test"},
           {"a.toml", "[package]\n", "a.toml: not a regex-test file"},
           {"b.toml", "\n[[test]]\nregex = 'a'\n",
            "b.toml:3: a test needs a `regex` and a `haystack`"},
           {"c.toml", "[[test]]\nregex = 'a'\nhaystack = ''\nbounds = [0, 1]",
            "c.toml:4: `bounds` takes"},
           {"a.dat", "\nE\ta\n", "a.dat:2: not an AT&T test: it needs"},
           {"b.dat", "E\tSAME\ta\t(0,1)\n", "b.dat:1: not an AT&T test: SAME"}}) {
    folder.write(name, content);
    const Ran ran = folder.harness({"--engine", "pcre2", "--source", "tests", "--seed-file", name});
    EXPECT_EQ(ran.status, 2);
    EXPECT_TRUE(says(ran.errors, message));
  }
  folder.write("list.dat", "a+\n");
  EXPECT_FALSE(read_test_file(folder.path() / "list.dat").has_value());
}

// The engine is wrong only with a flag, a pattern and a subject that the generator would not make.
TEST(TestFiles, AreRunAsWrittenAndMutatedWithTheirFlagsAndSubjects) {
  const Folder folder;
  folder.write("probe.py", R"(import sys
print("build\tversion=1\toffsets=bytes\tanswers=spans", flush=True)
for line in sys.stdin:
    request, flags, _, pattern, *subjects = line.rstrip("\n").split("\t")
    buggy = sys.argv[1] == "buggy" and "dotall" in flags and b"zq".hex() in pattern
    answers = ["-" if buggy and text == b"key word".hex() else "0,0" for text in subjects]
    print(request, *answers, sep="\t", flush=True)
)");
  folder.write("harness.toml", R"([engine.mine]
adapter = "probe"
command = ["python3", "./probe.py", "{path}"]
flags = ["dotall"]
)");
  folder.write("own/testinput", "/zq+|x/s,firstline\n  key word\n  other\n");
  const Strings run{"--engine", "mine@buggy", "--reference", "mine@sound", "--seed-file", "own",
                    "--seed",   "1",          "--jobs",      "1",          "--generate",  "40"};
  for (const std::string source : {"tests", "seeds"}) {
    const Ran ran = folder.report(run + Strings{"--source", source});
    EXPECT_TRUE(says(ran.out, "own: 2 of 2 test subjects used, 2 of them without a flag"));
    ASSERT_EQ(ran.status, 1) << ran;
    EXPECT_TRUE(says(gist(ran.findings()[0]), "[dotall] key word"));
    EXPECT_EQ(
        folder.shell(ran.findings()[0]["replay"].get<std::string>() + " --no-opinions").status, 1);
  }
  EXPECT_TRUE(says(folder.harness(run + Strings{"--json", "own/testinput"}).errors, "a seed file"));
}

}  // namespace
}  // namespace harness::test
