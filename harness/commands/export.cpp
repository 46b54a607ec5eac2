#include <cstdio>

#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "harness/commands/stored.hpp"
#include "harness/overwrite_guard.hpp"
#include "harness/reports/known_differences.hpp"
#include "harness/reports/reproducer.hpp"
#include "oracles/adapters/spec/spec_adapter.hpp"

namespace harness {
namespace {

constexpr std::string_view kShellPreamble = R"(#!/usr/bin/env bash
# Each case is put to the engine, and then to the reference.
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
)";

// An entry, and the labels of the builds to run it on.
struct Exported {
  Entry entry;
  std::string engine;
  std::string reference;
};

// Whether --engine or --reference (`given`) selects this side. A NAME@PATH also replaces `label`.
bool take_label(const std::string& given, const std::string& side, std::string& label) {
  if (given.empty()) return true;
  if (given.find('@') != std::string::npos) label = given;
  return name_in(given) == side;
}

std::vector<Exported> chosen_entries(const Project& project) {
  const Options& options = project.options();
  std::vector<Exported> chosen;
  if (options.report.empty()) {
    Strings ids;
    for (const Entry& entry : project.ledger()) {
      ids.push_back(entry.id);
      if (options.ids.empty() || has(options.ids, entry.id))
        chosen.push_back({entry, entry.engine.name, entry.reference.name});
    }
    for (const std::string& id : options.ids) {
      if (!has(ids, id)) {
        throw Error("{} has no entry `{}`; for a finding of a report, add --report",
                    project.ledger_folder().empty() ? "the ledger `none`"
                                                    : project.ledger_folder().string(),
                    id);
      }
    }
  } else {
    const Report report = read_selected(options);
    for (const SuiteReport& suite : report.suites) {
      for (const Finding& finding : suite.findings) {
        chosen.push_back(
            {entry_for(report, suite, finding), suite.engine.label, suite.reference.label});
        chosen.back().entry.known = finding.reason;
      }
    }
  }
  std::erase_if(chosen, [&](Exported& one) {
    return !take_label(options.engine, one.entry.engine.name, one.engine) ||
           !take_label(options.reference, one.entry.reference.name, one.reference);
  });
  return chosen;
}

Engine side_of(const Catalog& catalog, const Exported& one, bool is_reference) {
  const bool other = is_reference && one.entry.reference.name != kSelf;
  return catalog.engine(other ? one.reference : one.engine,
                        (other ? one.entry.reference : one.entry.engine).build.version);
}

std::string shell_section(Project& project, const Exported& one) {
  const Catalog& catalog = project.catalog();
  const Entry& entry = one.entry;
  const Evidence& evidence = entry.cases.front().evidence;
  std::string text = fmt::format("\n# {}: {}\n", visible(entry.id), visible(entry.why));
  for (const bool is_reference : {false, true}) {
    if (is_reference && entry.reference.name == kSpec) {
      const std::string answer =
          fmt::format("== {}: the specification answers {}", entry.id, evidence.reference_answer);
      text += "printf '%s\\n' " + shell_word(visible(answer)) + "\n";
      continue;
    }
    Engine side = side_of(catalog, one, is_reference);
    if (revision_in(side.label)) side = project.engine(side.label);
    const std::string heading =
        fmt::format("== {}: {}, recorded as {}", entry.id, side.label,
                    is_reference ? evidence.reference_answer : evidence.engine_answer);
    text += "printf '%s\\n' " + shell_word(visible(heading)) + "\n";
    try {
      text += "(\ncd \"$(mktemp -d -p \"$scratch\")\" || exit\n" +
              reproducer(catalog, entry, side, is_reference) + ")\n";
    } catch (const Inexpressible& why) {
      if (!is_reference) throw;
      text += "echo " + shell_word(visible(fmt::format("not run: {}", why.what()))) + "\n";
    }
  }
  return text;
}

Path template_for(const Catalog& catalog, const std::string& format) {
  Strings formats{"shell", "markdown"};
  for (const Path& file : files_in(catalog.home() / "engines/formats", ".tmpl")) {
    if (file.stem() == format) return file;
    formats.push_back(file.stem());
  }
  if (std::filesystem::is_regular_file(format)) return format;
  throw Error("`{}` is neither a format nor a template file; {}", format, suggest(format, formats));
}

std::string exported_text(Project& project) {
  const Catalog& catalog = project.catalog();
  const std::string& format = project.options().format;
  const std::vector<Exported> chosen = chosen_entries(project);
  if (format == "markdown") {
    std::vector<Entry> entries;
    std::ranges::transform(chosen, std::back_inserter(entries), &Exported::entry);
    return known_differences_page(std::move(entries));
  }
  std::optional<Template> layout;
  if (format != "shell") layout.emplace(catalog, template_for(catalog, format));
  std::string text;
  for (const Exported& one : chosen) {
    try {
      const Engine side = side_of(catalog, one, false);
      text += layout ? layout->render({one.entry, side, false}) : shell_section(project, one);
    } catch (const Inexpressible& why) {
      const std::string message =
          fmt::format("{} is left out: {}", visible(one.entry.id), why.what());
      if (!project.options().ids.empty()) throw Error("{}", message);
      fmt::print(stderr, "{}\n", message);
    }
  }
  if (text.empty()) throw Error("there is nothing to export as `{}`", format);
  return layout ? text : std::string(kShellPreamble) + text;
}

// Ignores line ends and a byte order mark, which a checkout or an editor may have changed.
bool reads_as(const Path& file, std::string_view text) {
  const auto plain = [](std::string_view bytes) {
    std::string content(without_byte_order_mark(bytes));
    std::erase(content, '\r');
    return content.erase(content.find_last_not_of('\n') + 1);
  };
  return std::filesystem::exists(file) && plain(read_file(file)) == plain(text);
}

bool is_earlier_export(const Project& project, std::string_view content) {
  const std::string& format = project.options().format;
  if (format == "shell") return content.starts_with(kShellPreamble);
  if (format == "markdown") {
    const std::string page = known_differences_page({});
    return content.starts_with(page.substr(0, page.find('.')));
  }
  return Template(project.catalog(), template_for(project.catalog(), format))
      .could_have_written(content);
}

}  // namespace

int export_command(const Options& options) {
  Project project(options);
  const std::string text = exported_text(project);
  if (options.output.empty()) {
    say(text);
  } else if (!options.check_output) {
    require_not_an_input(project, options.output, [&](std::string_view content) {
      return content == text || is_earlier_export(project, content);
    });
    replace_file(options.output, text);
  } else if (!reads_as(options.output, text)) {
    say(fmt::format("{} is stale; run this again without --check\n", visible(options.output)));
    return 1;
  }
  return 0;
}

}  // namespace harness
