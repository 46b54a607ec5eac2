// A new user's first weeks, from `harness init` on, and the installed program.
#include "tests/helpers/git_project.hpp"

namespace harness::test {
namespace {

void edit_file(const Folder& folder, const std::string& file, const std::string& from,
               const std::string& to) {
  std::string text = folder.read(file);
  ASSERT_TRUE(says(text, from));
  folder.write(file, text.replace(text.find(from), from.size(), to));
}

#ifdef HARNESS_FUZZ
TEST(Story, ABugIsFoundAcceptedFixedAndCaughtWhenItReturns) {
  const Folder repository;
  ASSERT_EQ(
      repository.harness({"init", "probe", "--name", "tiny", "--from", "/srv/harness.git"}).status,
      0);
  repository.write("tiny.py", read_file(HARNESS_SOURCE_DIR "/tests/data/tiny_engine.py"));
  edit_file(repository, "harness_probe.py", "def answers(",
            "from tiny import compile_pattern\ndef answers(");
  edit_file(repository, "harness.toml", R"(# without = ["range", "start", "end"])",
            R"(without = ["alternation", "capture", "class", "not-class", "range"])");

  const Ran nightly = repository.shell(
      "GITHUB_STEP_SUMMARY=summary.md HARNESS_SECONDS=1 .github/harness/explore schedule --jobs 1 "
      "--seed 5 --no-opinions");
  ASSERT_EQ(nightly.status, 1) << nightly;
  const std::string report = "harness-reports/seeded.json";
  const Json findings = Json::parse(repository.read(report))["suites"][0]["findings"];
  // The time may run out while a repeat of the bug is being shrunk.
  const auto shrunk = [](const Json& finding) { return finding["forms"][0]["shrunk"] == true; };
  ASSERT_EQ(std::ranges::count_if(findings, shrunk), 1) << nightly;
  EXPECT_EQ(findings[0]["pattern"], ".");
  EXPECT_EQ(findings[0]["subject"], "\n");
  const std::string id = findings[0]["id"];
  EXPECT_TRUE(says(repository.read("summary.md"), id));
  EXPECT_TRUE(says(repository.read("harness-reports/fuzz.html"), id));

  EXPECT_TRUE(
      says(repository.shell(findings[0]["replay"].get<std::string>() + " --no-opinions").out,
           "NEW " + id));
  EXPECT_TRUE(says(repository.harness({"replay", report, id, "--no-opinions"}).out, "NEW " + id));
  ASSERT_EQ(
      repository.harness({"accept", report, id, "--reason", "the dot takes a line feed"}).status,
      0);

  edit_file(repository, "tiny.py", "True  # the bug", R"(character != "\n")");
  EXPECT_EQ(repository.harness({"--source", "regressions", "--update", "--no-opinions"}).status, 0);
  const std::string pull_request = ".github/harness/explore pull_request --jobs 1 --no-opinions";
  EXPECT_EQ(repository.shell(pull_request).status, 0);

  edit_file(repository, "tiny.py", R"(character != "\n")", "True");
  const Ran red = repository.shell(pull_request);
  EXPECT_EQ(red.status, 1);
  EXPECT_TRUE(says(red.out, "this entry must agree, and does not"));
}
#endif

TEST(Story, TheFirstPullRequestHasABaseThatLacksTheProbe) {
  const GitProject project;
  project.write("tiny.py", read_file(HARNESS_SOURCE_DIR "/tests/data/tiny_engine.py"));
  const std::string first = project.commit("An engine, with a bug in the dot");
  project.must("git switch -qc add-harness");
  project.add_tiny_engine();
  project.commit("Add harness");
  const Ran quiet = project.sh(
      ".github/harness/explore pull_request --source grammar --only . --jobs 1 --no-opinions");
  EXPECT_EQ(quiet.status, 0) << quiet;
  EXPECT_TRUE(says(quiet.out, "the base is tiny@git:" + first));
  EXPECT_TRUE(says(quiet.out, "no new ones, 1 old"));
}

TEST(Story, APullRequestThatMendsTheBuildIsTestedWithoutItsBase) {
  const GitProject project;
  project.add_tiny_engine();
  project.edit("tiny.py", "import re", "import re(");
  project.commit("Break the engine");
  project.edit("tiny.py", "import re(", "import re");
  const Ran ran =
      project.sh(".github/harness/explore pull_request --source grammar --only a --jobs 1");
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_TRUE(says(ran.errors, "going on without the merge base"));
}

TEST(Init, OverwritesNothing) {
  const Folder repository;
  repository.write("harness.toml", "# mine\n");
  const Ran refused = repository.harness({"init", "plugin"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_EQ(repository.read("harness.toml"), "# mine\n");
  EXPECT_FALSE(std::filesystem::exists(repository.path() / ".github"));
}

TEST(Init, RefusesTextThatWouldBecomeTomlOrYaml) {
  const Folder repository;
  EXPECT_EQ(repository.harness({"init", "probe", "--name", "a]\nb"}).status, 2);
  EXPECT_EQ(repository.harness({"init", "probe", "--name", "pcre2"}).status, 2);
  EXPECT_EQ(repository.harness({"init", "probe", "--from", "${{ github.actor }}"}).status, 2);
  EXPECT_TRUE(std::filesystem::is_empty(repository.path()));
}

TEST(Init, StartersAreRedUntilAnEngineIsConnected) {
  for (const std::string kind : {"plugin", "probe"}) {
    const Folder repository;
    ASSERT_EQ(repository.harness({"init", kind}).status, 0);
    const Ran ran = repository.report(
        {"--seed", "1", "--generate", "20", "--source", "grammar", "--jobs", "1"});
    EXPECT_EQ(ran.status, 1) << ran;
  }
}

TEST(Init, TheCommandStarterFitsGrep) {
  const Folder repository;
  ASSERT_EQ(repository.harness({"init", "command"}).status, 0);
  EXPECT_EQ(repository.harness({}).status, 2);
  edit_file(repository, "harness.toml", R"("./mine")", R"("grep")");
  const Ran ran =
      repository.harness({"shrink", "--pattern", "b.", "--subject", "abc\n", "--flags", "word"});
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_TRUE(says(ran.out, "no difference"));
}

TEST(Init, TheServerStarterFitsASimpleServer) {
  const Folder repository;
  ASSERT_EQ(repository.harness({"init", "http"}).status, 0);
  std::filesystem::copy(HARNESS_SOURCE_DIR "/tests/data/tiny_server.py",
                        repository.path() / "mine");
  const Ran ran = repository.harness(
      {"shrink", "--pattern", "B.", "--subject", "x\nabc\n", "--flags", "ignore-case"});
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_TRUE(says(ran.out, "mine answers line 2"));
}

TEST(Install, GivesATreeThatCanBeMoved) {
  const Folder folder;
  const Ran installed = folder.shell("cmake --install '" HARNESS_BUILD_DIR
                                     "' --prefix first && mv first 'moved tree'");
  ASSERT_EQ(installed.status, 0) << installed;
  EXPECT_EQ(folder.shell("find . -type l -printf '%l\\n'").out, "../lib/harness/harness\n");

  // A plugin of the user's own, built through the CMake package.
  folder.write(
      "CMakeLists.txt",
      "cmake_minimum_required(VERSION 3.22)\nproject(mine C)\nfind_package(harness REQUIRED)\n"
      "add_library(mine MODULE harness_plugin.c)\ntarget_link_libraries(mine harness::plugin)\n");
  const Ran ran = folder.shell(
      "PATH=\"$PWD/moved tree/bin:$PATH\" && harness init plugin && cmake -B b -G Ninja && cmake "
      "--build b && "
      "harness --engine mine@b/libmine.so --reference pcre2 --generate 20 --source grammar --seed "
      "1 --jobs 1 --no-opinions");
  EXPECT_EQ(ran.status, 1) << ran;
  EXPECT_TRUE(says(ran.out, "libmine.so) against pcre2"));

  EXPECT_TRUE(says(folder.read("moved tree/share/man/man1/harness.1"), R"(\-\-checkpoint)"));
  const auto completes = [&](const std::string& words) {
    return folder
        .shell(
            "source 'moved tree/share/bash-completion/completions/harness.bash'; "
            "COMP_WORDS=(harness " +
            words +
            R"sh(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                        _harness harness "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}")sh")
        .out;
  };
  EXPECT_EQ(completes("mer"), "merge\n");
  EXPECT_EQ(completes("--sha"), "--shard\n");
  EXPECT_EQ(completes("accept --rea"), "--reason\n");
  EXPECT_EQ(completes("merge --sha"), "\n");
  EXPECT_EQ(completes("shrink --engine pcre2-j"), "pcre2-jit\n");
}

}  // namespace
}  // namespace harness::test
