#include "oracles/adapters/adapter.hpp"

#include <utility>

#include "oracles/adapters/command/command.hpp"
#include "oracles/adapters/indexed/indexed.hpp"
#include "oracles/adapters/plugin/plugin.hpp"
#include "oracles/adapters/probe/probe.hpp"
#include "oracles/adapters/spec/spec_adapter.hpp"
#include "oracles/descriptions/catalog.hpp"

namespace harness {
namespace {

Error missing(const Engine& engine, const std::string& file) {
  const std::string& install = engine.description.install;
  return Error("engine `{}` needs {}, which is not there{}", engine.label, file,
               install.empty() ? "" : "; to get it: " + install);
}

// Pins the program to one file, so that every process of the run starts the same one.
void locate(Engine& engine) {
  if (!engine.description.url.empty())
    return void(engine.values["program"] = engine.description.url);
  const std::string program = engine.command(engine.description.command).arguments[0];
  const bool plugin = engine.description.adapter == "plugin";
  const auto found =
      plugin ? std::optional(engine.description.folder / program) : find_program(program);
  if (!found || !std::filesystem::exists(*found)) throw missing(engine, program);
  engine.description.command[0] = "{program}";
  engine.values["program"] = *found;
  engine.values["program_folder"] = found->parent_path();
}

}  // namespace

std::unique_ptr<Adapter> open_adapter(const Engine& engine, const Workspace& workspace) {
  const Description& description = engine.description;
  if (description.adapter == kSpec) return open_spec(engine);
  if (description.adapter == "command") return open_command(engine, workspace);
  if (description.service) return open_indexed(engine, workspace);
  Command command = engine.command(description.command);
  if (description.adapter == "plugin") {
    // An environment, such as a preloaded sanitizer, can only be given to a new process.
    if (workspace.heartbeat != nullptr && description.environment.empty() &&
        !engine.needs_own_process)
      return open_plugin(engine, command.arguments, *workspace.heartbeat);
    command.arguments.insert(command.arguments.begin(), engine.values.at("home") + "/plugin-host");
  }
  return open_probe(engine, std::move(command));
}

std::string missing_tool(const Engine& engine) {
  Strings tools = engine.description.needs;
  if (!engine.description.build.empty())
    tools.push_back(engine.command(engine.description.build).arguments[0]);
  const auto absent =
      std::ranges::find_if(tools, [](const std::string& tool) { return !find_program(tool); });
  return absent == tools.end() ? "" : *absent;
}

Path shared_folder(const Workspace& workspace, const Engine& engine, const Corpus& corpus) {
  return workspace.scratch /
         fmt::format("index-{:x}", digest(engine.label + '\0' + corpus.root.string()));
}

void build_engine(const Engine& engine, const Strings& unset) {
  if (engine.description.build.empty()) return;
  Command command = engine.command(engine.description.build);
  command.unset = unset;
  const bool cached = join(engine.description.build, "").find("{cache}") != std::string::npos;
  try {
    if (const std::string tool = missing_tool(engine); !tool.empty()) throw missing(engine, tool);
    const Descriptor lock = cached ? lock_folder(engine.values.at("cache")) : Descriptor();
    run_step(command, fmt::format("building engine `{}`", engine.label));
  } catch (const Error& error) {
    throw BuildFailed("{}", error.what());
  }
}

Engine start_engine(const Catalog& catalog, Engine engine, const Workspace& workspace) {
  locate(engine);
  Build facts = open_adapter(engine, workspace)->describe();
  if (facts.file.empty()) facts.file = engine.values.at("program");
  if (facts.unicode.empty()) facts.unicode = engine.description.unicode;
  engine.dialect = catalog.engine(engine.label, facts.version).dialect;
  if (!engine.description.answers.empty()) facts.answers = engine.description.answers;
  // A plugin with no iterator of its own gets ours, whatever the engine that it extends does.
  if (engine.description.adapter == "plugin" && !has(facts.offers, kAllMatches.name))
    engine.dialect.topics.erase("iteration");
  // A probe that lists every match with its groups can list them without.
  if (engine.description.adapter == "probe" && has(facts.offers, kWithGroups))
    facts.offers.emplace_back(kAllMatches.name);
  for (std::string& offered : std::exchange(facts.offers, {})) {
    if (!has(engine.dialect.flags, offered)) engine.dialect.flags.push_back(std::move(offered));
  }
  engine.build = std::move(facts);
  return engine;
}

Engine prepare_engine(const Catalog& catalog, const std::string& label, const Workspace& workspace,
                      Building building) {
  Engine engine = catalog.engine(label);
  if (building == Building::kFirst) build_engine(engine);
  return start_engine(catalog, std::move(engine), workspace);
}

void fail_all(Reply& reply, Reason reason, std::string_view type, std::string_view message) {
  for (Answer& answer : reply) answer.fail(reason, type, message);
}

void set_pace(Reply& reply, Pace pace) {
  if (pace == Pace::kPrompt) return;
  for (Answer& answer : reply) answer.pace = pace;
}

void check_spans(Answer& answer, size_t subject_size) {
  const auto spans = answer.spans();
  for (size_t i = 0; i < spans.size(); ++i) {
    const bool inside = std::max(static_cast<uint64_t>(spans[i].start),
                                 static_cast<uint64_t>(spans[i].end)) <= subject_size;
    if (!inside && (i == 0 || spans[i] != Span()))
      return answer.fail(Reason::kInvalid, "span", show(answer) + " lies outside the subject");
  }
}

}  // namespace harness
