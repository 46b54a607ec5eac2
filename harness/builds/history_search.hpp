// Finds the commit at which an answer changed, by halving a line of parents and children. If that
// ends at a merge, the search goes on in the branch that was merged. Halving the whole graph, as
// `git bisect` does, is misled by a branch that forked before the older end.
#pragma once

#include <functional>
#include <optional>

#include "harness/builds/repository.hpp"

namespace harness {

// What the search may ask of a commit.
struct CommitTests {
  // Whether it gives the newer end's answer. Nothing if it cannot be built or asked.
  std::function<std::optional<bool>(const std::string& commit)> has_changed;
  // Whether it has been built already, so that asking costs nothing.
  std::function<bool(const std::string& commit)> is_free;
};

struct Change {
  std::string before;  // the last commit that is known to give another answer
  // The change is in one of these, oldest first. All but the last could not be tested.
  Strings commits;
  std::string merge{};  // that brought them into the line between the ends, if they are not on it
};

// `older` is an ancestor of `newer`, and gives another answer.
Change find_change(const Repository& repository, const std::string& older, const std::string& newer,
                   const CommitTests& tests);

}  // namespace harness
