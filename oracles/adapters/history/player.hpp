// Plays histories: makes their edits on disk, under an engine that keeps its index.
#pragma once

#include "oracles/adapters/adapter.hpp"

namespace harness {

// The engine under test follows a history's edits. Any other is shown only the files they leave.
enum class Edits : uint8_t { kPlayed, kSkipped };

// The engine's adapter, able to answer histories too if it is a search engine.
std::unique_ptr<Adapter> with_histories(const Engine& engine, const Workspace& workspace,
                                        Edits edits);

// Fills in the defaults of the description's `history`, which depend on its other keys. Gives what
// is wrong with it; empty if nothing is.
std::string settle_history(Description& description, Dialect& dialect);

}  // namespace harness
