// Reading and writing whole files, with errors that name the file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace harness {

using Path = std::filesystem::path;

std::string read_file(const Path& path);
void write_file(const Path& path, std::string_view content);
// Writes atomically: readers see the old content or the new, even after a crash or a full disk.
void replace_file(const Path& path, std::string_view content);

// The absolute path with all links resolved, whether or not the file exists.
Path resolved(const Path& path);
// Whether `file` is below `folder`, once both are resolved.
bool lies_in(const Path& file, const Path& folder);

// Reads a file that the user names, up to a limit: it may be a device, or a huge one by mistake.
std::string read_input(const Path& path);
// The entries of a list that people edit: one a line, without blank lines and "# " comments.
Strings read_list(const Path& path);

// All that is in and below a folder. Links are followed, and what several names lead to is listed
// once. A missing folder holds nothing.
struct FolderListing {
  std::vector<Path> files;    // sorted
  std::vector<Path> folders;  // the folder itself too
  Strings problems;           // a message for each link or folder that could not be followed
};
FolderListing list_folder(const Path& folder);
// The listing's files with this extension. Throws Error if the listing has a problem.
std::vector<Path> files_in(const Path& folder, std::string_view extension);

// A new folder that is removed with all it holds.
class Scratch {
 public:
  explicit Scratch(const Path& parent = std::filesystem::temp_directory_path());
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();
  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  // False if it cannot all be written; errno then says why.
  [[nodiscard]] bool write(std::string_view bytes) const;
  // Appends what one read gives. False at the end of the input.
  bool read_into(std::string& buffer) const;

 private:
  int number_ = -1;
};

// Opens /dev/null as each of stdin, stdout and stderr that is closed. Otherwise the next pipe would
// take its number, and be lost when a child sets up its own streams.
void open_standard_streams();

// Creates `folder` if need be, and holds an exclusive lock on it until the result is destroyed.
Descriptor lock_folder(const Path& folder);

}  // namespace harness
