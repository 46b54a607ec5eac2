// A query on a corpus differs on lines that come and go as the corpus changes. The ledger lists
// some of them, each as a case of its own.
#pragma once

#include <span>
#include <vector>

#include "oracles/pair.hpp"
#include "shrinkers/passes.hpp"

namespace harness {

struct QueryLines {
  std::vector<DifferingCase> alone;         // small cases that differ by themselves
  const Difference* unexplained = nullptr;  // a difference that no case in `alone` reproduces
};

// The differences are of one family. The same lines are chosen in every run, and a line that starts
// to differ is as likely to be chosen as any other.
QueryLines lines_that_differ(Pair& pair, const Case& question,
                             std::span<const Difference* const> differences);

}  // namespace harness
