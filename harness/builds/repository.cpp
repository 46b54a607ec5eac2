#include "harness/builds/repository.hpp"

#include <map>

#include "support/error.hpp"

namespace harness {
namespace {

constexpr std::chrono::hours kGitLimit{1};
constexpr std::string_view kNul{"\0", 1};

Command git_in(const Path& folder, const Strings& arguments) {
  Command command{{"git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  command.folder = folder;
  command.unset = repository_variables();
  return command;
}

std::string without_line_feed(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::string output_of_git(const Command& command) {
  Finished finished = run(command, Seconds(kGitLimit));
  if (finished.code != 0)
    throw Error("git failed in {}: {}", command.folder.string(), finished.errors);
  return without_line_feed(std::move(finished.output));
}

Strings items_of(std::string_view text, std::string_view separator) {
  Strings items;
  for (const std::string_view item : split(text, separator)) {
    if (!item.empty()) items.emplace_back(item);
  }
  return items;
}

bool is_object_name(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace

const Strings& repository_variables() {
  static const Strings kNames{"GIT_DIR",
                              "GIT_WORK_TREE",
                              "GIT_IMPLICIT_WORK_TREE",
                              "GIT_INDEX_FILE",
                              "GIT_COMMON_DIR",
                              "GIT_PREFIX",
                              "GIT_OBJECT_DIRECTORY",
                              "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                              "GIT_QUARANTINE_PATH",
                              "GIT_SHALLOW_FILE",
                              "GIT_GRAFT_FILE"};
  return kNames;
}

Repository::Repository(const Path& folder)
    : root_(output_of_git(git_in(folder, {"rev-parse", "--show-toplevel"}))),
      git_folder_(output_of_git(git_in(folder, {"rev-parse", "--absolute-git-dir"}))) {}

Repository::Repository(Path root, Path git_folder)
    : root_(std::move(root)), git_folder_(std::move(git_folder)) {}

Command Repository::command(const Strings& arguments) const {
  Command git = git_in(root_, arguments);
  git.environment = {{"GIT_DIR", git_folder_}, {"GIT_WORK_TREE", root_}};
  return git;
}

std::optional<std::string> Repository::ask(const Strings& arguments) const {
  Finished finished = run(command(arguments), Seconds(kGitLimit));
  if (finished.code != 0) return std::nullopt;
  return without_line_feed(std::move(finished.output));
}

std::string Repository::read(const Strings& arguments) const {
  return output_of_git(command(arguments));
}

std::optional<std::string> Repository::find(const std::string& revision) const {
  if (has(revision, '\0')) return std::nullopt;
  // Two steps, since a revision such as ":/fix the dot" would take ^{commit} as more of its text.
  const auto object = ask({"rev-parse", "--verify", "--end-of-options", revision});
  if (!object || !is_object_name(*object)) return std::nullopt;
  return ask({"rev-parse", "--verify", *object + "^{commit}"});
}

std::string Repository::commit(const std::string& revision) const {
  if (const auto found = find(revision)) return *found;
  const bool shallow = ask({"rev-parse", "--is-shallow-repository"}) == "true";
  throw Error("{} is not a commit of the repository at {}: {}", in_quotes(revision), root_.string(),
              shallow ? "the clone is shallow, so run `git fetch --unshallow`"
                      : "correct the name, or fetch it");
}

std::string Repository::subject(const std::string& commit) const {
  return read(
      {"log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%s", commit, "--"});
}

Strings Repository::parents(const std::string& commit) const {
  return items_of(read({"rev-parse", commit + "^@"}), "\n");
}

std::optional<std::string> Repository::merge_base(const std::string& one,
                                                  const std::string& other) const {
  return ask({"merge-base", one, other});
}

std::optional<std::string> Repository::newest_ancestor(const Strings& names,
                                                       const std::string& tip) const {
  Strings arguments{"rev-list", "--date-order", "-1"};
  const size_t options = arguments.size();
  for (const std::string& name : names) {
    if (is_object_name(name) && ask({"merge-base", "--is-ancestor", name, tip}))
      arguments.push_back(name);
  }
  if (arguments.size() == options) return std::nullopt;
  arguments.emplace_back("--");
  return read(arguments);
}

Strings Repository::line_between(const std::string& older, const std::string& newer) const {
  std::map<std::string, Strings> parents_of{{older, {}}};
  const std::string listed =
      read({"rev-list", "--ancestry-path", "--parents", newer, "^" + older, "--"});
  for (const std::string& row : items_of(listed, "\n")) {
    const Strings commits = items_of(row, " ");
    parents_of[commits.front()].assign(commits.begin() + 1, commits.end());
  }
  Strings line{newer};
  while (line.back() != older) {
    const Strings& choices = parents_of[line.back()];
    const auto next = std::ranges::find_if(
        choices, [&](const std::string& parent) { return parents_of.contains(parent); });
    if (next == choices.end()) throw Error("{} does not descend from {}", newer, older);
    line.push_back(*next);
  }
  std::ranges::reverse(line);
  return line;
}

std::vector<TrackedFile> Repository::files(const std::string& commit) const {
  std::vector<TrackedFile> tracked;
  // A row reads "MODE TYPE OBJECT<tab>PATH".
  for (const std::string& row :
       items_of(read({"ls-tree", "-r", "-z", "--full-tree", commit}), kNul)) {
    const size_t tab = row.find('\t');
    const Strings facts = items_of(row.substr(0, tab), " ");
    tracked.push_back({row.substr(tab + 1), facts.at(1) == "commit" ? facts.at(2) : ""});
  }
  return tracked;
}

std::optional<std::string> Repository::content(const std::string& commit, const Path& file) const {
  return ask({"cat-file", "blob", commit + ":" + file.string()});
}

bool Repository::ignores(const Path& file) const {
  return ask({"check-ignore", "--quiet", "--", root_ / file}).has_value();
}

// Makes `folder` a repository at `commit` that reads our objects and has a copy of our tags.
// `git clone --shared` would do, but from a shallow clone it takes only the local branches.
void Repository::share_history(const std::string& commit, const Path& folder) const {
  output_of_git(git_in(folder, {"init", "--quiet", "--template=",
                                "--object-format=" + read({"rev-parse", "--show-object-format"})}));
  const Path common = root_ / read({"rev-parse", "--git-common-dir"});
  const Path own = folder / ".git";
  write_file(own / "objects/info/alternates", (common / "objects").string() + "\n");
  if (std::filesystem::exists(common / "shallow"))
    std::filesystem::copy_file(common / "shallow", own / "shallow");
  output_of_git(git_in(folder, {"update-ref", "--no-deref", "HEAD", commit}));
  const std::string tags = read({"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"});
  if (!tags.empty()) write_file(own / "packed-refs", tags + "\n");
}

std::optional<Repository> Repository::submodule(const std::string& commit, const Path& path) const {
  if (std::filesystem::exists(root_ / path / ".git")) return Repository(root_ / path);
  // One that has since been moved or removed is still kept under its name.
  const auto listed = ask({"config", "-z", "--blob", commit + ":.gitmodules", "--get-regexp",
                           R"(^submodule\..*\.path$)"});
  const std::string start = "submodule.";
  const std::string end = ".path\n" + path.string();
  const Path modules = git_folder_ / "modules";
  for (const std::string& row : items_of(listed.value_or(""), kNul)) {
    if (!row.ends_with(end)) continue;
    const Path kept = modules / row.substr(start.size(), row.size() - start.size() - end.size());
    if (lies_in(kept, modules) && std::filesystem::exists(kept)) return Repository(kept, kept);
  }
  return std::nullopt;
}

void Repository::check_out(const std::string& commit, const Path& folder) const {
  std::filesystem::create_directories(folder);
  share_history(commit, folder);
  // Our repository writes the files, since it has the filters, and in a partial clone the remote.
  Command write = command({"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false",
                           "read-tree", "--reset", "-u", "--no-recurse-submodules", commit});
  write.folder = folder;
  write.environment["GIT_WORK_TREE"] = folder;
  write.environment["GIT_INDEX_FILE"] = folder / ".git/index";
  output_of_git(write);

  for (const TrackedFile& file : files(commit)) {
    const auto inner = file.submodule.empty() ? std::nullopt : submodule(commit, file.path);
    if (!inner) continue;
    if (!inner->find(file.submodule)) {
      throw Error("the submodule {} lacks the commit {}: fetch its history", file.path.string(),
                  file.submodule);
    }
    inner->check_out(file.submodule, folder / file.path);
  }
}

}  // namespace harness
