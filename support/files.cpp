#include "support/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <set>
#include <tuple>
#include <utility>

#include "support/error.hpp"

namespace harness {
namespace {

Error file_error(std::string_view verb, const Path& path) {
  return Error("cannot {} {}: {}", verb, path.string(), std::strerror(errno));
}

std::string read_at_most(const Path& path, size_t mebibytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw file_error("read", path);
  std::string content;
  while (file.read_into(content)) {
    if (content.size() >> 20U >= mebibytes)
      throw Error("{} is too large: it must be under {} MiB", path.string(), mebibytes);
  }
  if (errno != 0) throw file_error("read", path);
  return content;
}

Descriptor create(const Path& path) {
  return Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
}

}  // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  const Descriptor old(std::exchange(number_, std::exchange(other.number_, -1)));
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

bool Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

bool Descriptor::read_into(std::string& buffer) const {
  std::array<char, 65536> chunk;  // NOLINT(*-member-init): zeroing it costs more than the read
  errno = 0;
  const ssize_t size = ::read(number_, chunk.data(), chunk.size());
  if (size > 0) buffer.append(chunk.data(), static_cast<size_t>(size));
  return size > 0 || errno == EINTR || errno == EAGAIN;
}

std::string read_file(const Path& path) { return read_at_most(path, SIZE_MAX); }

std::string read_input(const Path& path) { return read_at_most(path, 256); }

void write_file(const Path& path, std::string_view content) {
  const Descriptor file = create(path);
  if (!file || !file.write(content)) throw file_error("write", path);
}

void replace_file(const Path& path, std::string_view content) {
  struct stat old{};
  const bool existed = ::stat(path.c_str(), &old) == 0;
  // Renaming over /dev/stdout or a pipe would replace it, not write to it.
  if (existed && !S_ISREG(old.st_mode)) return write_file(path, content);
  const Path target = std::filesystem::weakly_canonical(path);
  const Path draft = fmt::format("{}.{}.tmp", target.string(), ::getpid());
  const Descriptor file = create(draft);
  if (!file || !file.write(content) || (existed && ::fchmod(file.get(), old.st_mode) != 0) ||
      ::fsync(file.get()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    ::unlink(draft.c_str());
    errno = cause;
    throw file_error("write", path);
  }
}

Path resolved(const Path& path) {
  // One pass stops following links at the first missing name, as in missing/../link.
  using std::filesystem::weakly_canonical;
  return weakly_canonical(weakly_canonical(std::filesystem::absolute(path)));
}

bool lies_in(const Path& file, const Path& folder) {
  return resolved(file).string().starts_with((resolved(folder) / "").string());
}

Strings read_list(const Path& path) {
  std::string content = read_input(path);
  std::ranges::replace(content, '\r', '\n');
  const std::string_view text = without_byte_order_mark(content);
  if (const size_t nul = text.find('\0'); nul != std::string_view::npos) {
    throw Error("{}: holds a NUL at byte {}; save it as UTF-8", path.string(), nul);
  }
  Strings entries;
  for (std::string_view line : split(text, "\n")) {
    // Blanks at the end cannot be seen, so they count only if escaped.
    const size_t end = line.find_last_not_of(" \t") + 1;
    line = line.substr(0, end + (line.substr(0, end).ends_with('\\') ? 1 : 0));
    if (!line.empty() && line != "#" && !line.starts_with("# ")) entries.emplace_back(line);
  }
  return entries;
}

FolderListing list_folder(const Path& folder) {
  FolderListing listing;
  // The extension is part of the key, since a.toml -> a.txt must be listed beside a.txt.
  std::set<std::tuple<dev_t, ino_t, Path>> seen;
  std::set<Path> waiting{folder};
  while (!waiting.empty()) {
    const Path path = waiting.extract(waiting.begin()).value();
    struct stat facts{};
    std::error_code failure;
    if (::stat(path.c_str(), &facts) != 0) {
      const int cause = errno;
      const Path target = std::filesystem::read_symlink(path, failure);
      if (!failure) {
        listing.problems.push_back(
            fmt::format("cannot follow the link {} to {}: {}; mend or remove it", path.string(),
                        target.string(), std::strerror(cause)));
      } else if (cause != ENOENT) {
        listing.problems.push_back(
            fmt::format("cannot read {}: {}", path.string(), std::strerror(cause)));
      }
      continue;
    }
    const bool is_folder = S_ISDIR(facts.st_mode);
    if (!seen.emplace(facts.st_dev, facts.st_ino, is_folder ? Path() : path.extension()).second)
      continue;
    (is_folder ? listing.folders : listing.files).push_back(path);
    if (!is_folder) continue;
    for (const auto& entry : std::filesystem::directory_iterator(path, failure))
      waiting.insert(entry.path());
    if (failure)
      listing.problems.push_back(
          fmt::format("cannot read {}: {}", path.string(), failure.message()));
  }
  return listing;
}

std::vector<Path> files_in(const Path& folder, std::string_view extension) {
  FolderListing listing = list_folder(folder);
  if (!listing.problems.empty()) throw Error("{}", listing.problems.front());
  std::erase_if(listing.files, [&](const Path& file) { return file.extension() != extension; });
  return std::move(listing.files);
}

void open_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // open() gives the lowest free number, which is this one.
    if (::fcntl(stream, F_GETFD) < 0 && ::open("/dev/null", O_RDWR) < 0)
      throw file_error("open", "/dev/null");
  }
}

Descriptor lock_folder(const Path& folder) {
  std::filesystem::create_directories(folder);
  Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock) throw file_error("open", folder);
  while (::flock(lock.get(), LOCK_EX) != 0) {
    if (errno != EINTR) throw file_error("lock", folder);
  }
  return lock;
}

Scratch::Scratch(const Path& parent) {
  std::string name = std::filesystem::absolute(parent / "harness-XXXXXX");
  if (::mkdtemp(name.data()) == nullptr)
    throw Error("cannot make a folder in {}: {}", parent.string(), std::strerror(errno));
  path_ = std::filesystem::canonical(name);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace harness
