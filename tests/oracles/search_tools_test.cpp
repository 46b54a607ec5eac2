// Real search tools on awkward trees, the packed reference, and query sets.
#include <unistd.h>

#include "generators/generator.hpp"
#include "harness/corpus.hpp"
#include "model/operations/search.hpp"
#include "oracles/adapters/command/pack.hpp"
#include "oracles/adapters/hits.hpp"
#include "tests/helpers/helpers.hpp"

namespace harness::test {
namespace {

void plant_awkward_tree(const Folder& folder) {
  for (const char* file : {"plain", "with blanks", "a:1:b", "a", "-v", "line\nfeed", "caf\xe9"})
    folder.write(std::string("tree/") + file, "one\nneedle\n");
  folder.write("tree/unended", "one\nneedle");
  folder.write("tree/binary", std::string("\0\1\nneedle\n", 10));
  folder.write("tree/latin-1", "caf\xe9\nneedle\n");
  std::filesystem::create_directory_symlink(".", folder.path() / "tree/loop");
  std::filesystem::create_symlink("self", folder.path() / "tree/self");
  folder.write("queries.toml", "[[query]]\ntext = 'needle'\n");
}

Ran search_awkward_tree(const Folder& folder, const std::string& engine) {
  return folder.report({"--engine", engine, "--corpus", "tree", "--source", "queries",
                        "--query-file", "queries.toml", "--jobs", "1"});
}

TEST(AwkwardTree, EveryFileIsComparedWhateverItsNameOrContent) {
  const Folder folder;
  plant_awkward_tree(folder);
  for (const char* engine : {"grep", "grep-pcre", "git-grep", "ugrep"}) {
    const Ran ran = search_awkward_tree(folder, engine);
    ASSERT_EQ(ran.status, 0) << engine << ran;
    EXPECT_EQ(ran.suite()["checks"], 10) << engine;
    EXPECT_EQ(ran.suite()["queries"][0]["engine_lines"], 10) << engine;
  }
}

TEST(AwkwardTree, ToolsThatPrintColonsAreReadToo) {
  const Folder folder;
  plant_awkward_tree(folder);
  folder.write("tree/z-after-the-unended", "needle\n");
  std::filesystem::remove(folder.path() / "tree/latin-1");
  // csearch leaves out the binary file.
  for (const auto& [engine, checks] : {std::pair("ag", 9), {"csearch", 8}}) {
    const Ran ran = search_awkward_tree(folder, engine);
    ASSERT_EQ(ran.status, 0) << engine << ran;
    EXPECT_EQ(ran.suite()["checks"], checks) << engine;
    EXPECT_TRUE(says(ran.out, "cannot hold a file name with a line feed"));
  }
}

TEST(SparedReference, IsStartedUnlessTheSpecificationShowsTheEngineRight) {
  const Folder folder;
  const auto wrap = [&](const std::string& name, const std::string& script) {
    folder.write(name, "#!/bin/sh\n" + script + " \"$@\"\n");
    std::filesystem::permissions(folder.path() / name, std::filesystem::perms::owner_all);
    return name + "@" + (folder.path() / name).string();
  };
  // The planted fault is that case is always ignored.
  Live live(wrap("grep", "exec grep -i"),
            wrap("rg", "printf x >>'" + (folder.path() / "starts").string() + "'; exec rg"));
  const auto starts_and_differences = [&](const std::string& pattern, const std::string& text,
                                          bool spare) {
    Case question = live.pair.dialects().restore({.patterns = {pattern}, .text = {text}});
    question.spares_reference = spare;
    folder.write("starts", "");
    const size_t differences = live.pair.run(question, Patience::kLong).differences.size();
    return fmt::format("{} {}", folder.read("starts").size(), differences);
  };
  EXPECT_EQ(starts_and_differences("a", "a\nb\n", true), "0 0");
  EXPECT_EQ(starts_and_differences("a", "a\nb\n", false), "1 0");
  EXPECT_EQ(starts_and_differences("a", "a\nA\n", true), "1 1");
  // The specification abstains on a repeated anchor.
  EXPECT_EQ(starts_and_differences("a$*", "a\n", true), "1 0");
}

TEST(ToolOutput, ARecordMayFollowALineThatDoesNotExistButNotOneThatDoes) {
  const std::vector<Text> files{{"b:2:\n", "a"}, {"one\ntwo\n", "b"}};
  const auto lines_in_b = [&](std::string output) {
    Reply reply(files.size());
    Hits hits(files, "/tree", reply);
    HitReader(catalog().engine("ag").description.command_line, hits).consume(output);
    return std::get<Lines>(reply[1].value).items;
  };
  EXPECT_EQ(lines_in_b("a:2:b:1:one\n"), std::vector<int64_t>{1});
  EXPECT_EQ(lines_in_b("a:1:b:2:\n"), std::vector<int64_t>());
}

TEST(ToolOutput, WhatIsPrintedIsCheckedWithNoReference) {
  const Folder folder;
  const auto run = [&](const std::string& script, const std::string& keys) {
    folder.write("mine.sh", script);
    folder.write("harness.toml",
                 "[engine.mine]\nextends = 'grep'\nversion = []\nseparator = ':'\n"
                 "command = ['bash', './mine.sh', '-rnH', '{options}', '{patterns}', '.']\n" +
                     keys);
    return folder.report({"shrink", "--engine", "mine", "--reference", "grep", "--pattern", "x",
                          "--subject", "x1\ny\nx2\n"});
  };
  // Each fault spares the search for `b`, with which every run starts.
  const std::string grep = R"(set -o pipefail; [[ $* == *'-e b'* ]] && exec grep "$@"; grep "$@")";
  for (const auto& [fault, type] :
       std::vector<std::pair<std::string, std::string>>{{" | sed p", "order"},
                                                        {" | tac", "order"},
                                                        {" | sed s/x1/z1/", "text"},
                                                        {"; exit 1", "status"}}) {
    const Ran ran = run(grep + fault, "");
    ASSERT_EQ(ran.status, 1) << fault << ran;
    EXPECT_EQ(ran.findings()[0]["engine_answer"], "invalid " + type);
    EXPECT_EQ(run(grep + fault, "unchecked = ['" + type + "']").status, 0) << fault;
  }
  EXPECT_EQ(run(grep, "").status, 0);
}

TEST(AwkwardTree, AFileThatCannotBeHeldIsLeftOutAndCounted) {
  const Folder folder;
  plant_awkward_tree(folder);
  // Root can read anything, so for root a file is made too large instead.
  folder.write("tree/secret", "needle\n");
  if (::geteuid() == 0) {
    std::filesystem::resize_file(folder.path() / "tree/secret", kLargestCorpusFile + 1);
  } else {
    std::filesystem::permissions(folder.path() / "tree/secret", std::filesystem::perms::none);
  }
  const Ran ran = search_awkward_tree(folder, "grep");
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(ran.suite()["checks"], 10);
  EXPECT_TRUE(says(ran.out, "1 file left out"));
}

TEST(PackedReference, AnswersAsOnTheRealFiles) {
  Live live("rg", "rg");
  const Corpus corpus = load_corpus(catalog().home() / "seeds/corpus");
  const DialectPair& dialects = live.sides.dialects;
  const Generator generator(dialects, {Origin::kCorpus, Origin::kGrammar}, {}, {&corpus},
                            {&kFirstMatch});
  size_t packed = 0;
  size_t matched = 0;
  const auto adapter = open_adapter(live.sides.reference, {live.scratch.path()});
  for (uint64_t number = 0; number < 192; ++number) {
    Case question{generator.at(1, number).query, {}, &corpus};
    for (const std::string_view flag : kFlagsForOwnFiles) question.query.flags.remove(flag);
    if (number % 2 == 0) question.query.flags.add("crlf");
    if (number % 3 == 0) question.query.flags.add("strip-bom");
    if (number % 5 == 0) question.query.flags.add(kAcrossLinesFlag);
    if (!can_pack(question.query)) continue;
    std::array<Request, 2> requests{Request{&question, {}, true}, Request{&question, {}, false}};
    for (Request& request : requests) dialects.spell_for_engine(question.query, request.patterns);
    std::array<Reply, 2> replies{Reply(corpus.files.size()), Reply(corpus.files.size())};
    adapter->finish(requests, replies, Patience::kLong);
    for (size_t i = 0; i < corpus.files.size(); ++i) {
      ASSERT_EQ(show(replies[0][i]), show(replies[1][i]))
          << requests[0].patterns[0] << " with " << join(question.query.flags.names(), ",")
          << " on " << corpus.files[i].name;
    }
    ++packed;
    matched += std::ranges::any_of(replies[0], &Answer::matched) ? 1 : 0;
  }
  EXPECT_GT(packed, 128);
  EXPECT_GT(matched, 64);
}

TEST(PackedReference, FindsTheFilesForAMatchAcrossLines) {
  Live live("rg", "rg");
  const Folder folder;
  folder.write("tree/a", "one\nNeedle\nend\n");
  folder.write("tree/b", "needle");
  folder.write("tree/c", "end\n");
  const Corpus corpus = load_corpus(folder.path() / "tree");
  const auto adapter = open_adapter(live.sides.reference, {live.scratch.path()});
  for (const auto& [pattern, expected] :
       std::map<std::string, std::string>{{R"(needle\s+e)", "lines 2-3; nomatch; nomatch"},
                                          {R"(\D?needle\D{0,2})", "lines 1-3; line 1; nomatch"},
                                          {R"(absent\s)", "nomatch; nomatch; nomatch"},
                                          {R"(absent\s[z-a])", "refused; refused; refused"}}) {
    const Query query{{parse(pattern, catalog().notation())},
                      Flags({"ignore-case", std::string(kAcrossLinesFlag)})};
    ASSERT_TRUE(can_pack(query) && !is_line_by_line(query)) << pattern;
    const Case question{query, {}, &corpus};
    const Request request{&question, {pattern}, true};
    Reply reply(3);
    adapter->finish({&request, 1}, {&reply, 1}, Patience::kLong);
    EXPECT_EQ(join(Strings{show(reply[0]), show(reply[1]), show(reply[2])}, "; "), expected);
  }
}

TEST(CorpusQueries, OnALargeTreeMostAreSelectiveAndSomeAreNot) {
  Corpus corpus{"/", {{"", "a"}}};
  for (int i = 0; i < 100000; ++i)
    corpus.files[0].content += fmt::format("common {:016x}\n", digest(std::to_string(i)));
  const DialectPair dialects = dialects_of("rg", "rg");
  const Generator generator(dialects, {Origin::kCorpus}, {}, {&corpus});
  size_t broad = 0;
  size_t regexes = 0;
  for (uint64_t number = 0; number < 1000; ++number) {
    const Query query = generator.at(1, number).query;
    Strings spelt;
    dialects.spell_for_engine(query, spelt);
    regexes += query.flags.has("fixed") ? 0 : 1;
    broad += std::string_view("common ").find(spelt[0]) != std::string::npos ? 1 : 0;
  }
  EXPECT_GT(broad, 0);
  EXPECT_LT(broad, 50);
  EXPECT_GT(regexes, 120);
}

TEST(QuerySet, TheBundledOneSaysWhyOfEachAndAllOfItCanBeAsked) {
  const Ran ran = Folder().report({"--engine", "rg", "--reference", "rg", "--source", "queries"});
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_FALSE(says(ran.out, "left out"));
  EXPECT_GE(ran.suite()["queries"].size(), 126);
  for (const Json& row : ran.suite()["queries"]) EXPECT_TRUE(row.contains("why")) << row;
}

TEST(QuerySet, QueriesWithOneCauseAreOneEntryYetEachStaysExact) {
  const Folder folder;
  folder.write("tree/words", "ONE\nTWO\n");
  folder.write("queries.toml",
               "[[query]]\ntext = 'one'\nflags = ['ignore-case']\n"
               "[[query]]\ntext = 'two'\nflags = ['ignore-case']\n");
  // It heeds -i only for the pattern `folded`.
  const auto run_folding = [&](const std::string& folded, const Strings& more) {
    folder.write("tool.sh", "for last; do :; done\n[ \"$last\" = " + folded +
                                " ] && set -- -i \"$@\"\nexec grep -rnHaZ \"$@\" .\n");
    folder.write("harness.toml",
                 "[engine.tool]\nextends = 'grep'\ncommand = ['sh', './tool.sh', '{options}', "
                 "'{patterns}']\nversion = []\noptions = { ignore-case = [] }\n");
    return folder.report(Strings{"--engine", "tool", "--corpus", "tree", "--source", "queries",
                                 "--query-file", "queries.toml"} +
                         more);
  };
  EXPECT_EQ(run_folding("none", {"--accept", "planted"}).findings().size(), 1);
  EXPECT_EQ(run_folding("none", {}).status, 0);
  const Ran fixed = run_folding("two", {});
  ASSERT_EQ(fixed.findings("gone").size(), 1) << fixed;
  EXPECT_EQ(fixed.findings("gone")[0]["pattern"], "two");
}

TEST(QuerySet, AFileOfTypedQueriesLoadsAsItIs) {
  const Folder folder;
  folder.write("tree/a.rs", "Foo\nfoo\nfood\n\"file:x\"\n");
  folder.write("tree/b.py", "foo\n");
  folder.write("set.toml", R"(description = "as fcs writes them"
query = [
  { q = "foo" },
  { q = "case:yes word:yes foo" },
  { q = "foo lang:rust", globs = ["*.rs"] },
  { q = "foo", case = true, why = "as a field" },
  { q = '"file:x"' },
  { q = '(?m)^F\w+\nf', mode = "regex" },
  { q = "foo", deps = ["a.rs"] },
])");
  const Strings command{"--engine", "rg",       "--reference", "rg",           "--corpus",
                        "tree",     "--source", "queries",     "--query-file", "set.toml"};
  const Ran ran = folder.report(command);
  ASSERT_EQ(ran.status, 0) << ran;
  std::vector<int> lines;
  for (const Json& row : ran.suite()["queries"]) lines.push_back(row["reference_lines"]);
  EXPECT_EQ(lines, (std::vector{4, 2, 3, 3, 1, 2}));
  EXPECT_TRUE(says(ran.out, "1 as the reference has no import graph"));

  folder.write("set.toml", "[[query]]\nq = 'foo lang:rust'\n");
  EXPECT_TRUE(says(folder.harness(command).errors, "set.toml:2: say in `globs`"));
}

TEST(CommandOptions, ADialectsFlagIsAskedOnlyIfItHasArguments) {
  const Folder folder;
  folder.write("harness.toml", R"([dialect.folding]
extends = "grep"
flags = ["ignore-case", "word", "several-patterns"]

[engine.mine]
adapter = "command"
dialect = "folding"
command = ["grep", "-rnHE", "{options}", "{patterns}", "."]
pattern = ["-e", "{pattern}"]
options = { word = ["-w"] }
)");
  const toml::table table = read_toml(folder.path() / "harness.toml");
  Fields file(table);
  Catalog own(catalog().home());
  own.add(file);
  EXPECT_EQ(own.engine("mine").dialect.flags, (Strings{"word", "several-patterns"}));
}

TEST(CommandOptions, ARefusedOneIsNamedAsTheCause) {
  const Folder folder;
  folder.write("harness.toml",
               "[engine.mine]\nextends = 'grep'\noptions = { word = ['--no-such-option'] }\n");
  const Ran ran = folder.report({"shrink", "--engine", "mine", "--reference", "grep", "--flags",
                                 "word", "--pattern", "ab", "--subject", "ab\n"});
  ASSERT_EQ(ran.status, 1) << ran;
  EXPECT_EQ(ran.findings()[0]["cause"],
            "The engine refuses the search when `word` is on, even with an empty pattern.");
}

}  // namespace
}  // namespace harness::test
