// What comes of putting a case to both sides.
#pragma once

#include <functional>
#include <span>

#include "model/answer.hpp"
#include "model/case.hpp"

namespace harness {

enum class Patience : uint8_t {
  kShort,   // for the candidates of a shrinker, many of which may hang
  kMedium,  // an answer that misses this is slow
  kLong,    // the engine's whole timeout
  // The whole timeout, so that a hang which never repeats is still seen. But a costly request gets
  // only the short deadline, if the engine is busy with it.
  kExploring,
};

struct Comparison {
  struct Skip {
    std::string reason;
    uint64_t count;
  };
  uint64_t checks = 0;
  std::vector<Skip> skips;
  std::vector<Difference> differences;
  // The first difference that only a rule excuses. It is counted as skipped.
  std::optional<Difference> under_rule{};
  bool compiled = false;  // both sides decided some text
  bool matched = false;
  bool stalled = false;       // a side hung, or met a limit
  bool ran_away = false;      // a side hung, or ran out of memory
  bool base_differs = false;  // the base build gives some wrong answer too
  bool walked = false;        // all the pages of a query on a corpus were read

  // For a query on a corpus, the number of matching lines in the files that were compared.
  struct Lines {
    uint64_t engine = 0;
    uint64_t reference = 0;
    uint64_t unchecked = 0;  // the reference's, past where the engine's answer was cut short
  } lines{};
};

// Runs cases on both sides. It gives one comparison for each, valid until the next call.
using RunCases = std::function<std::span<Comparison>(std::span<const Case>, Patience)>;

}  // namespace harness
