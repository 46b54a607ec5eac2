// A source that chooses each case by what the earlier ones did, so that a case is no longer a
// function of its number. The supervisor makes one, and each worker goes on with its own copy.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "harness/run/tally.hpp"
#include "shrinkers/shrinker.hpp"

namespace harness {

class Guide {
 public:
  Guide() = default;
  Guide(const Guide&) = delete;
  Guide& operator=(const Guide&) = delete;
  virtual ~Guide() = default;

  struct Batch {
    uint64_t begin;
    uint64_t end;
    Clock::time_point last_start;
    bool opens_task;  // first batch of a task, so earlier results have reached the supervisor
    Pair& pair;       // the same in every batch
    Tally& tally;
    std::function<bool(const Case&)> wanted;
    std::function<void(uint64_t number, const Case&, const Comparison&)> examine;
  };
  virtual void explore(const Batch& batch) = 0;

  // Recovers the cases of a worker that died in the batch starting at `begin`: those that differed
  // in its task, then the one that it was running, which no guide runs again.
  virtual std::vector<Case> left_behind(uint64_t begin) = 0;

  // A note for the report, once the workers are done.
  [[nodiscard]] virtual std::string summary() const = 0;
};

}  // namespace harness
