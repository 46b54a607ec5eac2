#include "harness/search/graph.hpp"

#include <set>

#include "harness/reports/markdown.hpp"
#include "oracles/adapters/indexed/json_reply.hpp"
#include "support/escapes.hpp"

namespace harness {
namespace {

constexpr size_t kEdgesShown = 3;

using Edge = std::pair<std::string, std::string>;

// A script in probes/graph. Its arguments are the root and a JSON list of the files to look at. It
// prints {"resolver", "files", "edges": [[from, to, kind]]}, or fails and says why.
struct Resolver {
  std::string language;
  Strings extensions;
  Strings command;
};

struct Resolved {
  std::string resolver;
  Strings files;
  std::map<Edge, std::string> kinds;
};

Resolved resolve_imports(const Resolver& resolver, const Corpus& corpus, const Strings& files,
                         const Workspace& workspace) {
  const Scratch scratch(workspace.scratch);
  write_file(scratch.path() / "files.json", json_strings(files));
  // Run elsewhere, so that no module or version file in the corpus is picked up.
  Command command{resolver.command, {}, scratch.path()};
  command.arguments.insert(command.arguments.begin() + 2, {corpus.root, "files.json"});
  const Finished finished = run(command, kIndexingLimit);
  JsonReply json;
  if (finished.code != 0 || !json.parse(finished.output)) {
    const auto said = lines_of(finished.errors);
    throw Error("{}", said.empty() ? finished.status : split(said.back(), "\n").front());
  }
  Resolved resolved{json.text("/resolver").value_or(""), json.files("/files/*", {}), {}};
  const Strings from = json.files("/edges/*/0", {});
  const Strings to = json.files("/edges/*/1", {});
  const Strings kinds = json.files("/edges/*/2", {});
  for (size_t i = 0; i < from.size(); ++i) resolved.kinds.emplace(Edge(from[i], to[i]), kinds[i]);
  return resolved;
}

std::string show_edges(const std::vector<Edge>& edges) {
  Strings shown;
  for (const auto& [from, to] : std::span(edges).first(std::min(edges.size(), kEdgesShown)))
    shown.push_back(markdown_code(from) + " → " + markdown_code(to));
  return join(shown, "<br>");
}

// Only edges between two files that both sides know are compared.
std::string edge_table(const Resolved& resolved, const ImportGraph& graph) {
  std::set<Edge> found;
  for (const auto& [from, imported] : graph) {
    for (const std::string& to : imported) {
      if (to != from && graph.contains(to)) found.emplace(from, to);
    }
  }
  std::map<std::string, std::pair<uint64_t, std::vector<Edge>>> by_kind;
  uint64_t edges = 0;
  uint64_t misses = 0;
  for (const auto& [edge, kind] : resolved.kinds) {
    if (edge.first == edge.second || !graph.contains(edge.first) || !graph.contains(edge.second))
      continue;
    auto& [count, missed] = by_kind[kind];
    ++count;
    ++edges;
    if (found.erase(edge) > 0) continue;
    missed.push_back(edge);
    ++misses;
  }
  std::string text = fmt::format("{} finds {} among {}. The engine misses {}, and has {} more.\n\n",
                                 markdown_text(resolved.resolver), counted(edges, "edge"),
                                 counted(graph.size(), "file"), misses, found.size());
  if (by_kind.empty() && found.empty()) return text;
  text += "| kind of import | edges | missed | such as |\n|---|--:|--:|---|\n";
  for (const auto& [kind, row] : by_kind) {
    text += fmt::format("| {} | {} | {} | {} |\n", markdown_text(kind), row.first,
                        row.second.size(), show_edges(row.second));
  }
  if (!found.empty()) {
    text += fmt::format("| (only the engine has) | {} | | {} |\n", found.size(),
                        show_edges({found.begin(), found.end()}));
  }
  return text + "\n";
}

}  // namespace

std::string compare_graphs(Project& project, const Engine& engine, const Corpus& corpus) {
  const Path scripts = project.catalog().home() / "probes/graph";
  const std::string& typescript = project.options().typescript;
  const std::array resolvers{
      Resolver{"Python", {".py"}, {"python3", scripts / "python_imports.py"}},
      Resolver{"JavaScript and TypeScript",
               {".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"},
               {"node", scripts / "typescript_imports.js",
                typescript.empty() ? "typescript" : std::filesystem::absolute(typescript)}}};
  const std::string title = "## Imports in " + markdown_code(corpus.root.string()) + "\n\n";
  const auto adapter = open_adapter(engine, project.workspace());
  std::string text;
  for (const Resolver& resolver : resolvers) {
    Strings files;
    for (const Text& file : corpus.files) {
      if (has(resolver.extensions, Path(file.name).extension()) && is_utf8(file.name) &&
          !has(split(file.name, "/"), "node_modules"))
        files.push_back(file.name);
    }
    if (files.empty()) continue;
    text += "### " + resolver.language + "\n\n";
    try {
      auto graph = adapter->imports(corpus, files);
      if (!graph)
        return title + "Not compared: " + markdown_text(engine.name) +
               " gives no import graph.\n\n";
      const Resolved resolved = resolve_imports(resolver, corpus, files, project.workspace());
      const std::set<std::string> read(resolved.files.begin(), resolved.files.end());
      std::erase_if(*graph, [&](const auto& item) { return !read.contains(item.first); });
      text += edge_table(resolved, *graph);
    } catch (const Error& error) {
      text += "Not compared: " + markdown_text(error.what()) + "\n\n";
    }
  }
  return title + (text.empty() ? "It has no Python, JavaScript or TypeScript.\n\n" : text);
}

}  // namespace harness
