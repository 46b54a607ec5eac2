#include "harness/commands/results.hpp"

#include <unistd.h>

#include <cstring>
#include <set>

#include "harness/ledger/writer.hpp"
#include "harness/overwrite_guard.hpp"

namespace harness {
namespace {

// Each format is recognised by words that only harness puts at the start of a file.
struct Format {
  std::string Options::* path;
  std::string (*write)(const Report&);
  std::string_view opening;
  std::string_view mark;  // somewhere after the opening

  [[nodiscard]] bool wrote(std::string_view content) const {
    return content.starts_with(opening) && content.find(mark) != std::string_view::npos;
  }
};
constexpr Format kJsonFormat{&Options::json, to_json, "{\n \"format\": ", "\n \"generator\": "};
constexpr std::array kFormats{
    kJsonFormat, Format{&Options::markdown, to_markdown, "# harness: ", "\n\nSeed "},
    Format{&Options::junit, to_junit, "<?xml ", "?>\n<testsuites name=\"harness\">"},
    Format{&Options::html, to_html, "<!doctype html>", "<title>harness: "}};

}  // namespace

void require_writable(const Path& file) {
  const Path folder = std::filesystem::absolute(file).parent_path();
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  if (std::filesystem::is_directory(file))
    throw Error("cannot write a report to {}: it is a folder", file.string());
  if (::access((std::filesystem::exists(file) ? file : folder).c_str(), W_OK) != 0)
    throw Error("cannot write {}: {}", file.string(), std::strerror(errno));
}

void prepare_reports(const Project& project) {
  const Options& options = project.options();
  std::set<Path> taken;
  const auto prepare = [&](const std::string& file, const Format& format) {
    if (file.empty()) return;
    require_not_an_input(project, file,
                         [&](std::string_view content) { return format.wrote(content); });
    require_writable(file);
    if (!std::filesystem::is_other(file) && !taken.insert(resolved(file)).second)
      throw Error("{} is named twice: give each report, and the checkpoint, a file of its own",
                  file);
  };
  prepare(options.checkpoint, kJsonFormat);
  for (const Format& format : kFormats) prepare(options.*format.path, format);
}

void say(std::string_view text) {
  // A closed pipe, as after `| head`, is ignored so that the reports are still written.
  if ((std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
       std::fflush(stdout) != 0) &&
      errno != EPIPE) {
    throw Error("cannot write to stdout: {}", std::strerror(errno));
  }
}

Results::Results(const Project& project, uint64_t seed)
    : Results(
          project,
          Report{.seed = seed, .generator = kGeneratorVersion, .shard = project.options().shard}) {}

Results::Results(const Project& project, Report opening)
    : options_(project.options()),
      ledger_folder_(project.ledger_folder()),
      ledger_is_named_(project.names_ledger()),
      report_(std::move(opening)) {
  prepare_reports(project);
}

void Results::add(SuiteRun run) {
  say(to_text(
      report_, run.report,
      {options_.verbose || options_.one_case.has_value(), options_.verbose, options_.program}));
  report_.suites.push_back(std::move(run.report));
  entries_.push_back(std::move(run.entries));
}

bool Results::write_ledger() {
  const bool adding = options_.adds_entries();
  // The next run needs a named ledger to be there, even if this one found nothing to put in it.
  if (adding && ledger_is_named_) std::filesystem::create_directories(ledger_folder_);
  if (!report_.fails() || (!adding && !options_.update)) return !report_.fails();
  LedgerWriter writer(ledger_folder_);
  bool settled = true;
  for (size_t i = 0; i < report_.suites.size(); ++i) {
    const SuiteReport& suite = report_.suites[i];
    for (const Finding& finding : suite.findings) {
      if (!finding.fails()) continue;
      if (finding.status != Status::kNew && finding.status != Status::kOld) {
        settled = settled && options_.update;
        continue;
      }
      Entry entry = entry_for(report_, suite, finding, options_.pin_versions);
      entry.known = options_.accept;
      // The commit becomes the base, which a run of a few chosen cases has not vouched for.
      const bool chosen = !options_.only.empty() || options_.one_case || !options_.patterns.empty();
      if (!entry.known.empty() && !chosen) entry.commit = suite.commit;
      const bool added =
          adding && finding.entry.empty() &&
          ((!options_.save && writer.extend(finding.form().like, entry)) || writer.add(entry));
      if (adding && !added && !options_.save) {
        say(
            fmt::format("{} is an entry that must agree, so --accept leaves it; `harness accept` "
                        "can record it as known\n",
                        visible(finding.id)));
      }
      settled = settled && added && !options_.save;
    }
    for (const EntryResult& result : entries_[i]) {
      const auto finding = options_.update ? finding_for(result) : std::nullopt;
      if (finding && finding->fails())
        writer.update(result, suite.engine.build, suite.reference.build);
    }
  }
  for (const Path& file : writer.commit()) say(fmt::format("wrote {}\n", visible(file.string())));
  return settled;
}

int Results::finish(const std::function<void()>& once_saved) {
  report_.interrupted |= interrupted();
  for (const Format& format : kFormats) {
    if (!(options_.*format.path).empty())
      replace_file(options_.*format.path, format.write(report_));
  }
  say("\n");
  for (const std::string& text : report_.notes) say(visible(text) + "\n");
  const bool settled = write_ledger();
  say(report_.summary() + "\n");
  if (once_saved && !report_.interrupted) once_saved();

  for (const SuiteReport& suite : report_.suites) {
    if (!suite.problems.empty() && settled)
      throw Error("suite `{}`: {}", suite.name, suite.problems.front());
  }
  if (!settled) return 1;
  if (report_.interrupted) throw Interrupted();
  const auto ran = [](const SuiteReport& suite) { return suite.tally.cases.generated > 0; };
  if (report_.shard.count == 1 && std::ranges::none_of(report_.suites, ran))
    throw Error("no case was run{}", options_.only.empty() ? "" : ": --only selects none");
  return 0;
}

}  // namespace harness
