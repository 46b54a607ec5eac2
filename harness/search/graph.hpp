// An engine's import graph against each language's own resolver. The resolvers only read the
// files: nothing in the corpus is imported or run.
#pragma once

#include <string>

#include "harness/project.hpp"

namespace harness {

// A section of Markdown: for each language, the edges that the engine misses, by kind of import.
std::string compare_graphs(Project& project, const Engine& engine, const Corpus& corpus);

}  // namespace harness
