#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "oracles/detection/draft.hpp"

namespace harness {
namespace {

struct Presence {
  bool usable = false;
  std::string state;  // its version, or why there is none
  std::string remedy{};
};

// Finds whether an engine is usable. It is never built, so this takes only as long as starting it.
Presence presence_of(const Project& project, const std::string& label) {
  const Engine described = project.catalog().engine(label);
  const Description& description = described.description;
  try {
    return {true, prepare_engine(project.catalog(), label, project.workspace(), Building::kNever)
                      .build.version};
  } catch (const Error& error) {
    if (!description.build.empty() && missing_tool(described).empty())
      return {true, "not built yet"};
    const std::string_view message = error.what();
    if (message.find("which is not there") == std::string_view::npos && description.build.empty())
      return {false, "broken", std::string(split(message, "\n").front())};
    return {false, "missing", description.install.empty() ? error.what() : description.install};
  }
}

void list_engines(const Project& project) {
  std::string absent;
  say(fmt::format("{:18} {:14} {:8} {:18} {}\n", "ENGINE", "VERSION", "ADAPTER", "REFERENCE",
                  "ABOUT"));
  for (const std::string& engine : project.catalog().engine_names()) {
    if (interrupted()) break;
    const Description description = project.catalog().engine(engine).description;
    const Presence presence = presence_of(project, engine);
    if (presence.usable) {
      say(fmt::format("{:18} {:14} {:8} {:18} {}\n", visible(engine), visible(presence.state),
                      description.adapter, visible(description.reference),
                      visible(description.about)));
    } else {
      absent += fmt::format("{:18} {:14} {}\n", visible(engine), presence.state,
                            visible(presence.remedy));
    }
  }
  if (!absent.empty()) say("\nNot available, and how to get them:\n" + absent);
}

struct Likeness {
  std::string engine;
  std::string dialect;
  int shared = 0;  // constructs and flags that both dialects have
  int apart = 0;   // rule topics and character sets on which they differ
  [[nodiscard]] int score() const { return shared - apart; }
};

Likeness likeness(const Project& project, const Dialect& ours, const Engine& other) {
  const DialectPair dialects(ours, other.dialect, project.catalog().rules(), nullptr, {});
  Likeness found{other.name, other.dialect.name,
                 static_cast<int>(dialects.constructs.count() + dialects.flags.size() +
                                  dialects.constant.names().size())};
  Flags topics;
  for (const Rule& rule : dialects.rules) topics.add(rule.topic);
  found.apart = static_cast<int>(topics.names().size());
  for (const auto& [set, members] : ours.sets) {
    const auto theirs = other.dialect.sets.find(set);
    if (theirs != other.dialect.sets.end() && !(theirs->second == members)) ++found.apart;
  }
  return found;
}

std::string nearest_references(const Project& project, const Dialect& dialect) {
  std::vector<Likeness> ranked;
  for (const std::string& other : project.catalog().engine_names()) {
    const Engine engine = project.catalog().engine(other);
    if (other != dialect.name && engine.dialect.search == dialect.search)
      ranked.push_back(likeness(project, dialect, engine));
  }
  std::ranges::stable_sort(ranked, std::greater(), &Likeness::score);
  std::string lines = "# The nearest references that are installed:\n";
  Strings shown;  // the dialects listed so far
  for (const Likeness& other : ranked) {
    if (has(shown, other.dialect) || !presence_of(project, other.engine).usable) continue;
    lines += fmt::format(
        "#   --reference {:18} shares {} constructs and flags; differs by design in {}\n",
        visible(other.engine), other.shared, counted(static_cast<uint64_t>(other.apart), "way"));
    shown.push_back(other.dialect);
    if (shown.size() == 3) break;
  }
  return lines;
}

void describe_engine(Project& project, const std::string& label) {
  const Engine& engine = project.engine(label);
  const DetectedDialect found = detect_dialect(project.catalog(), engine, project.workspace());
  std::string text =
      fmt::format("\n# Drafted from the answers of {} {}. docs/dialects.md explains each key.\n",
                  visible(engine.name), visible(engine.build.version));
  if (engine.dialect.name != engine.name) {
    text += fmt::format("# To use it, set dialect = {} in the engine's table.\n",
                        toml_string(engine.name));
  }
  say(text + nearest_references(project, found.dialect) +
      draft_dialect(project.catalog(), engine, found));
}

}  // namespace

int engines_command(const Options& options) {
  Project project(options);
  if (options.engine.empty()) {
    list_engines(project);
  } else {
    describe_engine(project, options.engine);
  }
  return 0;
}

}  // namespace harness
