#include "harness/reports/known_differences.hpp"

#include "harness/reports/markdown.hpp"
#include "harness/reports/report.hpp"

namespace harness {
namespace {

std::string page_row(const Entry& entry) {
  const Evidence& evidence = entry.cases.front().evidence;
  const StoredCase& stored = evidence.stored;
  Strings patterns;
  for (const std::string& pattern :
       stored.native.empty() ? stored.patterns : Strings{stored.native})
    patterns.push_back(pattern.empty() ? "(empty)" : markdown_code(pattern));
  Strings settings = stored.flags.written();
  if (!stored.formula.empty()) settings.push_back(stored.formula);
  if (!stored.folder.empty()) settings.push_back("from " + stored.folder);
  for (const Text& file : stored.other_files)
    settings.push_back(
        fmt::format("{} beside {}: {}", stored.text.name, file.name, in_quotes(file.content)));
  if (stored.flags.has(kReplace.name)) settings.push_back("by " + in_quotes(stored.replacement));
  if (stored.limit > 0) settings.push_back(fmt::format("limit {}", stored.limit));
  if (stored.offset > 0) settings.push_back(fmt::format("from offset {}", stored.offset));
  if (!stored.earlier.empty()) settings.push_back("after " + show_steps(stored));
  settings.insert(settings.end(), stored.globs.begin(), stored.globs.end());
  return fmt::format("| {} | {} | {} | {} | {} | {} |\n", join(patterns, " or "),
                     markdown_text(join(settings, ", ")),
                     markdown_code(in_quotes(stored.text.content)),
                     markdown_text(evidence.engine_answer),
                     markdown_text(evidence.reference_answer), markdown_text(entry.known));
}

std::string page_name(const EntrySide& side) {
  return markdown_text(side.versions.empty() ? side.name : side.name + " " + side.versions);
}

}  // namespace

std::string known_differences_page(std::vector<Entry> entries) {
  std::erase_if(entries, [](const Entry& entry) { return entry.known.empty(); });
  std::map<std::pair<std::string, std::string>, std::string> rows;
  for (const Entry& entry : entries)
    rows[{page_name(entry.engine), page_name(entry.reference)}] += page_row(entry);
  std::string page =
      "# Known differences\n\nWritten from the ledger by `harness export markdown`. A match is "
      "shown as its start and end in bytes, then those of each group.\n";
  for (const auto& [pair, lines] : rows) {
    page += fmt::format(
        "\n## {0} against {1}\n\n| pattern | flags | text | {0} | {1} | reason |\n"
        "|---|---|---|---|---|---|\n{2}",
        pair.first, pair.second, lines);
  }
  return rows.empty() ? page + "\nThere are none.\n" : page;
}

}  // namespace harness
