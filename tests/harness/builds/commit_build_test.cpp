// NAME@git:REV, and the base of a run.
#include "harness/builds/cached_build.hpp"
#include "harness/builds/engine_files.hpp"
#include "tests/helpers/git_project.hpp"

namespace harness::test {
namespace {

// What `tiny` at a revision says of the case that shows kDotBug.
Ran ask_dot(const GitProject& project, const std::string& revision, const std::string& more = "") {
  return project.sh(more + " harness ask --pattern . --subject $'\\n' --engine " +
                    shell_word("tiny@git:" + revision));
}

bool has_dot_bug(const Ran& asked) {
  EXPECT_EQ(asked.status, 0) << asked;
  return says(asked.out, "(0,1)");
}

::testing::AssertionResult fails_with(const Ran& ran, const std::string& words) {
  if (ran.status != 2) return ::testing::AssertionFailure() << ran;
  return says(ran.errors, words);
}

// Has `tiny` run from a copy that `build` makes in {cache}.
void build_with(const GitProject& project, const std::string& script) {
  project.edit("harness.toml", R"(# build = ["make"])",
               "environment = { PYTHONPATH = '{cache}/lib' }\nbuild = ['sh', '-c', '" + script +
                   "', '{cache}/lib']");
  project.edit("harness_probe.py", "from tiny ", "from built ");
}
constexpr const char* kCopy = "mkdir -p $0 && cp tiny.py $0/built.py";

constexpr const char* kSmallRun =
    "harness --seed 1 --generate 60 --source regressions,grammar --jobs 1 --no-opinions ";

TEST(CommitBuild, LeavesTheRepositoryAloneEvenFromAHook) {
  const GitProject project;
  project.add_tiny_engine();
  build_with(project, std::string("git describe --tags && git tag built && ") + kCopy);
  project.plant(kDotBug);
  project.commit("the first");
  project.must("git tag v1");
  project.mend(kDotBug);
  project.commit("the second");
  project.write("tiny.py", "half written");
  project.must(
      "for hook in post-checkout post-index-change reference-transaction; do "
      "printf '#!/bin/sh\\ntouch %s/ran\\n' \"$PWD\" >.git/hooks/$hook; done; chmod +x "
      ".git/hooks/*");
  const std::string state = "find . -type f -printf '%p %T@ %s\\n' | sort | sha1sum";
  const std::string before = project.must(state);

  const std::string hook = "GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index";
  EXPECT_TRUE(has_dot_bug(ask_dot(project, ":/the first", hook)));
  EXPECT_FALSE(has_dot_bug(ask_dot(project, "HEAD", hook)));
  const Ran again = ask_dot(project, "v1");
  EXPECT_TRUE(has_dot_bug(again));
  EXPECT_EQ(again.errors, "");
  EXPECT_EQ(project.must(state), before);
  EXPECT_FALSE(std::filesystem::exists(project.cache() / "harness/lib"));
}

TEST(CommitBuild, TakesARevisionAsText) {
  const GitProject project;
  project.add_tiny_engine();
  project.commit("the first");
  for (const char* revision : {"--output=made", "", "^HEAD", "HEAD:tiny.py", "$(touch made)"})
    EXPECT_TRUE(fails_with(ask_dot(project, revision), "is not a commit")) << revision;
  EXPECT_FALSE(std::filesystem::exists(project.path() / "made"));
  EXPECT_TRUE(fails_with(project.sh("harness --engine pcre2@git:HEAD"), "[engine.pcre2]"));
  project.must("mv .git gone");
  EXPECT_TRUE(fails_with(ask_dot(project, "HEAD"), "must be in a git repository"));
}

TEST(CommitBuild, BorrowsANewProbeAndFindsASubmoduleFromASubfolder) {
  const GitProject library;
  library.write("tiny.py", read_file(HARNESS_SOURCE_DIR "/tests/data/tiny_engine.py"));
  library.commit("with the bug");
  const GitProject project;
  project.must("git -c protocol.file.allow=always submodule -q add " +
               shell_word(library.path().string()) + " lib");
  project.commit("add the library");
  project.must("git rm -qf lib");
  project.add_tiny_engine();
  project.edit("harness.toml", R"(# build = ["make"])", "environment = { PYTHONPATH = '../lib' }");
  project.must("mkdir fuzz && mv harness.toml harness_probe.py fuzz");
  EXPECT_TRUE(
      has_dot_bug(project.sh("harness ask --config fuzz/harness.toml --pattern . --subject $'\\n' "
                             "--engine tiny@git:HEAD")));
}

TEST(CommitBuild, IsMadeOnceAndAgainIfKilledOrDescribedOtherwise) {
  const GitProject project;
  project.add_tiny_engine();
  // A build that is stopped leaves a file, which would fail the next one if it were still there.
  build_with(project, std::string("mkdir half && test -z \"$STOP\" || kill -9 $PPID; ") + kCopy);
  project.commit("the first");
  EXPECT_NE(ask_dot(project, "HEAD", "STOP=1").status, 0);

  const std::string ask = "harness ask --pattern a --subject a --engine tiny@git:HEAD";
  const Ran both = project.sh(ask + " & " + ask + " && wait $!");
  EXPECT_EQ(both.status, 0) << both;
  EXPECT_EQ(lines_of(both.errors).size(), 1) << both;

  project.edit("harness.toml", "cp tiny.py $0/built.py", "sed s/!=/==/ tiny.py >$0/built.py");
  EXPECT_TRUE(has_dot_bug(ask_dot(project, "HEAD")));
  // Today's command needs a file that the commit lacks, so the commit's own command is used.
  project.edit("harness.toml", "tiny.py >", "later.py >");
  EXPECT_FALSE(has_dot_bug(ask_dot(project, "HEAD")));
}

TEST(CachedBuild, KeepsTheRecentAndThoseInUse) {
  const Scratch cache;
  const auto is_made = [&](const std::string& name) {
    return CachedBuild(cache.path(), name).make_once([] {});
  };
  const CachedBuild in_use(cache.path(), "in use");
  in_use.make_once([] {});
  for (size_t i = 0; i < kBuildsKept + 3; ++i) {
    EXPECT_TRUE(is_made(std::to_string(i)));
    EXPECT_EQ(is_made("often"), i == 0);
  }
  EXPECT_TRUE(std::filesystem::exists(in_use.folder()));
  EXPECT_FALSE(std::filesystem::exists(cache.path() / "0"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(cache.path()), {}), kBuildsKept + 1);
}

TEST(CommitBuild, RefusesWhatWouldRunTheCurrentBuild) {
  const GitProject project;
  project.add_tiny_engine();
  project.must("mkdir src && mv tiny.py src");
  project.commit("the first");
  project.edit("src/tiny.py", kDotBug.right, kDotBug.wrong);
  const std::string refusal = "would not run that commit's code";
  EXPECT_TRUE(fails_with(ask_dot(project, "HEAD", "PYTHONPATH=$PWD/src"), refusal));

  // In the description, even an absolute path leads to the commit's files.
  project.edit("harness.toml", R"(# build = ["make"])",
               "environment = { PYTHONPATH = '" + project.path().string() + "/src' }\n#build");
  EXPECT_FALSE(has_dot_bug(ask_dot(project, "HEAD")));

  const Folder installed;
  const std::string shared = installed.path() / "probe.py";
  installed.write("probe.py", "the user's own");
  project.write("harness.toml",
                fmt::format("[engine.tiny]\nadapter = 'probe'\ncommand = ['python3', '{0}']\n"
                            "build = ['cp', 'harness_probe.py', '{0}']\n"
                            "[engine.on-path]\nextends = 'grep'\n",
                            shared));
  EXPECT_TRUE(fails_with(ask_dot(project, "HEAD"), refusal));
  EXPECT_EQ(installed.read("probe.py"), "the user's own");
  EXPECT_TRUE(fails_with(project.sh("harness --engine on-path --base git:HEAD"), refusal));
}

TEST(CommitBuild, NeverBorrowsAProbeThatIsTheWholeEngine) {
  const GitProject project;
  project.write("other.py", "");
  project.commit("no engine yet");
  project.must("harness init probe --name tiny");
  EXPECT_TRUE(fails_with(ask_dot(project, "HEAD"), "none of the commit's files"));
  project.commit("an engine in one file");
  EXPECT_FALSE(has_dot_bug(ask_dot(project, "HEAD")));
  project.write("other.py", "# this may be the engine, for all that can be seen");
  EXPECT_TRUE(fails_with(ask_dot(project, "HEAD"), "adapter_files = []"));
  project.edit("harness.toml", R"(# build = ["make"])", "adapter_files = []");
  EXPECT_FALSE(has_dot_bug(ask_dot(project, "HEAD")));
}

TEST(TwoBuildsOfAPlugin, EachGetsItsOwnLibraryOfTheSameName) {
  const Folder folder;
  const std::string plugin = read_file(HARNESS_SOURCE_DIR "/tests/data/buggy_plugin.c");
  folder.write("plugin.c", "int letter(void);\n" +
                               with_all_replaced(plugin, "subject, 'b'", "subject, letter()"));
  folder.write("harness.toml", "[engine.tiny]\nadapter = 'plugin'\ncommand = ['{path}']\n");
  const Ran built = folder.shell(
      "for l in b c; do mkdir $l; echo \"int letter(void) { return '$l'; }\" >$l/letter.c; "
      "cc -shared -fPIC $l/letter.c -o $l/libletter.so && cc -shared -fPIC -I '" HARNESS_SOURCE_DIR
      "/oracles/include' plugin.c -L$l -lletter -Wl,-rpath,$PWD/$l -o $l/plugin.so; done");
  ASSERT_EQ(built.status, 0) << built;
  const Ran pair = folder.report({"shrink", "--engine", "tiny@c/plugin.so", "--reference",
                                  "tiny@b/plugin.so", "--pattern", "b", "--subject", "abc"});
  EXPECT_EQ(pair.findings("new").size(), 1) << pair;
  folder.write("regressions/b.toml",
               "[[entry]]\nengine = 'tiny'\nreference = 'pcre2'\npattern = 'b'\nsubject = 'abc'\n");
  const Ran based = folder.report({"--engine", "tiny@c/plugin.so", "--reference", "pcre2", "--base",
                                   "tiny@b/plugin.so", "--source", "regressions"});
  EXPECT_EQ(based.findings("new").size(), 1) << based;
}

TEST(CommitBuild, BuildsAPluginAgainstTheCommitsOwnLibrary) {
  const GitProject project;
  project.write("letter.c", "int letter(void) { return 'b'; }\n");
  project.commit("the library");
  project.write("letter.c", "int letter(void) { return 'c'; }\n");
  project.write("plugin.c",
                "int letter(void);\n" + read_file(HARNESS_SOURCE_DIR "/tests/data/buggy_plugin.c"));
  project.edit("plugin.c", "subject, 'b'", "subject, letter()");
  // LD_LIBRARY_PATH overrides a RUNPATH but not an RPATH, and linkers differ in which they write.
  project.write(
      "harness.toml",
      "[engine.tiny]\nadapter = 'plugin'\ncommand = ['./plugin.so']\nbuild = ['sh', '-c', "
      "'cc -shared -fPIC letter.c -o libletter.so && cc -shared -fPIC -I{home}/include "
      "plugin.c -L. -lletter -Wl,--enable-new-dtags,-rpath,$PWD -o plugin.so']\n");
  const std::string ask = "harness ask --pattern b --subject abc --engine tiny";
  EXPECT_TRUE(says(project.sh(ask).out, "(2,3)"));
  const Ran old = project.sh(ask + "@git:HEAD");
  EXPECT_EQ(old.status, 0) << old;
  EXPECT_FALSE(says(old.out, "(2,3)"));
  EXPECT_TRUE(
      fails_with(project.sh("LD_LIBRARY_PATH=$PWD " + ask + "@git:HEAD"), "of your checkout"));

  // The plugin's own header is not named in `build`, so it has to be listed.
  project.write("plugin.h", "int letter(void);\n");
  project.edit("plugin.c", "int letter(void);", "#include \"plugin.h\"");
  EXPECT_TRUE(fails_with(project.sh(ask + "@git:HEAD"), "`adapter_files`"));
  project.edit("harness.toml", "command =", "adapter_files = ['plugin.c', 'plugin.h']\ncommand =");
  EXPECT_EQ(project.sh(ask + "@git:HEAD").out, old.out);
}

TEST(CommitBuild, RunsASearchToolAndAServer) {
  const GitProject project;
  project.must("harness init http");
  project.must("cp '" HARNESS_SOURCE_DIR "/tests/data/tiny_server.py' mine");
  project.write("harness.toml", project.read("harness.toml") +
                                    "[engine.tool]\nadapter = 'command'\ndialect = 'grep'\n"
                                    "command = ['./tool', '{options}', '{patterns}']\n");
  project.write("tool", "#!/bin/sh\nexec grep -rnHE -e \"$1\" .\n");
  project.must("chmod +x tool");
  project.commit("both work");
  project.must("echo 'exit 3' | tee mine tool");
  for (const std::string engine : {"mine", "tool"}) {
    EXPECT_TRUE(says(project
                         .sh("harness shrink --pattern b --subject abc --reference rg --engine " +
                             engine + "@git:HEAD")
                         .out,
                     engine + " answers line 1"));
  }
}

TEST(Base, IsByDefaultTheNewestAcceptedAncestor) {
  const GitProject project;
  project.add_tiny_engine();
  const std::string older = project.commit("older");
  const std::string newer = project.commit("newer");
  project.write("tiny.py", "broken(");
  const std::string broken = project.commit("broken");
  project.must("git revert --no-edit HEAD");
  const std::string unmerged = project.must("git commit-tree -p HEAD -m unmerged HEAD^{tree}");
  const auto run_with = [&](const Strings& commits, const std::string& options = "") {
    std::string ledger;
    for (size_t i = 0; i < commits.size(); ++i) {
      ledger += fmt::format(
          "[[entry]]\nengine = 'tiny'\nreference = 'pcre2'\npattern = 'a{}'\nsubject = 'a{}'\n"
          "commit = '{}'\n",
          i, i, commits[i]);
    }
    project.write("regressions/tiny.toml", ledger);
    const Ran ran = project.sh("harness --source regressions --jobs 1 --json r.json " + options);
    EXPECT_EQ(ran.status, 0) << ran;
    return ran.out;
  };
  EXPECT_TRUE(says(run_with({older, unmerged, newer, "--all"}), "the base is tiny@git:" + newer));
  const Json suite = Json::parse(project.read("r.json"))["suites"][0];
  EXPECT_EQ(suite["commit"], project.must("git rev-parse HEAD"));
  EXPECT_TRUE(says(project.read("r.json"), newer + " --fail-on unlisted"));

  EXPECT_TRUE(says(run_with({unmerged, std::string(40, 'a')}), "judged by proof alone"));
  EXPECT_TRUE(says(run_with({broken}), "judged by proof alone"));
  EXPECT_FALSE(says(run_with({newer}, "--base none"), "base"));
  EXPECT_EQ(project.sh(kSmallRun + ("--base git:" + broken)).status, 2);

  project.must("git branch release/1 " + older);
  project.write("harness.toml", project.read("harness.toml") + "base = 'tiny@git:release/1'\n");
  EXPECT_TRUE(says(run_with({newer}), "the base is tiny@git:" + older));
  project.edit("harness.toml", "tiny@git:", "pcre2@git:");
  EXPECT_TRUE(fails_with(project.sh(kSmallRun), "another build of the suite's engine"));
}

TEST(Base, InAShallowCloneIsWhatTheCloneHas) {
  const GitProject project;
  project.add_tiny_engine();
  const std::string first = project.commit("the first");
  project.commit("the second");
  project.must("git clone -q --depth 1 \"file://$PWD\" shallow");
  EXPECT_FALSE(has_dot_bug(ask_dot(project, "HEAD", "cd shallow &&")));
  EXPECT_TRUE(fails_with(ask_dot(project, first, "cd shallow &&"), "git fetch --unshallow"));
}

TEST(CommitBuild, UpdatesAnIndexWithTheCommitsOwnIndexer) {
  const Folder folder;
  folder.write("harness.toml", R"([engine.mine]
adapter = "command"
command = ["./search", "{patterns}"]
index = ["./indexer", "{root}"]
history = {}
)");
  const toml::table table = read_toml(folder.path() / "harness.toml");
  Fields file(table);
  Catalog own(catalog().home());
  own.add(file);
  const Engine old = moved_to(own.engine("mine"), folder.path(), "/old", "/cache");
  ASSERT_EQ(old.description.upkeep.update.size(), 2);
  EXPECT_EQ(Path(old.description.upkeep.update[0]).lexically_normal(), "/old/indexer");
}

}  // namespace
}  // namespace harness::test
