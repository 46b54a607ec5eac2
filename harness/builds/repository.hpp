// The git repository that a project lives in. It is only ever read: its checkout, index, refs and
// list of work trees stay as they are, and none of its hooks is run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace harness {

// The variables by which git tells a hook which repository to work on. A program that inherited
// them would act on the user's repository, whatever folder it ran in.
const Strings& repository_variables();

// A commit as it is shown to a reader.
inline std::string abbreviated(const std::string& commit) { return commit.substr(0, 12); }

struct TrackedFile {
  Path path;              // from the root
  std::string submodule;  // its commit, if it is one
};

// Except in `find` and `commit`, a commit is given by its hexadecimal name.
class Repository {
 public:
  // The repository around `folder`. Throws Error, with git's reason, if there is none.
  explicit Repository(const Path& folder);

  [[nodiscard]] const Path& root() const { return root_; }

  // The full name of the commit that a revision stands for.
  [[nodiscard]] std::optional<std::string> find(const std::string& revision) const;
  // The same, but throws Error if there is none.
  [[nodiscard]] std::string commit(const std::string& revision) const;
  [[nodiscard]] std::string subject(const std::string& commit) const;
  [[nodiscard]] Strings parents(const std::string& commit) const;
  [[nodiscard]] std::optional<std::string> merge_base(const std::string& one,
                                                      const std::string& other) const;
  // Of those `names` that are `tip` or its ancestors, the newest. Any other text is passed over.
  [[nodiscard]] std::optional<std::string> newest_ancestor(const Strings& names,
                                                           const std::string& tip) const;
  // From `older` to its descendant `newer`, each commit a parent of the next. It keeps to first
  // parents where it can.
  [[nodiscard]] Strings line_between(const std::string& older, const std::string& newer) const;

  [[nodiscard]] std::vector<TrackedFile> files(const std::string& commit) const;
  [[nodiscard]] std::optional<std::string> content(const std::string& commit,
                                                   const Path& file) const;
  [[nodiscard]] bool ignores(const Path& file) const;

  // Writes the commit's files into a new folder, with each submodule that has been cloned here.
  // The folder is a repository of its own, since many builds ask git for their version.
  void check_out(const std::string& commit, const Path& folder) const;

 private:
  Repository(Path root, Path git_folder);
  [[nodiscard]] Command command(const Strings& arguments) const;
  // Git's output without its last line feed, or nothing if it failed.
  [[nodiscard]] std::optional<std::string> ask(const Strings& arguments) const;
  // The same, but throws Error if it failed.
  [[nodiscard]] std::string read(const Strings& arguments) const;
  void share_history(const std::string& commit, const Path& folder) const;
  [[nodiscard]] std::optional<Repository> submodule(const std::string& commit,
                                                    const Path& path) const;

  Path root_;
  Path git_folder_;
};

}  // namespace harness
