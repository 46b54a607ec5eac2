// Reads the keys of one `[engine.NAME]` table.
#include "oracles/adapters/indexed/service.hpp"
#include "oracles/descriptions/catalog.hpp"

namespace harness {
namespace {

// Resolves ./ and ../ against the description's folder, as a command runs in the one it searches.
std::string anchored(const std::string& argument, const Path& folder) {
  const bool relative =
      (argument.starts_with("./") && argument.size() > 2) || argument.starts_with("../");
  return relative ? (folder / argument).lexically_normal().string() : argument;
}

void read_command(Fields& fields, std::string_view key, const Path& folder, Strings& command) {
  if (!fields.read(key, command)) return;
  if (fields.source()[key].is_string() && command[0].find(' ') != std::string::npos) {
    throw fields.error(
        key,
        fmt::format("`{}` goes through no shell: write it as a list, such as [\"make\", \"all\"]",
                    key));
  }
  if (!command.empty() && command[0].find('/') != std::string::npos && !command[0].starts_with('{'))
    command[0] = folder / command[0];
  for (std::string& argument : command) argument = anchored(argument, folder);
}

void read_command_line(Fields& fields, const Path& folder, CommandLine& line, Dialect& dialect) {
  fields.read("version", line.version);
  fields.read("pattern", line.pattern);
  dialect.globs |= fields.read("glob", line.glob);
  fields.read("packs", line.packs);
  std::map<std::string, Strings> options;
  fields.read("options", options);
  for (const auto& [flag, arguments] : options) {
    line.options[flag] = arguments;
    dialect.offer(flag);
  }
  // Arguments for `files` go with the command that they were written for.
  if (fields.source().contains("command")) std::erase(dialect.flags, kFiles.name);
  if (fields.read("files", line.files)) {
    if (!has(line.files, "{folder}") || !has(line.files, "{patterns}"))
      throw fields.error("files", R"(`files` needs the arguments "{patterns}" and "{folder}")");
    if (dialect.ignore_files.empty()) dialect.ignore_files = {".gitignore"};
    dialect.offer(std::string(kFiles.name));
  }
  if (std::string unit; fields.read_choice("column_unit", kUnitNames, unit))
    line.column_unit = unit_named(unit);
  fields.read("first_column", line.first_column);
  fields.read("prints_lengths", line.prints_lengths);
  fields.read("stdin_name", line.stdin_name);
  fields.read("options_off", line.options_off);
  read_command(fields, "index", folder, line.index);
  fields.read("separator", line.separator);
  if (line.separator.empty()) throw fields.error("separator", "`separator` cannot be empty");
  fields.read("binary_notice", line.binary_notice);
  fields.read("unchecked", line.unchecked);
  for (const std::string& part : line.unchecked) {
    if (!has(Strings{"text", "order", "status"}, part))
      throw fields.error("unchecked", "`unchecked` lists any of: text, order, status");
  }
  fields.read("refusal_messages", line.refusal_messages);
  if (fields.read("refusal_status", line.refusal_status) &&
      (line.refusal_status < 2 || line.refusal_status > 255)) {
    throw fields.error("refusal_status",
                       "`refusal_status` is from 2 to 255; for a tool that exits with 0 or 1 on a "
                       "bad pattern, use `refusal_messages`");
  }
}

void read_description(Fields& fields, const Path& folder, Description& description) {
  fields.read_choice("adapter", {"plugin", "probe", "command", "http", "search-probe"},
                     description.adapter);
  fields.read("about", description.about);
  fields.read("install", description.install);
  fields.read("reference", description.reference);
  read_command(fields, "command", folder, description.command);
  read_command(fields, "build", folder, description.build);
  fields.read("needs", description.needs);
  if (Strings files; fields.read("adapter_files", files)) description.adapter_files = files;
  if (fields.read("reproducer", description.reproducer))
    description.reproducer = folder / description.reproducer;
  if (fields.read("path", description.path) && description.path.find('/') != std::string::npos) {
    description.path = (folder / description.path).lexically_normal();
  }
  fields.read("environment", description.environment);
  fields.read("timeout", description.timeout);
  fields.read("unicode", description.unicode);
  fields.read_choice("answers", {"captures", "spans"}, description.answers);
  fields.read("limit_messages", description.limit_messages);
  read_file_filter(fields, description.file_filter);
  description.folder = folder;
}

void read_upkeep(Fields& engine, const Path& folder, Upkeep& upkeep, Dialect& dialect) {
  auto fields = engine.table("history");
  // What a base says of updates need not hold for an index that is made or set up in another way.
  if (!fields && (engine.source().contains("index") || engine.source().contains("config"))) {
    upkeep = {};
    dialect.events.clear();
  }
  if (!fields) return;
  read_command(*fields, "update", folder, upkeep.update);
  fields->read("marker", upkeep.marker);
  fields->read_choice("stop", {"SIGTERM", "SIGINT", "SIGKILL"}, upkeep.stop);
  const auto read_events = [&](std::string_view key, Strings& events) {
    const Strings optional{"write", "delete", "rename", "rewrite", "restart", "stop"};
    fields->read(key, events);
    for (const std::string& event : events) {
      if (!has(optional, event))
        throw fields->error(key, fmt::format("`{}` lists any of: {}", key, join(optional, ", ")));
    }
  };
  Strings without;
  read_events("without", without);
  read_events("unseen_while_stopped", dialect.unseen_while_stopped);
  if (dialect.events.empty() || fields->source().contains("without"))
    dialect.events.assign(Event::kNames.begin(), Event::kNames.end());
  std::erase_if(dialect.events, [&](const std::string& event) { return has(without, event); });
  fields->finish();
}

}  // namespace

void read_engine(Fields& fields, const Syntax& notation, const std::string& version,
                 Description& description, Dialect& dialect) {
  const Path folder = std::filesystem::absolute(fields.file()).parent_path();
  read_description(fields, folder, description);
  read_dialect(fields, notation, version, dialect, description.additions);
  read_command_line(fields, folder, description.command_line, dialect);
  read_service(fields, description, dialect);
  read_upkeep(fields, folder, description.upkeep, dialect);
}

}  // namespace harness
