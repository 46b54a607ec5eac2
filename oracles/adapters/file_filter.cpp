#include "oracles/adapters/file_filter.hpp"

#include <fnmatch.h>
#include <strings.h>

#include "support/fields.hpp"

namespace harness {
namespace {

bool has_part_like(const std::string& path, const Strings& globs) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return std::ranges::any_of(split(path, "/"), [&](std::string_view part) {
      return ::fnmatch(glob.c_str(), std::string(part).c_str(), 0) == 0;
    });
  });
}

bool has_extension(const std::string& path, const Strings& extensions) {
  return std::ranges::any_of(extensions, [&](const std::string& extension) {
    return ::strcasecmp(Path(path).extension().c_str(), ("." + extension).c_str()) == 0;
  });
}

bool has_more_trigrams(std::string_view content, uint64_t most) {
  if (content.size() <= most) return false;
  constexpr uint32_t kTrigrams = 1U << 24U;
  std::vector<bool> seen(kTrigrams);
  uint64_t distinct = 0;
  uint32_t trigram = 0;
  for (size_t i = 0; i < content.size() && distinct <= most; ++i) {
    trigram = (trigram << 8U | static_cast<unsigned char>(content[i])) % kTrigrams;
    if (i < 2 || seen[trigram]) continue;
    seen[trigram] = true;
    ++distinct;
  }
  return distinct > most;
}

bool nests_deeper(std::string_view content, uint64_t deepest) {
  uint64_t depth = 0;
  for (const char byte : content) {
    if ((byte == '(' || byte == '[' || byte == '{') && ++depth > deepest) return true;
    if ((byte == ')' || byte == ']' || byte == '}') && depth > 0) --depth;
  }
  return false;
}

bool looks_binary(std::string_view content, const FileFilter::Binary& binary) {
  if (binary.within > 0) content = content.substr(0, binary.within);
  if (binary.nul && content.find('\0') != std::string_view::npos) return true;
  if (binary.control_percent == 0) return false;
  const auto controls = std::ranges::count_if(
      content, [](unsigned char byte) { return byte < ' ' && !holds("\t\n\r", byte); });
  return 100 * static_cast<uint64_t>(controls) > binary.control_percent * content.size();
}

}  // namespace

std::string_view FileFilter::why_skipped(const Text& file) const {
  const std::string& content = file.content;
  if (has_part_like(file.name, skips) || has_extension(file.name, extensions))
    return "it skips such file names";
  if (!content.empty() && content.size() < smallest_file) return "it skips tiny files";
  if (largest_file > 0 && content.size() > largest_file) return "it skips large files";
  const auto too_long = [&](std::string_view line) { return line.size() > longest_line; };
  if (longest_line > 0 && std::ranges::any_of(lines_of(content), too_long))
    return "it skips files with long lines";
  if (only_utf8 && !is_utf8(content)) return "it reads only UTF-8 as it is";
  if (looks_binary(content, binary)) return "it skips binary files";
  if (most_trigrams > 0 && has_more_trigrams(content, most_trigrams))
    return "it skips files with many trigrams";
  if (deepest_nesting > 0 && nests_deeper(content, deepest_nesting))
    return "it skips files with deeply nested brackets";
  return {};
}

void read_file_filter(Fields& fields, FileFilter& filter) {
  fields.read("skips", filter.skips);
  fields.read("skips_extensions", filter.extensions);
  fields.read("smallest_file", filter.smallest_file);
  fields.read("largest_file", filter.largest_file);
  fields.read("longest_line", filter.longest_line);
  fields.read("most_trigrams", filter.most_trigrams);
  fields.read("deepest_nesting", filter.deepest_nesting);
  fields.read("only_utf8", filter.only_utf8);
  if (auto binary = fields.table("binary")) {
    binary->read("nul", filter.binary.nul);
    binary->read("control_percent", filter.binary.control_percent);
    binary->read("within", filter.binary.within);
    binary->finish();
  }
}

}  // namespace harness
