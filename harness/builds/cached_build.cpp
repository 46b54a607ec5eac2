#include "harness/builds/cached_build.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cstring>
#include <map>
#include <thread>

#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace harness {
namespace {

constexpr const char* kFinishedMark = "finished";

// Empty if another process holds a lock that conflicts.
Descriptor try_lock(const Path& folder, int mode) {
  Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock && ::flock(lock.get(), mode | LOCK_NB) == 0) return lock;
  if (errno == EWOULDBLOCK) return {};
  throw Error("cannot lock {}: {}", folder.string(), std::strerror(errno));
}

// Another run's build can take minutes, so this wait is one that Ctrl-C ends.
Descriptor wait_for_lock(const Path& folder, int mode) {
  std::filesystem::create_directories(folder);
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    throw_if_interrupted();
    if (Descriptor lock = try_lock(folder, mode)) return lock;
  }
}

// Some builds leave folders read-only, as Go does with its modules.
void remove_build(const Path& folder) {
  namespace fs = std::filesystem;
  std::error_code failure;
  fs::remove_all(folder, failure);
  if (!failure) return;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_directory() && !entry.is_symlink())
      fs::permissions(entry, fs::perms::owner_all, fs::perm_options::add);
  }
  fs::remove_all(folder);
}

void remove_old_builds(const Path& cache) {
  std::multimap<std::filesystem::file_time_type, Path, std::greater<>> newest_first;
  for (const auto& entry : std::filesystem::directory_iterator(cache)) {
    if (entry.is_directory()) newest_first.emplace(entry.last_write_time(), entry.path());
  }
  size_t kept = 0;
  for (const auto& [used, home] : newest_first) {
    if (std::filesystem::exists(home / kFinishedMark) && ++kept <= kBuildsKept) continue;
    if (const Descriptor idle = try_lock(home, LOCK_EX)) {
      std::filesystem::remove(home / kFinishedMark);
      remove_build(home);
    }
  }
}

}  // namespace

CachedBuild::CachedBuild(const Path& cache, const std::string& name)
    : home_(resolved(cache) / name) {
  const Descriptor whole_cache = wait_for_lock(cache, LOCK_EX);
  in_use_ = wait_for_lock(home_, LOCK_SH);
  std::filesystem::last_write_time(home_, std::filesystem::file_time_type::clock::now());
  remove_old_builds(cache);
}

bool CachedBuild::make_once(const std::function<void()>& make) const {
  const Descriptor turn = wait_for_lock(home_ / "lock", LOCK_EX);
  if (std::filesystem::exists(home_ / kFinishedMark)) return false;
  remove_build(folder());
  std::filesystem::create_directories(folder());
  make();
  write_file(home_ / kFinishedMark, "");
  return true;
}

void CachedBuild::discard() const { std::filesystem::remove(home_ / kFinishedMark); }

}  // namespace harness
