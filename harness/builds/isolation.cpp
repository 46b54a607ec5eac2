#include "harness/builds/isolation.hpp"

#include "harness/builds/engine_files.hpp"
#include "harness/project.hpp"
#include "oracles/pair.hpp"

namespace harness {
namespace {

// A syntax error in any language. An empty file would still compile, and a missing one would let an
// installed copy stand in.
constexpr std::string_view kSpoilt = ")( spoilt\n";

Error not_isolated(const Engine& engine, const std::string& why, std::string_view more = "") {
  return Error(
      "`{}` would not run that commit's code: {}\nIn harness.toml, have `build` and `command` use "
      "only the repository's files and {{cache}}, by paths such as ./build/probe{}",
      engine.label, why, more);
}

// Whether any code outside the adapter is not as it is in the user's checkout.
bool other_code_differs(const WorkTree& tree, const Path& root) {
  return std::ranges::any_of(tree.files, [&](const TrackedFile& file) {
    if (!file.submodule.empty()) return true;
    const Path then = tree.folder / file.path;
    const Path now = root / file.path;
    return is_source_code(file.path) && !tree.adapter.contains(file.path) &&
           std::filesystem::is_regular_file(then) &&
           (!std::filesystem::is_regular_file(now) || read_file(then) != read_file(now));
  });
}

void write_spoilt_copy(const WorkTree& tree, const Path& copy) {
  const auto place = [&](const Path& file) {
    std::filesystem::create_directories((copy / file).parent_path());
    return copy / file;
  };
  for (const Path& file : tree.adapter) {
    if (std::filesystem::exists(tree.folder / file))
      std::filesystem::copy_file(tree.folder / file, place(file));
  }
  for (const TrackedFile& file : tree.files) {
    if (!file.submodule.empty() || std::filesystem::exists(copy / file.path)) continue;
    // Node reads this before any script, so it would fail there whatever the probe imports.
    const bool needed = file.path.filename() == "package.json";
    write_file(place(file.path), needed ? read_file(tree.folder / file.path) : kSpoilt);
  }
}

bool finds_a_match(Project& project, const Engine& described, Building building) {
  try {
    if (building == Building::kFirst) build_engine(described, repository_variables());
    const Engine engine = start_engine(project.catalog(), described, project.workspace());
    const DialectPair dialects(engine.dialect, engine.dialect, project.catalog().rules(),
                               project.unicode(""), {});
    const Case trivial = trivial_case(dialects);
    return Side(engine, project.workspace()).ask(trivial, {"b"}, Patience::kLong).front().matched();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void require_own_output(const Engine& described, const Repository& repository) {
  if (!described.description.url.empty())
    throw not_isolated(described, "it is the server at " + described.description.url);
  if (described.description.build.empty()) return;
  if (!runs_from(described, repository))
    throw not_isolated(described, "its `command` names nothing in the repository");
  // Of a program outside the repository, such as /tmp/out/probe, `build` may name only a system
  // one.
  const Path program = described.command(described.description.command).arguments[0];
  const Path tool = described.command(described.description.build).arguments[0];
  const auto is_in = [&](const Path& folder) { return lies_in(program / "any", folder); };
  if (!program.is_absolute() || program == tool || is_in(repository.root()) || is_in("/usr") ||
      is_in(described.values.at("cache")) || is_in(described.values.at("home")))
    return;
  for (const Path& named : paths_to_build(described)) {
    if (named.has_relative_path() && (program / "").string().starts_with((named / "").string()))
      throw not_isolated(described, "every build would share " + program.string());
  }
}

void require_use_of_tree(Project& project, const Engine& described, const WorkTree& tree) {
  const Path& root = project.repository().root();
  const bool has_own_adapter = std::ranges::any_of(tree.adapter, [&](const Path& file) {
    return !tree.borrowed.contains(file) && std::filesystem::exists(tree.folder / file);
  });
  if (has_own_adapter && !other_code_differs(tree, root)) return;

  const Scratch scratch;
  const Path copy = scratch.path() / "tree";
  write_spoilt_copy(tree, copy);
  const Engine spoilt = moved_to(described, root, copy, scratch.path() / "cache");
  std::filesystem::create_directories(spoilt.description.folder);
  // A script runs unbuilt. Its `build` might install the spoilt files where the user's are.
  const std::set<Path> run_with = paths_to_run(spoilt);
  const bool is_script = std::ranges::any_of(
      tree.adapter, [&](const Path& file) { return run_with.contains(copy / file); });
  if (!finds_a_match(project, spoilt, Building::kNever) &&
      (is_script || spoilt.description.build.empty() ||
       !finds_a_match(project, spoilt, Building::kFirst)))
    return;
  const std::string names = join(Strings(tree.adapter.begin(), tree.adapter.end()), ", ");
  throw not_isolated(
      described,
      fmt::format("it works with none of the commit's files{}, so its engine is somewhere else",
                  has_own_adapter ? " but " + names : ""),
      has_own_adapter ? ". If the whole engine is in there, set `adapter_files = []`" : "");
}

void require_own_libraries(const Engine& prepared, const Repository& repository,
                           const Path& folder) {
  // An interpreter and its libraries may be anywhere, as in a virtual environment.
  if (prepared.description.adapter != "plugin" && !lies_in(prepared.values.at("program"), folder))
    return;
  std::map<Path, Path> installed;  // by name
  for (const Path& file : files_of(prepared)) {
    if (lies_in(file, folder) || lies_in(file, prepared.values.at("home"))) continue;
    if (lies_in(file, repository.root()))
      throw not_isolated(prepared, fmt::format("it loads {}, of your checkout", file.string()));
    if (file.filename().string().find(".so") != std::string::npos)
      installed.emplace(file.filename(), file);
  }
  for (const auto& built : std::filesystem::recursive_directory_iterator(folder)) {
    if (const auto twin = installed.find(built.path().filename()); twin != installed.end()) {
      throw not_isolated(prepared, fmt::format("it loads {}, and not the one that it has built",
                                               twin->second.string()));
    }
  }
}

}  // namespace harness
