// How long an engine gets for a request. The deadlines follow what its ordinary answers take.
#pragma once

#include "model/comparison.hpp"
#include "oracles/descriptions/description.hpp"
#include "support/timer.hpp"

namespace harness {

#ifdef __SANITIZE_ADDRESS__
constexpr Seconds kShortestDeadline{0.5};  // everything runs several times slower
#else
constexpr Seconds kShortestDeadline{0.1};
#endif
// An answer counts as slow only if it takes longer than this.
constexpr Seconds kSlowAnswer = kShortestDeadline + Seconds(0.5);
// The short deadline of an engine that starts a process, or reads files, for each request.
constexpr Seconds kShortestSearchDeadline{0.3};

class Deadline {
 public:
  Deadline(Seconds shortest, const Engine& engine)
      : shortest_(shortest), timeout_(engine.description.timeout), typical_(engine.trivial_time) {}

  // `allowance` is for an engine that has just started, and may still be loading or compiling. The
  // case must outlive the result.
  [[nodiscard]] TimeLimit limit(Patience patience, const Case& question,
                                Seconds allowance = {}) const;
  void observe(Seconds taken);

 private:
  Seconds shortest_;
  Seconds timeout_;
  Seconds typical_;
};

}  // namespace harness
