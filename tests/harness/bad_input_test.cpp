// Bad input and broken set-ups. Each must be exit status 2 with the cause, and never a green run.
#include "tests/helpers/planted.hpp"

namespace harness::test {
namespace {

void expect_refusal(const Ran& ran, const std::string& words) {
  EXPECT_EQ(ran.status, 2) << ran;
  EXPECT_TRUE(says(ran.errors, words));
}

TEST(BadInput, OnTheCommandLine) {
  const Folder folder;
  folder.write("empty/blank.txt", "\n");
  folder.write("not-a-library.so", "text");
  folder.write("deep.json",
               "{\"format\":" + std::string(200000, '[') + std::string(200000, ']') + "}");
  const std::string report = HARNESS_SOURCE_DIR "/tests/data/report-0.1.0.json";
  const std::vector<std::pair<Strings, std::string>> table{
      {{"--genrate", "5"}, "did you mean `--generate`?"},
      {{"replya"}, "did you mean `replay`?"},
      {{"--engine", "pcre2-jti"}, "did you mean `pcre2-jit`?"},
      {{"--seed", "-1"}, "--seed takes a whole number"},
      {{"--seed", "18446744073709551616"}, "--seed takes a whole number"},
      {{"--jobs", "0"}, "--jobs takes a whole number from 1"},
      {{"--time", "0"}, "--time takes"},
      {{"--shard", "3/2"}, "--shard takes K/N"},
      {{"--source", "gramar"}, "did you mean `grammar`?"},
      {{"--accept", " "}, "cannot be empty"},
      {{"--engine", "rg", "--reference", "pcre2"}, "cannot be paired"},
      {{"--engine", "rg@./nothing"}, "there is no file"},
      {{"--engine", "rg@no-such-program"}, "apt-get install ripgrep"},
      {{"--engine", "pcre2@./not-a-library.so"}, "not-a-library.so"},
      {{"--engine", "grep", "--corpus", "nowhere"}, "is not a folder"},
      {{"--engine", "grep", "--corpus", "empty"}, "holds no readable text"},
      {{"--engine", "pcre2", "--only", "no pattern holds this"}, "--only selects none"},
      {{"--engine", "grep", "--source", "axes"}, "no case was run"},
      {{"--engine", "pcre2", "--source", "grammar", "--generate", "0"}, "no case was run"},
      {{"--engine", "pcre2", "--json", "empty"}, "it is a folder"},
      {{"--engine", "pcre2", "--regressions", "not-a-library.so"}, "must be a folder"},
      {{"replay", "not-a-library.so"}, "is not a report"},
      {{"replay", "deep.json"}, "nested deeper than the limit of 64"},
      {{"replay", report, "--suite", "planted-vs-pcre"}, "did you mean `planted-vs-pcre2`?"},
      {{"--config", "/dev/zero"}, "it must be under 256 MiB"},
      {{"shrink", "--engine", "pcre2-jit", "--pattern", "(*NO_JIT)a", "--subject", "a"},
       "nothing was compared"},
      {{"shrink", "--engine", "pcre2", "--pattern", "a", "--subject", "a", "--flags", "ignorecase"},
       "did you mean `ignore-case`?"},
      {{"shrink", "--engine", "pcre2", "--pattern", std::string(300, '('), "--subject", "a"},
       "nested deeper than the limit of 250"},
  };
  for (const auto& [arguments, words] : table) expect_refusal(folder.harness(arguments), words);
}

TEST(BadInput, InTheProjectFileNameItsLine) {
  const Folder folder;
  const std::vector<std::pair<std::string, std::string>> table{
      {"[[suite]]\nengine = 'pcre2'\nrefrence = 'pcre2'\n",
       "harness.toml:3: unknown key `refrence`; did you mean `reference`?"},
      {"[[suite]]\nengin = 'pcre2'\n",
       "harness.toml:2: unknown key `engin`; did you mean `engine`?"},
      {"[[suite]]\nengine = 'pcre3'\n", "harness.toml:2: there is no engine `pcre3`"},
      {"[suite]\nengine = 'pcre2'\n",
       "harness.toml:1: `suite` must be a list of tables, each under [[suite]]"},
      {"[[suite]]\nengine = 'pcre2'\ngenerate = '5'\n",
       "harness.toml:3: `generate` must be a whole number"},
      {"\n[[suite]\n", "harness.toml:2: not valid TOML"},
      {"[engine.a]\nextends = 'b'\n[engine.b]\nextends = 'a'\n", "extends itself"},
      {"[engine.a]\nextends = 'grep'\nbuild = 'make all'\n",
       "harness.toml:3: `build` goes through no shell"},
      {"[engine.a]\nadapter = 'plugn'\n",
       "harness.toml:2: `adapter` cannot be `plugn`; did you mean `plugin`?"},
      {"# nothing yet\n", "has no [[suite]]"},
      {std::string("\xff\xfe[\0[\0", 6), "save it as UTF-8"},
      {"a" + join(Strings(100000, ""), ".a") + " = 1\n", "more than 256 parts"},
  };
  for (const auto& [text, words] : table) {
    folder.write("harness.toml", text);
    expect_refusal(folder.harness({}), words);
  }
}

TEST(BadInput, AToolThatCannotSearchIsNotGreen) {
  const Folder folder;
  const auto with_script = [&](const std::string& script, const std::string& reference) {
    folder.write("tool.sh", script);
    folder.write("harness.toml",
                 "[engine.tool]\nadapter = 'command'\ndialect = 'grep'\ncommand = ['sh', "
                 "'./tool.sh', '{patterns}']\n");
    return folder.harness({"--engine", "tool", "--reference", reference, "--source", "grammar",
                           "--generate", "60", "--seed", "1", "--no-opinions"});
  };
  expect_refusal(with_script("echo 'licence expired' >&2; exit 3", "grep"), "licence expired");
  expect_refusal(with_script("echo 'Searching...'", "grep"), "not a hit");
  expect_refusal(with_script("exit 1", "tool"), "neither side ever matched");
}

TEST(BadInput, ASuiteThatMostlySkipsIsNotGreen) {
  const Folder folder;
  folder.write("probe.sh", R"(printf 'build\tversion=1\toffsets=bytes\n'
while IFS= read -r line; do
  answer=$'\t0,0'; tabs=${line//[!$'\t']}
  for ((i = 4; i < ${#tabs}; i++)); do answer+=$'\tlimit'; done
  printf '%s%s\n' "${line%%$'\t'*}" "$answer"
done
)");
  folder.write("harness.toml",
               "[engine.weak]\nadapter = 'probe'\ncommand = ['bash', 'probe.sh']\n");
  expect_refusal(folder.harness({"--engine", "weak", "--reference", "weak", "--source", "grammar",
                                 "--generate", "60", "--seed", "1"}),
                 "most checks were skipped");
}

TEST(BadInput, AListLosesOnlyTheBlanksThatNobodyMeant) {
  const Folder folder;
  folder.write("list.txt", "a+ \t\rb\\ \r\n  \n c\n# note\n");
  EXPECT_EQ(read_list(folder.path() / "list.txt"), (Strings{"a+", "b\\ ", " c"}));
}

TEST(BadInput, FilesReadAlikeHoweverTheyWereSaved) {
  const std::map<std::string, std::string> files{
      {"harness.toml",
       "# ours\n[[suite]]\nengine = 'pcre2'\nreference = 'pcre2'\nsources = ['seeds', "
       "'regressions']\nseeds = ['seeds.txt']\n"},
      {"seeds.txt", "^q+w$\n\n# a comment\n(z|y)x\n"},
      {"regressions/a.toml",
       "[[entry]]\nengine = 'pcre2'\nreference = 'pcre2'\npattern = 'a$'\nsubject = "
       "'''a\n'''\nknown = 'old'\n"}};
  const auto saved_as = [&](const std::string& start, const std::string& line_end, bool ended) {
    const Folder folder;
    for (const auto& [file, text] : files) {
      const auto parts = split(std::string_view(text).substr(0, text.size() - 1), "\n");
      folder.write(file, start + join(Strings(parts.begin(), parts.end()), line_end) +
                             (ended ? line_end : ""));
    }
    Json suite = folder.report({"--seed", "1"}).suite();
    return Json::array({suite.at("constructs"), suite.at("matched"), suite.at("findings")});
  };
  const Json clean = saved_as("", "\n", true);
  EXPECT_EQ(clean[2].size(), 1);
  EXPECT_EQ(saved_as(std::string(kByteOrderMark), "\n", true), clean);
  EXPECT_EQ(saved_as("", "\r\n", true), clean);
  EXPECT_EQ(saved_as("", "\n", false), clean);
}

}  // namespace
}  // namespace harness::test
