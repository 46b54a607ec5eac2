// The files that a search engine passes over by design, as its description declares them. Nothing
// else takes a file out of the comparison.
#pragma once

#include <string_view>

#include "model/case.hpp"

namespace harness {

class Fields;

// A limit of zero is no limit.
struct FileFilter {
  Strings skips;       // globs for the names of files and folders
  Strings extensions;  // of files, in either case and without the dot
  uint64_t smallest_file = 0;
  uint64_t largest_file = 0;
  uint64_t longest_line = 0;     // in bytes, with its line feed
  uint64_t most_trigrams = 0;    // distinct runs of three bytes
  uint64_t deepest_nesting = 0;  // of (, [ and {
  bool only_utf8 = false;
  // How the engine tells a binary file.
  struct Binary {
    bool nul = false;
    uint64_t control_percent = 0;
    uint64_t within = 0;  // how many leading bytes it examines
  } binary;

  // Empty if the engine must search the file.
  [[nodiscard]] std::string_view why_skipped(const Text& file) const;
};

// The keys by which a description declares that files are skipped, for use in messages.
constexpr std::string_view kFileFilterKeys =
    "`skips`, `skips_extensions`, `smallest_file`, `largest_file`, `longest_line`, "
    "`most_trigrams`, `deepest_nesting`, `only_utf8` or `binary`";

void read_file_filter(Fields& fields, FileFilter& filter);

}  // namespace harness
