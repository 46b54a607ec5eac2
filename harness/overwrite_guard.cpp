#include "harness/overwrite_guard.hpp"

#include "harness/reports/report.hpp"
#include "harness/seeds/own_seeds.hpp"

namespace harness {
namespace {

// Which input file `output` would replace, such as "a query set"; empty if none.
std::string role_as_named_input(const Project& project, const Path& output) {
  const Options& options = project.options();
  std::vector<std::pair<std::string_view, Strings>> inputs{
      {"a configuration",
       {options.config, "harness.toml", project.catalog().home() / "suites.toml"}},
      {"a query set", options.query_files},
      {"a seed file", seed_files_in(options.seed_files)},
      {"the subject file", {options.subject_file}},
      {"the template", {std::filesystem::is_regular_file(options.format) ? options.format : ""}}};
  for (const SuiteSpec& spec : project.suites()) {
    inputs.emplace_back("a query set", spec.query_files);
    inputs.emplace_back("a seed file", seed_files_in(spec.seed_files));
    inputs.emplace_back("a Unicode table", Strings{spec.unicode});
  }
  // `replay r.json --json r.json` may update a report in place, but no other format may replace it.
  if (output != options.json) {
    inputs.emplace_back("the report to read", Strings{options.report});
    inputs.emplace_back("a report to merge", options.shard_reports);
  }
  for (const auto& [role, files] : inputs) {
    for (const std::string& file : files) {
      if (!file.empty() && resolved(file) == resolved(output)) return std::string(role);
    }
  }
  for (const char* bundled : {"seeds", "engines"}) {
    if (lies_in(output, project.catalog().home() / bundled)) return "part of harness's own data";
  }
  return "";
}

bool would_be_in_ledger(const Path& output, const Path& ledger) {
  const Path target = resolved(output);
  if (target == resolved(ledger)) return true;
  FolderListing listing = list_folder(ledger);
  listing.folders.push_back(ledger);  // this run may be about to create it
  const auto holds_it = [&](const Path& folder) { return lies_in(target, folder); };
  const auto leads_to_it = [&](const Path& file) {
    return file.extension() == ".toml" && resolved(file) == target;
  };
  return (target.extension() == ".toml" && std::ranges::any_of(listing.folders, holds_it)) ||
         std::ranges::any_of(listing.files, leads_to_it);
}

// The corpora of the command line, of every suite, and of the reports that the command reads.
Strings corpus_folders(const Project& project) {
  const Options& options = project.options();
  Strings folders = options.corpora;
  for (const SuiteSpec& spec : project.suites())
    std::ranges::copy(spec.corpora, std::back_inserter(folders));
  Strings reports = options.shard_reports;
  if (!options.report.empty()) reports.push_back(options.report);
  for (const std::string& file : reports) {
    // A pipe has been read already, and cannot be read again.
    if (!std::filesystem::is_regular_file(file)) continue;
    for (const SuiteReport& suite : read_report(file).suites)
      std::ranges::copy(suite.corpora, std::back_inserter(folders));
  }
  std::erase(folders, "");
  return folders;
}

}  // namespace

void require_not_an_input(const Project& project, const Path& output,
                          const IsEarlierOutput& is_earlier_output) {
  // A device or a pipe is written to, not replaced.
  if (std::filesystem::is_other(output)) return;
  const auto refusal = [&](const std::string& why) {
    return Error("will not write {}: {}; name another file", output.string(), why);
  };
  if (const std::string role = role_as_named_input(project, output); !role.empty())
    throw refusal("it is " + role);
  for (const Path& ledger : project.ledger_folders()) {
    if (would_be_in_ledger(output, ledger))
      throw refusal("it belongs to the ledger " + ledger.string());
  }
  // An empty file has nothing to lose, and is what mktemp or a shell's `>` leaves.
  const Path target = resolved(output);
  if (!std::filesystem::is_regular_file(target) || std::filesystem::is_empty(target)) return;
  for (const std::string& corpus : corpus_folders(project)) {
    if (lies_in(target, corpus) && !is_earlier_output(read_input(target)))
      throw refusal(fmt::format(
          "it is a file of the corpus {}, and not an earlier output of this kind", corpus));
  }
}

}  // namespace harness
