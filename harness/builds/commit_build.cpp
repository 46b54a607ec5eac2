#include "harness/builds/commit_build.hpp"

#include "harness/builds/engine_files.hpp"
#include "harness/builds/isolation.hpp"
#include "harness/project.hpp"

namespace harness {
namespace {

// The commit's files, and which of the adapter's must come from the checkout. Its folder is unset.
WorkTree plan_tree(const Engine& described, const Repository& repository,
                   const std::string& commit) {
  WorkTree tree{{}, repository.files(commit), adapter_files(described, repository)};
  const Description& description = described.description;
  // A search tool's script is the tool itself, so today's must never stand in for an old one.
  const bool is_tool = description.adapter == "command" || description.adapter == "http";
  const std::set<Path> to_build = paths_to_build(described);
  for (const Path& file : tree.adapter) {
    const bool committed = std::ranges::any_of(tree.files, [&](const TrackedFile& tracked) {
      return (file / "").string().starts_with((tracked.path / "").string());
    });
    const bool may_borrow = !is_tool || to_build.contains(repository.root() / file);
    if (description.adapter_files || (!committed && may_borrow)) tree.borrowed.insert(file);
  }
  return tree;
}

// Holds all that decides what a build gives, so that a change in any of it makes a new build.
std::string build_name(const Engine& described, const Repository& repository,
                       const std::string& commit, const WorkTree& tree) {
  const Engine anywhere = moved_to(described, repository.root(), "/tree", "/cache");
  const Command build = anywhere.command(anywhere.description.build);
  Strings parts = build.arguments;
  parts.insert(parts.end(), {commit, build.folder, HARNESS_VERSION});
  for (const auto& [name, value] : build.environment) parts.push_back(name + "=" + value);
  for (const Path& file : tree.borrowed)
    parts.insert(parts.end(), {file, read_file(repository.root() / file)});
  return fmt::format("{}-{:016x}", abbreviated(commit), digest(join(parts, {"\0", 1})));
}

void borrow_files(const WorkTree& tree, const Path& root) {
  for (const Path& file : tree.borrowed) {
    const Path target = tree.folder / file;
    if (!lies_in(target.parent_path() / "any", tree.folder))
      throw Error("at that commit, {} is behind a link that leaves the repository", file.string());
    std::filesystem::create_directories(target.parent_path());
    std::filesystem::remove(target);
    std::filesystem::copy_file(root / file, target);
  }
}

CommitBuild build_described(Project& project, const Engine& described, const std::string& commit) {
  const Repository& repository = project.repository();
  require_own_output(described, repository);
  WorkTree tree = plan_tree(described, repository, commit);
  CachedBuild cached(Path(described.values.at("cache")) / "builds",
                     build_name(described, repository, commit, tree));
  tree.folder = cached.folder() / "tree";
  Engine engine = moved_to(described, repository.root(), tree.folder, cached.folder() / "cache");

  const bool fresh = cached.make_once([&] {
    fmt::print(stderr, "building {} at {} {}\n", visible(engine.name), abbreviated(commit),
               visible(repository.subject(commit)));
    repository.check_out(commit, tree.folder);
    borrow_files(tree, repository.root());
    std::filesystem::create_directories(engine.description.folder);
    // This comes first, since a build that installs itself would replace the user's own.
    require_use_of_tree(project, described, tree);
    build_engine(engine, repository_variables());
  });
  if (!fresh) require_use_of_tree(project, described, tree);
  try {
    engine = start_engine(project.catalog(), engine, project.workspace());
  } catch (const Error&) {
    // Perhaps a system library has been upgraded, and building again will mend it.
    cached.discard();
    throw;
  }
  require_own_libraries(engine, repository, cached.folder());

  Strings notes;
  if (!tree.borrowed.empty()) {
    notes.push_back(fmt::format("{} is built with {} from your checkout", engine.label,
                                join(Strings(tree.borrowed.begin(), tree.borrowed.end()), ", ")));
  }
  return {std::move(engine), std::move(cached), std::move(notes)};
}

// The engine's `build` as the commit's own harness.toml has it; empty if that cannot be read.
Strings build_at(Project& project, const std::string& name, const std::string& commit) {
  const Repository& repository = project.repository();
  const Path file = resolved(project.config_file());
  const auto text = repository.content(commit, file.lexically_relative(repository.root()));
  try {
    const toml::table table = parse_toml(text.value_or(""), file);
    Fields fields(table);
    Catalog catalog(project.catalog().home());
    catalog.add(fields);
    return catalog.engine(name).description.build;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

CommitBuild build_commit(Project& project, const std::string& name, const std::string& commit) {
  Engine described = project.catalog().engine(name);
  described.label = label_at(name, commit);
  if (!project.describes(described)) {
    throw Error("`{}`: say how to build and run it from your repository, under [engine.{}] in {}",
                described.label, name, project.config_file().string());
  }
  try {
    return build_described(project, described, commit);
  } catch (const BuildFailed& failure) {
    // Today's command may name a source file or a target that came later.
    const Strings then = build_at(project, name, commit);
    if (then.empty() || then == described.description.build) {
      throw Error(
          "{}\nIf the adapter needs files that the commit lacks, list all its files in "
          "`adapter_files`.",
          failure.what());
    }
    described.description.build = then;
  }
  CommitBuild built = build_described(project, described, commit);
  built.notes.push_back(described.label +
                        " is built by that commit's own `build`, as today's fails");
  return built;
}

}  // namespace harness
