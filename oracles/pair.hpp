// An engine and its reference: cases go in, and comparisons come out.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/dialect/dialect_pair.hpp"
#include "oracles/compare.hpp"
#include "oracles/side.hpp"

namespace harness {

// The prepared engines of one suite. Each Pair points into it, so it must not move.
struct Sides {
  Sides(Engine engine_side, Engine reference_side, const std::vector<Rule>& rules,
        std::shared_ptr<const Unicode> unicode, bool self = false);

  Engine engine;
  Engine reference;
  std::optional<Engine> base;  // an older build of the engine
  DialectPair dialects;
};

// A search that every engine can answer at once.
Case trivial_case(const DialectPair& dialects);

class Pair {
 public:
  Pair(const Sides& sides, const Workspace& workspace);

  [[nodiscard]] const DialectPair& dialects() const { return sides_.dialects; }
  [[nodiscard]] size_t batch_size() const {
    return std::max(engine_.batch_size(), reference_.batch_size());
  }

  // Gives one comparison for each case, valid until the next call.
  std::span<Comparison> run(std::span<const Case> cases, Patience patience = Patience::kShort);
  Comparison& run(const Case& single, Patience patience = Patience::kShort) {
    return run({&single, 1}, patience).front();
  }

  // `run`, for code that does not know of engines. The pair must outlive it.
  RunCases runner() {
    return [this](std::span<const Case> cases, Patience patience) { return run(cases, patience); };
  }
  // Crashes and hangs so far, summed over all sides.
  [[nodiscard]] uint64_t crashes() const {
    return engine_.crashes() + reference_.crashes() + (base_ ? base_->crashes() : 0);
  }
  [[nodiscard]] uint64_t hangs() const {
    return engine_.hangs() + reference_.hangs() + (base_ ? base_->hangs() : 0);
  }

  // The answers behind the last comparisons.
  [[nodiscard]] const Reply& engine_reply(size_t number) const { return engine_.reply(number); }
  [[nodiscard]] const Reply& reference_reply(size_t number) const {
    return reference_.reply(number);
  }

 private:
  [[nodiscard]] Strings for_engine(const Query& query) const;
  [[nodiscard]] Strings for_reference(const Query& query) const;
  [[nodiscard]] Strictness strictness(const Query& query) const;
  void ask_both(std::span<const Case> cases);
  [[nodiscard]] bool is_settled(const Case& question, const Reply& reply) const;
  void judge_cut(const Case& question, size_t text, const Answer& ours, const Answer& theirs,
                 Comparison& comparison) const;
  void blame(const Case& question, Difference& difference) const;
  void judge_pace(const Case& question, size_t number, Comparison& comparison);
  void add_paging_faults(size_t number, Comparison& comparison) const;
  void judge(const Case& question, size_t number, Comparison& comparison) const;
  [[nodiscard]] std::string_view dismissal(const Case& question, Difference& difference) const;
  [[nodiscard]] std::string_view by_design(const Query& query, const Text& text,
                                           const Difference& difference) const;
  void ask_base(const Case& question, size_t number, const Strings& patterns,
                Comparison& comparison);

  const Sides& sides_;
  Side engine_;
  Side reference_;
  std::optional<Side> base_;
  Strictness promised_;
  bool may_spare_;  // each request costs the reference a process
  std::vector<Comparison> comparisons_;
  Patience patience_ = Patience::kShort;  // of the last run
};

}  // namespace harness
