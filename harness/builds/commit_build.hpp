// NAME@git:REV: an engine as it was at a commit of the project's repository. Today's description
// builds and runs that commit's files, in a work tree of their own in the cache.
#pragma once

#include "harness/builds/cached_build.hpp"
#include "oracles/descriptions/description.hpp"

namespace harness {

class Project;

struct CommitBuild {
  Engine engine;       // its label names the full commit
  CachedBuild cached;  // keeps other runs from removing it
  Strings notes;       // what in it is not the commit's own, or not as harness.toml has it
};

// Throws Error if the commit cannot be built, or if the result would not be that commit's code.
CommitBuild build_commit(Project& project, const std::string& name, const std::string& commit);

}  // namespace harness
