#include "tests/helpers/git_project.hpp"

namespace harness::test {

GitProject::GitProject() {
  must("git init -q -b main");
  write(".gitignore", "__pycache__\n*.json\n*.so\nharness-reports\n.harness-fuzz\nsummary.md\n");
}

void GitProject::add_tiny_engine() const {
  must("harness init probe --name tiny --from /srv/harness.git");
  if (!std::filesystem::exists(path() / "tiny.py")) {
    write("tiny.py", read_file(HARNESS_SOURCE_DIR "/tests/data/tiny_engine.py"));
    mend(kDotBug);
  }
  edit("harness_probe.py", "def answers(", "from tiny import compile_pattern\ndef answers(");
  edit("harness.toml", R"(# without = ["range", "start", "end"])",
       R"(without = ["alternation", "capture", "class", "not-class", "range"])");
}

void GitProject::edit(const std::string& file, const std::string& from,
                      const std::string& to) const {
  std::string text = read(file);
  ASSERT_TRUE(says(text, from));
  write(file, text.replace(text.find(from), from.size(), to));
}

Ran GitProject::sh(const std::string& line) const {
  return shell(fmt::format(
      "unset $(git rev-parse --local-env-vars) GITHUB_STEP_SUMMARY; export XDG_CACHE_HOME={} "
      "PYTHONDONTWRITEBYTECODE=1 GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 "
      "GIT_{{AUTHOR,COMMITTER}}_{{NAME=user,EMAIL=user@example.org}}\n{}",
      shell_word(cache().string()), line));
}

std::string GitProject::must(const std::string& line) const {
  const Ran ran = sh(line);
  EXPECT_EQ(ran.status, 0) << line << "\n" << ran;
  return ran.out.substr(0, ran.out.find('\n'));
}

std::string GitProject::commit(const std::string& subject) const {
  return must("git add -A && git commit -q --allow-empty -m " + shell_word(subject) +
              " && git rev-parse HEAD");
}

}  // namespace harness::test
