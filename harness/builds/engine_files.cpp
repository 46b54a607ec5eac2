#include "harness/builds/engine_files.hpp"

#include <dlfcn.h>

#include "support/error.hpp"

namespace harness {
namespace {

// What may stand between the paths in one argument, as in --library=a.so, a.jar:b.jar, or a line
// for `sh -c`.
constexpr std::string_view kPathSeparators = " \t\n=:,;'\"";

std::set<Path> paths_in(const Engine& engine, const Strings& words) {
  std::set<Path> paths;
  const auto add = [&](std::string_view name) {
    if (!name.empty()) paths.insert((engine.description.folder / name).lexically_normal());
  };
  for (const std::string_view word : words) {
    add(word);
    for (const std::string_view name : split(word.substr(word.find('=') + 1), ":")) add(name);
    // A part of "/my files/probe" is no path, and "/my" must not be taken for one.
    if (word.starts_with('/')) continue;
    for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
      end = word.find_first_of(kPathSeparators, start);
      add(word.substr(start, end - start));
    }
  }
  return paths;
}

// A program with no slash in its name is looked for on PATH, and not in the folder.
Strings without_path_lookup(Strings command) {
  if (!command.empty() && !has(command[0], '/')) command.erase(command.begin());
  return command;
}

bool is_file(const Path& path) {
  std::error_code not_a_path;
  return std::filesystem::is_regular_file(path, not_a_path);
}

// The shared libraries that the loader gives a program or a plugin; none for any other file.
Strings linked_libraries(const Engine& engine, const std::string& file) {
  if (!find_program("ldd")) return {};
  Command command = engine.command({"ldd", "{file}"}, {{"file", file}});
  command.environment.erase("LD_PRELOAD");
  const std::string listed = run(command, Seconds(60)).output;
  Strings libraries;
  for (const std::string_view line : lines_of(listed)) {
    // A line of ldd's reads "libpcre2-8.so.0 => /lib/libpcre2-8.so.0 (0x00007f00)".
    const auto halves = split(line.substr(0, line.rfind(" (")), " => ");
    if (halves.size() == 2) libraries.emplace_back(halves[1]);
  }
  return libraries;
}

bool looks_like_adapter(const Engine& engine, const Path& file, bool is_run) {
  const std::string text = read_file(file);
  if (has(text, '\0')) return false;
  const bool script = text.starts_with("#!") || file.extension() == ".sh";
  if (is_run) return script || is_source_code(file);
  if (!is_source_code(file)) return script;
  return engine.description.adapter == "plugin"
             ? text.find("harness_open") != std::string::npos
             : file.filename().string().find("probe") != std::string::npos;
}

// Whether a path that is `size` long can start at `at`: "/src" does in "-I/src/lib", but not in
// "lib/src" or "/src2".
bool is_whole_path(std::string_view text, size_t at, size_t size) {
  std::string_view before = text.substr(0, at);
  before.remove_prefix(before.find_last_of(kPathSeparators) + 1);
  const std::string_view after = text.substr(at + size, 1);
  return (before.empty() || (before.size() == 2 && before[0] == '-')) &&
         (after.empty() || after == "/" || holds(kPathSeparators, after[0]));
}

using Moves = std::vector<std::pair<std::string, std::string>>;

std::string with_moves(std::string_view text, const Moves& moves) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const auto move = std::ranges::find_if(moves, [&](const auto& one) {
      return text.substr(at).starts_with(one.first) && is_whole_path(text, at, one.first.size());
    });
    result += move == moves.end() ? text.substr(at, 1) : std::string_view(move->second);
    at += move == moves.end() ? 1 : move->first.size();
  }
  return result;
}

std::string normal_folder(const Path& folder) {
  return (folder / "").lexically_normal().parent_path();
}

}  // namespace

std::set<Path> paths_to_run(const Engine& engine) {
  const Description& description = engine.description;
  const Command command = engine.command(description.command);
  Strings words =
      description.adapter == "plugin" ? command.arguments : without_path_lookup(command.arguments);
  // To a search tool, "." is the folder that it searches.
  if (description.adapter == "command") std::erase(words, ".");
  std::ranges::move(without_path_lookup(engine.command(description.command_line.index).arguments),
                    std::back_inserter(words));
  for (const auto& [name, value] : command.environment) words.push_back(value);
  return paths_in(engine, words);
}

std::set<Path> paths_to_build(const Engine& engine) {
  return paths_in(engine, without_path_lookup(engine.command(engine.description.build).arguments));
}

std::set<Path> files_of(const Engine& engine) {
  const Description& description = engine.description;
  const Strings index = engine.command(description.command_line.index).arguments;
  std::set<std::string> programs{engine.values.at("program"), engine.build.file};
  if (const auto indexer = index.empty() ? std::nullopt : find_program(index[0]))
    programs.insert(*indexer);

  std::set<Path> files = paths_to_run(engine);
  for (const std::string& program : programs) {
    files.merge(paths_in(engine, {program}));
    if (description.url.empty()) files.merge(paths_in(engine, linked_libraries(engine, program)));
  }
  std::erase_if(files, [](const Path& file) { return !is_file(file); });
  return files;
}

bool takes_library_of(const Engine& later, const Engine& earlier) {
  if (later.description.adapter != "plugin" || earlier.description.adapter != "plugin" ||
      later.values.at("program") == earlier.values.at("program"))
    return false;
  const auto stem = [](const Path& file) {
    return std::string(split(file.filename().string(), ".so").front());
  };
  Strings needed = linked_libraries(later, later.values.at("program"));
  // What harness itself links to, such as libstdc++, is the same in any of its processes.
  std::erase_if(needed, [](const Path& file) {
    return ::dlopen(file.filename().c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr;
  });
  if (needed.empty()) return false;
  Strings loaded = linked_libraries(earlier, earlier.values.at("program"));
  loaded.push_back(earlier.build.file);
  return std::ranges::any_of(needed, [&](const Path& own) {
    return std::ranges::any_of(loaded, [&](const Path& other) {
      return stem(other) == stem(own) &&
             std::filesystem::weakly_canonical(other) != std::filesystem::weakly_canonical(own);
    });
  });
}

bool runs_from(const Engine& engine, const Repository& repository) {
  if (!engine.description.url.empty()) return false;
  // What `build` makes may not be there yet, but then the description spells out where it goes.
  const std::string words = join(engine.command(engine.description.command).arguments, "\n");
  const std::set<Path> built = paths_to_build(engine);
  // A built-in engine's {cache} holds one of harness's own probes.
  const bool own_cache =
      join(engine.description.build, " ").find("{home}/probes") == std::string::npos;
  return std::ranges::any_of(paths_to_run(engine), [&](const Path& path) {
    std::error_code not_a_path;
    const bool meant = std::filesystem::exists(path, not_a_path) || built.contains(path) ||
                       words.find(path.string()) != std::string::npos ||
                       words.find("./" + path.filename().string()) != std::string::npos;
    const auto is_in = [&](const Path& folder) { return lies_in(path / "any", folder); };
    if (!meant || is_in(engine.values.at("home"))) return false;
    return is_in(engine.values.at("cache")) ? own_cache : is_in(repository.root());
  });
}

bool is_source_code(const Path& file) {
  static const auto kExtensions = split(
      ".c .h .cc .cpp .cxx .hh .hpp .inc .cs .d .dart .erl .ex .go .hs .java .jl .js .cjs .mjs .kt "
      ".lisp .lua .ml .nim .php .pl .pm .py .pyx .r .rb .rs .scala .scm .swift .tcl .ts .zig",
      " ");
  return has(kExtensions, file.extension().string());
}

std::set<Path> adapter_files(const Engine& engine, const Repository& repository) {
  const auto from_root = [&](const Path& file) {
    return (resolved(file.parent_path()) / file.filename()).lexically_relative(repository.root());
  };
  std::set<Path> files;
  if (const auto& listed = engine.description.adapter_files) {
    for (const std::string& name : *listed) {
      const Path file = engine.description.folder / name;
      if (!is_file(file) || !lies_in(file, repository.root())) {
        throw Error("`adapter_files` of engine `{}` has {}, which is not a file in {}", engine.name,
                    in_quotes(name), repository.root().string());
      }
      files.insert(from_root(file));
    }
    return files;
  }
  for (const bool is_run : {true, false}) {
    for (const Path& file : is_run ? paths_to_run(engine) : paths_to_build(engine)) {
      if (is_file(file) && lies_in(file, repository.root()) &&
          !lies_in(file, engine.values.at("cache")) && !lies_in(file, engine.values.at("home")) &&
          looks_like_adapter(engine, file, is_run) && !repository.ignores(from_root(file)))
        files.insert(from_root(file));
    }
  }
  return files;
}

Engine moved_to(Engine engine, const Path& root, const Path& tree, const Path& cache) {
  Description& description = engine.description;
  const std::string folder =
      normal_folder(tree / resolved(description.folder).lexically_relative(root));
  // The folder is spelt as --config had it, which may be through a link or "..".
  const Moves moves{
      {description.folder, folder}, {normal_folder(description.folder), folder}, {root, tree}};
  for (Strings* command :
       {&description.command, &description.build, &description.command_line.index,
        &description.upkeep.update, &description.command_line.files}) {
    for (std::string& argument : *command) argument = with_moves(argument, moves);
  }
  for (auto& [name, value] : description.environment) value = with_moves(value, moves);
  engine.values["path"] = description.path = with_moves(description.path, moves);
  engine.values["cache"] = cache;
  description.folder = folder;
  return engine;
}

}  // namespace harness
