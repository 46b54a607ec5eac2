// Takes a difference as far as its verdict needs: not at all, to a form that an entry lists, or to
// a form of its own. The outcome depends only on the case, the ledger and the run's opening cases,
// so it is the same in any worker.
#pragma once

#include <map>
#include <variant>

#include "causes/candidate_runner.hpp"
#include "causes/verdict.hpp"

namespace harness {

struct Known {
  size_t entry;
};
struct Dropped {
  std::string reason;  // why its check is skipped; empty if the answers were compared
};
struct Repeat {
  size_t form;  // among the inquiry's common forms
};
using Resolution = std::variant<Known, Form, Dropped, Repeat>;

constexpr std::string_view kInBase = "the base build differs in the same way";

// How one difference is to be examined.
struct Inquiry {
  Provable provable = [](const KnownBug& /*bug*/) { return true; };
  // A difference that the base build shares is shrunk only if it is in the sample, or if it
  // resembles no entry and `old_fails` the run.
  bool sampled = true;
  bool old_fails = true;
  std::span<const Form> common{};  // see repeats.hpp
};

// Makes a form of a failure without shrinking it or experimenting on it.
Form unshrunk_form(const DialectPair& dialects, const DifferingCase& failure);

class Triage {
 public:
  // `batch_size` is how many cases are worth running at once.
  Triage(const DialectPair& dialects, RunCases run, size_t batch_size, const KnownBugs& known,
         std::function<bool()> out_of_time);

  // The first resolution is of the raw difference. Any others are new forms met on the way.
  std::vector<Resolution> examine(const RawDifference& raw, Inquiry inquiry);

  // A rule excuses only a shrunk case. This shrinks a difference that a rule fits, and gives the
  // first smaller one that none does.
  std::optional<RawDifference> escape_rules(const RawDifference& raw);

  // The text that the last raw difference was narrowed to, with the answers on it.
  [[nodiscard]] const std::optional<DifferingCase>& isolated() const { return isolated_; }

 private:
  Resolution resolve(const RawDifference& raw);
  [[nodiscard]] std::optional<Repeat> as_repeat(const RawDifference& raw) const;
  Resolution resolve_paging(const RawDifference& raw);
  Resolution shrink_and_judge(const DifferingCase& failure);
  // These three are in triage_hangs.cpp. resolve_hang returns nothing for a true crash.
  std::optional<Resolution> resolve_hang(const RawDifference& raw);
  std::optional<Resolution> shrink_hang(const DifferingCase& failure);
  std::optional<Difference> lasting(Patience patience, const Case& single);
  // Runs candidates, and adds each difference of another family than this one to `met_`.
  Evaluate noting_others(Kind kind);
  // Runs the candidates of one shrink.
  Evaluate evaluation_from(const DifferingCase& first);
  [[nodiscard]] ShrinkOptions options_for(Kind kind) const;

  const DialectPair& dialects_;
  size_t batch_size_;
  const KnownBugs& known_;
  std::function<bool()> out_of_time_;
  CandidateRunner candidates_;
  Inquiry inquiry_;
  std::vector<RawDifference> met_;  // differences of other families, seen on the way
  std::optional<DifferingCase> isolated_;
  std::map<std::string, Cover> covers_;  // of each form so far, by its stored case's key
};

}  // namespace harness
