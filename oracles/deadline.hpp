// How long an engine gets for a request. The deadlines follow what its ordinary answers take.
#pragma once

#include "model/case.hpp"
#include "oracles/description.hpp"
#include "oracles/timer.hpp"

namespace harness {

enum class Patience : uint8_t {
  kShort,   // for the candidates of a shrinker, many of which may hang
  kMedium,  // an answer that misses this is slow
  kLong,    // the engine's whole timeout
  // The whole timeout, so that a hang which never comes again is still seen. But a request that may
  // rightly take long gets only the short deadline, if the engine is busy with it.
  kExploring,
};

#ifdef __SANITIZE_ADDRESS__
constexpr Seconds kShortestDeadline{0.5};  // everything runs several times slower
#else
constexpr Seconds kShortestDeadline{0.1};
#endif
// No answer that comes sooner is slow.
constexpr Seconds kSlowAnswer = kShortestDeadline + Seconds(0.5);
// For an engine that starts a process, or reads files, for each request.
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
