// A reference is not asked a formula. It is asked each term, and the answers are composed.
#pragma once

#include "oracles/adapters/adapter.hpp"

namespace harness {

// As Adapter::finish, for an adapter that does nothing in `start`.
void finish_by_terms(Adapter& adapter, std::span<const Request> requests, std::span<Reply> replies,
                     Patience patience);

}  // namespace harness
