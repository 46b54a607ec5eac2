// Checks that the build of a commit really runs that commit's code. If it ran the user's current
// build, through a program on PATH or an installed package, every regression would look old.
// Each check throws Error, and says what to change.
#pragma once

#include <set>

#include "harness/builds/repository.hpp"
#include "oracles/descriptions/description.hpp"

namespace harness {

class Project;

// A commit that has been checked out for one engine.
struct WorkTree {
  Path folder;
  std::vector<TrackedFile> files;  // of the commit
  std::set<Path> adapter{};        // as `adapter_files` has them
  std::set<Path> borrowed{};       // those of the adapter that come from the user's checkout
};

// Before anything is built: `build` must not write where the user's own build is.
void require_own_output(const Engine& described, const Repository& repository);

// An experiment: in a copy of the tree where every file but the adapter is spoilt, the engine must
// not work. An adapter that holds the whole engine does work there, and is let through if it is the
// commit's own and no other code has changed since.
void require_use_of_tree(Project& project, const Engine& described, const WorkTree& tree);

// Once it is built in `folder`: it must load no library of the checkout, and no installed copy of
// one that was built with it.
void require_own_libraries(const Engine& prepared, const Repository& repository,
                           const Path& folder);

}  // namespace harness
