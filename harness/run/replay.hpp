// Running the cases of ledger entries.
#pragma once

#include <span>
#include <vector>

#include "harness/ledger/ledger.hpp"
#include "oracles/pair.hpp"

namespace harness {

struct LedgerCase {
  Evidence recorded;
  bool must_agree = false;
};

// Returns one result for each case. Paging faults run on `corpora`, other cases on their own text.
std::vector<Replayed> replay(Pair& pair, std::span<const LedgerCase> cases,
                             std::span<const Corpus* const> corpora);

}  // namespace harness
