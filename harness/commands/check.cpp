#include <random>

#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "harness/search/graph.hpp"

namespace harness {
namespace {

constexpr uint64_t kCheckQueries = 200;

// Whether the configuration names programs to run, in an [engine] table or as NAME@PATH.
bool names_programs(const toml::table& config) {
  const auto has_path = [](const toml::node& suite) {
    const toml::node_view view(suite);
    return has(view["engine"].value_or(std::string()) + view["reference"].value_or(std::string()),
               '@');
  };
  const toml::array* suites = config["suite"].as_array();
  return config.contains("engine") || (suites != nullptr && std::ranges::any_of(*suites, has_path));
}

// The folder being checked may be untrusted, and a harness.toml in it can run programs. Such a file
// is used only if the user names it with --config, or names an engine that is not built in.
void distrust_config(Options& options) {
  if (!options.config.empty() || !std::filesystem::exists("harness.toml")) return;
  const auto holds_it = [](const std::string& folder) { return lies_in("./config", folder); };
  if (!options.corpora.empty() && std::ranges::none_of(options.corpora, holds_it)) return;
  if (!names_programs(read_toml("harness.toml"))) return;
  if (options.engine.empty()) {
    throw Error(
        "harness.toml is in the folder to check and names programs to run, so it is not used "
        "unasked: pass --config harness.toml if you trust it, or name an engine with --engine");
  }
  const Catalog built_in(program_home());
  if (has(built_in.engine_names(), name_in(options.engine)))
    options.config = built_in.home() / "suites.toml";
}

Error no_engine(const Catalog& catalog) {
  Strings installed;
  for (const std::string& name : catalog.engine_names()) {
    const Engine engine = catalog.engine(name);
    const Description& description = engine.description;
    if (engine.dialect.search && (!description.url.empty() ||
                                  find_program(engine.command(description.command).arguments[0])))
      installed.push_back(name);
  }
  return Error("no search engine is configured: name one with --engine. {}",
               installed.empty() ? "None is installed" : "Installed: " + join(installed, ", "));
}

SuiteSpec search_suite(const Project& project) {
  const Options& options = project.options();
  const bool named = !options.engine.empty() || !options.suites.empty();
  if (!named && !project.has_own_suites()) throw no_engine(project.catalog());
  std::vector<SuiteSpec> specs = project.selected_suites();
  const std::string first = specs.front().engine;
  std::erase_if(specs, [&](const SuiteSpec& spec) {
    return !project.catalog().engine(spec.engine).dialect.search;
  });
  if (specs.empty())
    throw named ? Error("`{}` is not a search engine", first) : no_engine(project.catalog());
  if (specs.size() > 1) {
    Strings names;
    for (const SuiteSpec& spec : specs) names.push_back(spec.name);
    throw Error("name one suite with --suite: {}", join(names, ", "));
  }
  SuiteSpec spec = specs.front();
  if (spec.corpora.empty()) spec.corpora = {"."};
  return spec;
}

void progress(const std::string& text) { fmt::print(stderr, "{}\n", visible(text)); }

}  // namespace

int check_command(const Options& given) {
  if (given.no_search && given.no_graph)
    throw Error("--no-search and --no-graph leave nothing to do");
  Options options = given;
  options.generate = given.generate.value_or(kCheckQueries);
  options.sources = {"corpus"};
  options.no_opinions = true;
  distrust_config(options);
  const Options chosen = [&] {
    // A replay command has to name the folders, wherever they came from.
    Options with_folders = options;
    with_folders.corpora = search_suite(Project(options)).corpora;
    return with_folders;
  }();
  Project project(chosen);
  prepare_reports(project);
  Suite suite(project, search_suite(project));
  progress(fmt::format("reading {} with {}", join(chosen.corpora, ", "), suite.sides.engine.name));
  suite.load_sources(project);

  Report report{.seed = chosen.seed ? *chosen.seed : std::random_device()(),
                .generator = kGeneratorVersion};
  if (!chosen.no_search) {
    progress(fmt::format("comparing {} queries with {}, seed {}", *chosen.generate,
                         suite.reference_name(), report.seed));
    const auto entries = entries_for(project.ledger(), suite);
    report.suites.push_back(run_suite(project, suite, entries, report.seed).report);
    report.interrupted = interrupted();
    say(to_markdown(report));
  }
  if (!chosen.json.empty()) replace_file(chosen.json, to_json(report));
  for (const Corpus* corpus : chosen.no_graph ? std::vector<const Corpus*>() : suite.corpora) {
    throw_if_interrupted();
    progress("comparing the imports in " + corpus->root.string());
    say(compare_graphs(project, suite.sides.engine, *corpus));
  }
  if (!chosen.no_search) progress(report.summary());
  if (report.fails()) return 1;
  throw_if_interrupted();
  for (const SuiteReport& ran : report.suites) {
    if (!ran.problems.empty()) throw Error("{}", ran.problems.front());
  }
  return 0;
}

}  // namespace harness
