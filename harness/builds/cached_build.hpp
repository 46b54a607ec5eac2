// A folder in which one commit is built, kept for later runs. Runs may share it at once: one builds
// while the others wait, and none removes a build that another is using.
#pragma once

#include <functional>
#include <string>

#include "support/files.hpp"

namespace harness {

// How many finished builds are kept, besides those in use. The least recently used go first.
constexpr size_t kBuildsKept = 16;

class CachedBuild {
 public:
  // Claims the build of this name in `cache` for as long as the object lives, and removes old ones.
  CachedBuild(const Path& cache, const std::string& name);

  [[nodiscard]] Path folder() const { return home_ / "build"; }
  // Calls `make` with an empty folder, unless a call has already returned for this build. So one
  // that failed or was killed starts afresh. Returns whether it was called.
  bool make_once(const std::function<void()>& make) const;
  // Has the next run make it again.
  void discard() const;

 private:
  Path home_;
  Descriptor in_use_;
};

}  // namespace harness
