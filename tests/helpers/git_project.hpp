// A user's git repository with a small regex engine in it, and a cache that no other test shares.
#pragma once

#include "tests/helpers/helpers.hpp"

namespace harness::test {

// An edit of tiny.py that plants a bug.
struct TinyBug {
  std::string right;
  std::string wrong;
};
// "." matches a line feed.
inline const TinyBug kDotBug{R"(character != "\n")", "True  # the bug"};
// "$" does not match before a last line feed.
inline const TinyBug kDollarBug{R"(in ("", "\n"))", R"(in ("",))"};

class GitProject : public Folder {
 public:
  GitProject();

  // Runs `harness init probe`, and connects tiny.py, which has no bug, as the engine `tiny`.
  void add_tiny_engine() const;
  void edit(const std::string& file, const std::string& from, const std::string& to) const;
  void plant(const TinyBug& bug) const { edit("tiny.py", bug.right, bug.wrong); }
  void mend(const TinyBug& bug) const { edit("tiny.py", bug.wrong, bug.right); }

  // Runs a line of shell, with this project's cache and no git settings but its own.
  Ran sh(const std::string& line) const;  // NOLINT(modernize-use-nodiscard)
  // The same for a line that has to succeed. Gives its first line of output.
  std::string must(const std::string& line) const;  // NOLINT(modernize-use-nodiscard)
  // Commits everything, and gives the commit's full name.
  std::string commit(const std::string& subject) const;  // NOLINT(modernize-use-nodiscard)
  [[nodiscard]] const Path& cache() const { return cache_.path(); }

 private:
  Scratch cache_;
};

}  // namespace harness::test
