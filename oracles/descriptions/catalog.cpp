#include "oracles/descriptions/catalog.hpp"

#include <cstdlib>

#include "model/operations/search.hpp"
#include "oracles/adapters/history/player.hpp"
#include "oracles/adapters/indexed/service.hpp"
#include "oracles/adapters/indexed/templates.hpp"
#include "oracles/spec/stances.hpp"

namespace harness {
namespace {

template <typename Map>
Strings keys_of(const Map& map) {
  Strings names;
  for (const auto& [key, value] : map) names.push_back(key);
  return names;
}

// Probes that need compiling are built here, since the program's own folder may be read-only.
Path cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME")) return Path(cache) / "harness";
  const char* home = std::getenv("HOME");
  return Path(home != nullptr ? home : ".") / ".cache/harness";
}

// A dialect may list a flag that the command has no arguments for. The tool would never hear of it,
// and would be blamed for ignoring it.
void drop_flags_without_arguments(const CommandLine& line, Dialect& dialect) {
  // These change only what the tool is given, or come with other keys of its description.
  const std::array need_none{
      kSeveralPatternsFlag, kFirstLineFlag, kNoPatterns, kStdin,        kUtf16,  kBigEndian,
      kSpans.name,          kContext.name,  kFiles.name, kBoolean.name, kPerFile};
  std::erase_if(dialect.flags, [&](const std::string& flag) {
    return !line.options.contains(flag) && !line.options_off.contains(flag) &&
           !has(need_none, flag);
  });
}

// PATH stands for {path}, or for the program if the command has no such placeholder.
// For a server it may be a URL.
void override_path(const std::string& path, Description& description) {
  if (description.adapter == "http" && is_url(path)) return void(description.url = path);
  if (description.command.empty()) throw Error("`{}` is not a URL", path);
  description.url.clear();
  const bool local = path.find('/') != std::string::npos || std::filesystem::is_regular_file(path);
  const std::string resolved =
      local ? std::filesystem::absolute(path).lexically_normal().string() : path;
  if (path.empty() || (local && !std::filesystem::exists(resolved) && description.build.empty())) {
    throw Error("there is no file `{}`", path);
  }
  description.path = resolved;
  const auto takes_path = [](const std::string& argument) {
    return argument.find("{path}") != std::string::npos;
  };
  if (std::ranges::none_of(description.command, takes_path)) description.command[0] = "{path}";
}

}  // namespace

Command Engine::command(const Strings& arguments, Values more) const {
  more.insert(values.begin(), values.end());
  Command filled{expand(arguments, more), description.environment, description.folder};
  for (auto& [key, value] : filled.environment) value = expand(value, more);
  return filled;
}

Path program_home() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

Catalog::Catalog(Path home) : home_(std::move(home)) {
  for (const Path& path : files_in(home_ / "engines", ".toml")) {
    Fields file(built_in_.emplace_back(read_toml(path)));
    add(file);
    file.finish();
  }
  if (dialects_.empty())
    throw Error("{} has no engines/ folder: the program cannot be moved without it",
                home_.string());
  notation_ = dialect("pcre2", kNewestVersion).syntax;
  built_in_dialects_ = dialect_names();
}

Syntax Catalog::wide_notation() const {
  Syntax wide = notation_;
  for (const std::string& name : built_in_dialects_) {
    const Syntax other = dialect(name).syntax;
    for (const ConstructInfo& info : kConstructs) {
      if (!wide.has(info.construct))
        wide.spellings[index(info.construct)] = other.of(info.construct);
    }
  }
  return wide;
}

void Catalog::add(Fields& file) {
  for (auto [key, tables] : {std::pair("engine", &engines_), std::pair("dialect", &dialects_)}) {
    auto section = file.table(key);
    for (const std::string& entry : section ? section->keys() : Strings()) {
      (*tables)[entry].push_back(&section->table(entry)->source());
    }
  }
  for (Fields& rule : file.tables("rule")) rules_.push_back(read_rule(rule));
}

Strings Catalog::engine_names() const { return keys_of(engines_); }
Strings Catalog::dialect_names() const { return keys_of(dialects_); }

// The tables that make up a description, the most basic first. A project's table with the name of a
// built-in one adds to it.
std::vector<Fields> Catalog::layers(const Tables& tables, const std::string& name,
                                    std::string_view kind) {
  std::vector<Fields> found;
  Strings seen;
  for (std::string next = name; !next.empty();) {
    const auto named = tables.find(next);
    if (named == tables.end() || has(seen, next)) {
      const std::string problem =
          named == tables.end()
              ? fmt::format("there is no {} `{}`; {}", kind, next, suggest(next, keys_of(tables)))
              : fmt::format("`{}` extends itself", next);
      throw found.empty() ? Error("{}", problem) : found.front().error("extends", problem);
    }
    seen.push_back(std::exchange(next, {}));
    for (auto table = named->second.rbegin(); table != named->second.rend() && next.empty();
         ++table) {
      found.emplace(found.begin(), **table)->read("extends", next);
      if (next == seen.back() && table + 1 != named->second.rend()) next.clear();
    }
  }
  return found;
}

void Catalog::apply_dialect(const std::string& name, const std::string& version,
                            Engine& engine) const {
  for (Fields& layer : layers(dialects_, name, "dialect")) {
    // Version ranges apply only to the dialect's own engine, not to dialects that extend it.
    const bool own = has(dialects_.at(name), &layer.source());
    read_dialect(layer, notation_, own ? version : "", engine.dialect,
                 engine.description.additions);
    layer.finish();
  }
  engine.dialect.name = name;
}

Dialect Catalog::dialect(const std::string& name, const std::string& version) const {
  Engine engine;
  apply_dialect(name, version, engine);
  return engine.dialect;
}

Engine Catalog::engine(const std::string& label, const std::string& version) const {
  Engine engine;
  engine.label = label;
  engine.name = name_in(label);
  if (engine.name.empty())
    throw Error("`{}` does not name an engine: write NAME or NAME@PATH", label);
  std::vector<Fields> found = layers(engines_, engine.name, "engine");
  std::string dialect_name;
  for (Fields& layer : found) layer.read_choice("dialect", dialect_names(), dialect_name);
  // A dialect of the engine's own name applies unasked, so a draft works as soon as it is pasted.
  if (dialect_name.empty() && dialects_.contains(engine.name)) dialect_name = engine.name;
  apply_dialect(dialect_name.empty() ? "minimal" : dialect_name, version, engine);
  if (dialect_name.empty()) engine.dialect.name = engine.name;

  Description& description = engine.description;
  for (Fields& layer : found) {
    read_engine(layer, notation_, version, description, engine.dialect);
    layer.finish();
  }
  if (description.adapter.empty() || (description.command.empty() && description.url.empty())) {
    throw found.back().error(
        "",
        fmt::format("engine `{}` needs an `adapter` and a `command`, or `extends`", engine.name));
  }
  if (const std::string problem = service_problem(description); !problem.empty())
    throw found.back().error("", fmt::format("engine `{}` {}", engine.name, problem));
  if (const std::string problem = settle_history(description, engine.dialect); !problem.empty())
    throw found.back().error("history", fmt::format("engine `{}` {}", engine.name, problem));
  for (const auto& [topic, stance] : engine.dialect.topics) {
    if (spec::knows_stance(topic, stance) ||
        std::ranges::find(rules_, topic, &Rule::topic) != rules_.end())
      continue;
    Flags topics;
    for (const Rule& rule : rules_) topics.add(rule.topic);
    throw found.back().error("topics", fmt::format("no rule has the topic `{}`; {}", topic,
                                                   suggest(topic, topics.names())));
  }
  if (description.adapter == "command") {
    engine.dialect.search = true;
    drop_flags_without_arguments(description.command_line, engine.dialect);
  }
  if (label != engine.name && !revision_in(label))
    override_path(label.substr(engine.name.size() + 1), description);
  engine.values = {{"home", home_}, {"cache", cache_folder()}, {"path", description.path}};
  return engine;
}

}  // namespace harness
