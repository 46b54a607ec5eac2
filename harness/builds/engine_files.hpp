// The files that an engine's description names, and the same description for another work tree.
#pragma once

#include <set>

#include "harness/builds/repository.hpp"
#include "oracles/descriptions/description.hpp"

namespace harness {

// Each path that the engine's `command`, `index` and `environment` may name. Most do not exist,
// since any word might be a path.
std::set<Path> paths_to_run(const Engine& engine);
// The same for its `build`.
std::set<Path> paths_to_build(const Engine& engine);

// A prepared engine's program and library, what they link to, and each file that it is run with.
std::set<Path> files_of(const Engine& engine);

// Whether the plugin `later` would get a library of the plugin `earlier` in place of its own, if
// one process loaded both. The loader keeps only one library of each name.
bool takes_library_of(const Engine& later, const Engine& earlier);

// Whether it is run with anything that is in the repository or in {cache}.
bool runs_from(const Engine& engine, const Repository& repository);

// Whether the name is that of a program's source, and not of prose, data or a build script.
bool is_source_code(const Path& file);

// The files of the checkout, from its root, that connect the engine to harness and are no part of
// the engine: those of `adapter_files`, or else the probe, plugin source and build script that the
// description names.
std::set<Path> adapter_files(const Engine& engine, const Repository& repository);

// The engine, with each path into the checkout at `root` leading into `tree`, and its own {cache}.
Engine moved_to(Engine engine, const Path& root, const Path& tree, const Path& cache);

}  // namespace harness
