// Takes a difference to its cause. The outcome depends only on the case, the seen causes and the
// effort, so it is the same in any worker.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "causes/candidate_runner.hpp"
#include "causes/finding.hpp"
#include "causes/seen_causes.hpp"

namespace harness {

enum class Effort : uint8_t {
  // Tries to attribute the difference to a common cause by one experiment, then acts as kUsual.
  kGlance,
  // Shrinks it until a seen cause covers it, trying first the parts that could hold one.
  kUsual,
  // Shrinks it to the end, then steps around the cause to see if another lies behind it.
  kAudit,
};

// The effort for the case with this number. One case of the suite costs `pace` ordinary ones.
Effort effort_for(uint64_t number, uint64_t pace);

struct Repeat {
  size_t cause;  // its index in SeenCauses
};
struct Dropped {
  std::string reason;  // why its check is skipped; empty if the answers were compared
};
using Resolution = std::variant<Repeat, Form, Dropped>;

// Makes a form of a failure without shrinking it or experimenting on it.
Form unshrunk_form(const DialectPair& dialects, const DifferingCase& failure);

class Triage {
 public:
  // `batch_size` is how many cases are worth running at once.
  Triage(const DialectPair& dialects, RunCases run, size_t batch_size, const SeenCauses& seen,
         std::function<bool()> out_of_time);

  // The first resolution is of the raw difference. Any others are new forms met on the way.
  std::vector<Resolution> examine(const RawDifference& raw, Effort effort,
                                  const std::vector<size_t>& common = {});

  // The text that the last raw difference was narrowed to, with the answers on it.
  [[nodiscard]] const std::optional<DifferingCase>& isolated() const { return isolated_; }

 private:
  // Finds a seen cause by one experiment. `among` lists those to try; null means all of them.
  std::optional<size_t> glance(const RawDifference& raw, const std::vector<size_t>* among);
  Resolution resolve(const RawDifference& raw, Effort effort, std::vector<RawDifference>& met);
  // Resolves a difference that does not show again.
  Resolution resolve_flaky(const RawDifference& raw);
  Resolution resolve_repeatable(const DifferingCase& failure, Effort effort,
                                std::vector<RawDifference>& met);
  Resolution resolve_paging(const RawDifference& raw);
  // As `evaluate_`, but each difference of another family than this one is added to `met`.
  Evaluate noting_others(Kind kind, std::vector<RawDifference>& met);
  // These three are in triage_hangs.cpp. resolve_hang returns nothing for a true crash.
  std::optional<Resolution> resolve_hang(const RawDifference& raw, Effort effort,
                                         std::vector<RawDifference>& met);
  std::optional<Resolution> shrink_hang(const DifferingCase& failure, Effort effort,
                                        std::vector<RawDifference>& met);
  std::optional<Difference> lasting(Patience patience, const Case& single,
                                    std::vector<RawDifference>& met);
  // Whether shrinking takes a file below three bytes on an indexed engine. Such a file has no
  // trigram and is handled specially, so the shrinker would often land on another bug.
  [[nodiscard]] bool loses_trigrams(const Text& from, const Text& to) const;
  std::optional<size_t> by_projection(const DifferingCase& failure);
  Shrunk shrink_from(DifferingCase start, bool stop_when_seen, bool go_on_boldly = true);
  // Like `evaluate_`, but ignores differences on texts that lose the trigrams of `first`.
  Evaluate evaluation_from(const Text& first);
  Resolution conclude(const Shrunk& shrunk);
  [[nodiscard]] std::optional<size_t> covering(const DifferingCase& failure) const;
  std::optional<size_t> covering_loosely(const DifferingCase& failure);

  Resolution form_of(const DifferingCase& best, const Shrunk& shrunk);
  void look_behind(const DifferingCase& failure, const Cause& cause,
                   std::vector<RawDifference>& met);

  const DialectPair& dialects_;
  size_t batch_size_;
  const SeenCauses& seen_;
  std::function<bool()> out_of_time_;
  CandidateRunner candidates_;
  Evaluate evaluate_;
  std::optional<DifferingCase> isolated_;
  std::map<std::string, Cause> causes_;
};

}  // namespace harness
