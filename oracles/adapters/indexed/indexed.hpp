// The adapter for an engine that answers from an index. A corpus is indexed once in a run. Indexing
// is slow, so the files of a whole batch of other cases go into one index, which is kept for as
// long as the same files are asked about.
#pragma once

#include "oracles/adapters/adapter.hpp"

namespace harness {

// The engine must outlive the adapter.
std::unique_ptr<Adapter> open_indexed(const Engine& engine, const Workspace& workspace);

}  // namespace harness
