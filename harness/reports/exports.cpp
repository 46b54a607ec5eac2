#include "harness/reports/exports.hpp"

#include <deque>
#include <ranges>

#include "harness/reports/markdown.hpp"
#include "harness/reports/report.hpp"
#include "oracles/adapters/command/command.hpp"
#include "oracles/adapters/probe/probe_protocol.hpp"

namespace harness {
namespace {

std::string shell_line(const Command& command) {
  Strings words;
  if (!command.environment.empty()) words.emplace_back("env");
  for (const auto& [variable, value] : command.environment)
    words.push_back(shell_word(variable + "=" + value));
  for (const std::string& argument : command.arguments) {
    if (has(argument, '\0')) throw Inexpressible("a command line cannot hold a NUL");
    words.push_back(shell_word(argument));
  }
  return join(words, " ");
}

// A printf command that writes the bytes. It uses octal escapes, since no shell word can hold NUL.
std::string printed(std::string_view bytes) {
  std::string format;
  for (const char byte : bytes) {
    const bool plain = byte >= ' ' && byte <= '~' && byte != '%' && byte != '\\';
    format += plain          ? std::string(1, byte)
              : byte == '\n' ? "\\n"
                             : fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  }
  return "printf -- " + shell_word(format);
}

std::string search_commands(const Engine& side, const Request& request) {
  const Text& file = request.question->text();
  const Path name = file.name.empty() ? Path(kPlainFileName) : Path(file.name);
  if (name.is_absolute() || has(name, Path("..")))
    throw Inexpressible("its file would lie outside the folder that is searched");
  const auto line = [&](const Strings& arguments) {
    Command command = side.command(arguments, {{"root", "."}, {"index", "../index"}});
    command.arguments = search_arguments(side, command.arguments, request);
    command.environment.insert({"LC_ALL", "C.UTF-8"});
    return shell_line(command) + "\n";
  };
  const Strings& index = side.description.command_line.index;
  return fmt::format("mkdir -p {}{}\ncd files || exit\n{} > {}\n{}{}",
                     shell_word(("files" / name).parent_path().string()),
                     index.empty() ? "" : " index", printed(file.content),
                     shell_word("./" + name.string()), index.empty() ? "" : line(index),
                     line(side.description.command));
}

const Strings& patterns_for(const StoredCase& stored, bool is_reference) {
  return is_reference && !stored.reference_patterns.empty() ? stored.reference_patterns
                                                            : stored.patterns;
}

// The case as one side is given it, with a request for each step.
struct Requests {
  std::deque<Case> calls;
  std::vector<Request> requests;

  Requests(const StoredCase& stored, const Dialect& dialect, bool is_reference) {
    for (const StoredCase& step : stored.earlier) add(step, dialect, is_reference);
    add(stored, dialect, is_reference);
  }

  void add(const StoredCase& step, const Dialect& dialect, bool is_reference) {
    const Strings& patterns = patterns_for(step, is_reference);
    Query query = query_with(step.flags.names());
    for (const std::string& pattern : patterns)
      query.patterns.push_back(parse(pattern, dialect.syntax));
    query.offset = step.offset;
    query.limit = step.limit;
    query.native = is_reference ? "" : step.native;
    query.globs = step.globs;
    const bool respelt = is_reference && !step.reference_replacement.empty();
    query.replacement = parse(respelt ? step.reference_replacement : step.replacement,
                              dialect.replacement_for(query.flags));
    if (calls.empty() || calls.back().query != query)
      requests.push_back({&calls.emplace_back(std::move(query)), patterns});
    calls.back().own_texts.push_back(step.text);
  }
};

// Pipes raw requests into the probe or plugin-host, for an engine with no usable template.
std::string probe_commands(Engine side, const Build& build, const std::vector<Request>& requests) {
  std::string lines;
  for (const auto& [number, request] : std::views::enumerate(requests)) {
    // The engine has not been started, so it has not said what it offers.
    const Flags options = request.question->query.options();
    std::ranges::copy_if(options.names(), std::back_inserter(side.dialect.flags),
                         [&](const std::string& flag) { return !has(side.dialect.always, flag); });
    ProbeProtocol(side, build).write_request(static_cast<uint64_t>(number + 1), request, lines);
  }
  Command command = side.command(side.description.command);
  if (side.description.adapter == "plugin")
    command.arguments.insert(command.arguments.begin(), side.values.at("home") + "/plugin-host");
  return fmt::format("cd {} || exit\n{} | {}\n", shell_word(side.description.folder.string()),
                     printed(lines), shell_line(command));
}

std::string page_row(const Entry& entry) {
  const Evidence& evidence = entry.cases.front().evidence;
  const StoredCase& stored = evidence.stored;
  Strings patterns;
  for (const std::string& pattern :
       stored.native.empty() ? stored.patterns : Strings{stored.native})
    patterns.push_back(pattern.empty() ? "(empty)" : markdown_code(pattern));
  Strings settings = stored.flags.names();
  if (stored.flags.has(kReplace.name)) settings.push_back("by " + in_quotes(stored.replacement));
  if (stored.limit > 0) settings.push_back(fmt::format("limit {}", stored.limit));
  if (stored.offset > 0) settings.push_back(fmt::format("from offset {}", stored.offset));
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

std::string reproducer(const Catalog& catalog, const Entry& entry, const Engine& side,
                       bool is_reference) {
  const StoredCase& stored = entry.cases.front().evidence.stored;
  const Description& description = side.description;
  const bool takes_requests = description.adapter == "probe" || description.adapter == "plugin";
  if (!description.reproducer.empty()) {
    try {
      return Template(catalog, description.reproducer)
          .render({entry, side, patterns_for(stored, is_reference)});
    } catch (const Inexpressible&) {
      if (!takes_requests) throw;
    }
  }
  const Requests given(stored, side.dialect, is_reference);
  if (description.adapter == "command") return search_commands(side, given.requests.back());
  if (takes_requests)
    return probe_commands(side, (is_reference ? entry.reference : entry.engine).build,
                          given.requests);
  throw Inexpressible("the description of `{}` has no `reproducer`", side.name);
}

std::string known_differences_page(std::vector<Entry> entries) {
  std::erase_if(entries, [](const Entry& entry) { return entry.known.empty(); });
  std::map<std::pair<std::string, std::string>, std::string> rows;
  for (const Entry& entry : entries)
    rows[{page_name(entry.engine), page_name(entry.reference)}] += page_row(entry);
  std::string page =
      "# Known differences\n\nWritten from the ledger by `harness export markdown`. A match is "
      "shown "
      "as its start and end in bytes, then those of each group.\n";
  for (const auto& [pair, lines] : rows) {
    page += fmt::format(
        "\n## {0} against {1}\n\n| pattern | flags | text | {0} | {1} | reason |\n"
        "|---|---|---|---|---|---|\n{2}",
        pair.first, pair.second, lines);
  }
  return rows.empty() ? page + "\nThere are none.\n" : page;
}

}  // namespace harness
