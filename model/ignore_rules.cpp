#include "model/ignore_rules.hpp"

#include <fnmatch.h>

namespace harness {
namespace {

bool is_any_depth(const std::string& part) {
  return part.size() >= 2 && part.find_first_not_of('*') == std::string::npos;
}

bool levels_match(std::span<const std::string> parts, std::span<const std::string_view> path) {
  if (parts.empty() || path.empty()) return parts.empty() && path.empty();
  if (!is_any_depth(parts[0]))
    return ::fnmatch(parts[0].c_str(), std::string(path[0]).c_str(), 0) == 0 &&
           levels_match(parts.subspan(1), path.subspan(1));
  // `a/**` matches all that is inside `a`, and not `a` itself.
  return parts.size() == 1 || levels_match(parts.subspan(1), path) ||
         levels_match(parts, path.subspan(1));
}

std::string_view without_trailing_spaces(std::string_view line) {
  size_t kept = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const bool escape = line[at] == '\\';
    if (escape) ++at;
    if (escape || line[at] != ' ') kept = at + 1;
  }
  return line.substr(0, kept);
}

}  // namespace

bool IgnoreRule::matches(std::span<const std::string_view> path, bool is_folder) const {
  return (is_folder || !only_folders) && levels_match(parts, anchored ? path : path.last(1));
}

std::vector<IgnoreRule> read_ignore_rules(std::string_view content) {
  std::vector<IgnoreRule> rules;
  for (std::string_view line : split(without_byte_order_mark(content), "\n")) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    line = without_trailing_spaces(line);
    if (line.empty() || line.starts_with('#')) continue;
    IgnoreRule& rule = rules.emplace_back();
    rule.negated = line.starts_with('!');
    line.remove_prefix(rule.negated ? 1 : 0);
    rule.only_folders = line.ends_with('/');
    line.remove_suffix(rule.only_folders ? 1 : 0);
    rule.anchored = line.contains('/');
    line.remove_prefix(line.starts_with('/') ? 1 : 0);
    for (const std::string_view part : split(line, "/")) rule.parts.emplace_back(part);
  }
  return rules;
}

}  // namespace harness
