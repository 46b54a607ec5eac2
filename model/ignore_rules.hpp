// The lines of an ignore file, as gitignore(5) reads them.
#pragma once

#include "support/text.hpp"

namespace harness {

struct IgnoreRule {
  Strings parts;  // a glob for each level, or `**` for any number of levels
  bool negated = false;
  bool anchored = false;  // it has a slash before its end, and so starts at its file's folder
  bool only_folders = false;

  // `path` is relative to the folder of the rule's file.
  [[nodiscard]] bool matches(std::span<const std::string_view> path, bool is_folder) const;
};

// Like git, it passes over a byte order mark, and takes CRLF for a line end.
std::vector<IgnoreRule> read_ignore_rules(std::string_view content);

}  // namespace harness
