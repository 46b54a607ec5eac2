#include "harness/reports/reproducer.hpp"

#include <ranges>
#include <utility>

#include "model/history.hpp"
#include "model/operations/search.hpp"
#include "oracles/adapters/command/invocation.hpp"
#include "oracles/adapters/probe/probe_protocol.hpp"
#include "support/runs.hpp"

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

// One of the description's commands. That of a search is filled in from the request.
std::string tool_line(const Engine& side, const Strings& arguments, const Request& request) {
  const Query& query = request.question->query;
  const Text& file = request.question->text();
  // The engine has not been started, so the folder of its program is not known yet.
  const std::string program = side.command(side.description.command).arguments[0];
  const Path folder = find_program(program).value_or(Path(".") / program).parent_path();
  Command command =
      side.command(arguments, {{"root", "."}, {"index", "../index"}, {"program_folder", folder}});
  command.environment.insert({"LC_ALL", "C.UTF-8"});
  if (arguments != side.description.command) return shell_line(command) + "\n";
  command.arguments = search_arguments(
      side, command.arguments, request,
      is_searched_alone(query) ? names_in_order(query, file) : Strings(), "../patterns");
  return shell_line(command) +
         (query.flags.has(kStdin) ? " < " + shell_word("../files/" + file.name) : "") + "\n";
}

// Makes the folder that the file lies in.
std::string folder_command(const Path& file) {
  if (file.is_absolute() || has(file, Path("..")))
    throw Inexpressible("its file would lie outside the folder that is searched");
  return file.has_parent_path()
             ? "mkdir -p " + shell_word("./" + file.parent_path().string()) + "\n"
             : "";
}

std::string file_command(const Text& file) {
  Strings parts;
  for (const auto& [text, times] : runs_of(file.content))
    parts.push_back(times == 1
                        ? printed(text)
                        : fmt::format("for _ in $(seq {}); do {}; done", times, printed(text)));
  if (parts.empty()) parts = {":"};
  return fmt::format("{}{} > {}\n", folder_command(file.name),
                     parts.size() == 1 ? parts[0] : "{ " + join(parts, "; ") + "; }",
                     shell_word("./" + file.name));
}

std::string search_commands(const Engine& side, const Request& given) {
  Case question = *given.question;
  if (question.text().name.empty()) question.text().name = kPlainFileName;
  const Request request{&question, given.patterns};
  const Strings& index = side.description.command_line.index;
  std::string script = index.empty() ? "mkdir -p files\n" : "mkdir -p files index\n";
  if (question.query.flags.has(kPatternFile))
    script += file_command({pattern_file_content(request), "patterns"});
  script += "cd files || exit\n";
  for (const Text& file : files_on_disk(question).value_or({})) script += file_command(file);
  if (!index.empty()) script += tool_line(side, index, request);
  if (question.query.flags.has(kStdin)) script += "mkdir -p ../empty\ncd ../empty || exit\n";
  return script + tool_line(side, side.description.command, request);
}

// One step as a side is given it. The exact bytes of its patterns are its `reference_patterns`.
Case call_for(const StoredCase& step, const Dialect& dialect, bool is_reference) {
  Query query = query_of(step);
  query.reference_patterns = step.patterns_for(is_reference);
  for (const std::string& pattern : query.reference_patterns)
    query.patterns.push_back(parse(pattern, dialect.syntax));

  query.native = is_reference ? "" : step.native;

  query.replacement =
      parse(step.replacement_for(is_reference), dialect.replacement_for(query.flags));
  return {std::move(query), {step.text}};
}

// The case as one side is given it, with a request for each step.
struct Requests {
  std::vector<Case> calls;
  std::vector<Request> requests;

  Requests(const StoredCase& stored, const Dialect& dialect, bool is_reference) {
    for (const StoredCase& step : stored.earlier)
      calls.push_back(call_for(step, dialect, is_reference));
    calls.push_back(call_for(stored, dialect, is_reference));
    calls = merge_calls(calls);
    for (const Case& call : calls) requests.push_back({&call, call.query.reference_patterns});
  }
};

std::string edit_commands(const Event& edit) {
  const std::string file = shell_word("./" + edit.file);
  std::string write = edit.has_content() ? file_command({edit.content, edit.file}) : "";
  switch (edit.type) {
    case Event::kDelete: return "rm -r " + file + "\n";
    case Event::kRename:
      return fmt::format("{}mv {} {}\n", folder_command(edit.to), file, shell_word("./" + edit.to));
    case Event::kRewrite:
      return fmt::format("touch -r {0} ../time\n{1}touch -r ../time {0}\n", file, write);
    case Event::kInitial: return fmt::format("{}touch -t 202001010000 {}\n", write, file);
    default: return write;
  }
}

// The engine follows the edits with its index. The reference sees only the tree that they leave.
std::string history_commands(const Engine& side, const StoredCase& history, bool is_reference) {
  const auto run_on = [&](const Strings& arguments, const StoredCase& step) {
    const Case call = call_for(step, side.dialect, is_reference);
    return arguments.empty() ? ""
                             : tool_line(side, arguments, {&call, call.query.reference_patterns});
  };
  std::string script = "mkdir files index\ncd files || exit\n";
  bool indexed = false;
  bool stale = true;
  const auto catch_up = [&] {
    const Description& description = side.description;
    const bool first = !std::exchange(indexed, true);
    if (std::exchange(stale, false))
      script += run_on(first ? description.command_line.index : description.upkeep.update, history);
  };
  (void)tree_after(history);  // it refuses a path outside the tree
  for (const StoredCase& step : history.earlier) {
    const Event event = step.event.value_or(Event());
    if (!is_reference && (!event.is_edit() || (!indexed && event.type != Event::kInitial)))
      catch_up();
    if (event.is_edit()) script += edit_commands(event);
    stale |= event.is_edit();
  }
  catch_up();
  return script + run_on(side.description.command, history);
}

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

}  // namespace

std::string reproducer(const Catalog& catalog, const Entry& entry, const Engine& side,
                       bool is_reference) {
  const StoredCase& stored = entry.cases.front().evidence.stored;
  const Description& description = side.description;
  const bool takes_requests = description.adapter == "probe" || description.adapter == "plugin";
  if (!description.reproducer.empty()) {
    try {
      return Template(catalog, description.reproducer).render({entry, side, is_reference});
    } catch (const Inexpressible&) {
      if (!takes_requests) throw;
    }
  }
  if (is_history(stored) && description.adapter == "command")
    return history_commands(side, stored, is_reference);
  const Requests given(stored, side.dialect, is_reference);
  if (is_reference && !stored.formula.empty())
    throw Inexpressible("a reference is asked each term of a formula by itself");
  if (description.adapter == "command") return search_commands(side, given.requests.back());
  if (takes_requests)
    return probe_commands(side, (is_reference ? entry.reference : entry.engine).build,
                          given.requests);
  throw Inexpressible("the description of `{}` has no `reproducer`", side.name);
}

}  // namespace harness
