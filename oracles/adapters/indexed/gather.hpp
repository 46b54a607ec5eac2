// Collects every hit from an engine that truncates its replies, by repeating the query on halves of
// the files until each reply is whole. Answers that stay incomplete are marked as such.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "oracles/adapters/indexed/searcher.hpp"
#include "oracles/adapters/indexed/service.hpp"

namespace harness {

struct Gathering {
  std::span<const Text> texts;
  std::string prefix;  // before each name, in the engine's paths
  Caps caps;
  bool can_narrow;
  std::function<Page(const Strings& within)> search;
};

void gather(const Gathering& gathering, Reply& reply);

// The fewest files and folders that hold exactly the texts from `begin` up to `end`.
Strings paths_covering(std::span<const Text> texts, size_t begin, size_t end);

}  // namespace harness
