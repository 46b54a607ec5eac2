// An engine and its reference: cases go in, and verdicts come out.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/grammar.hpp"
#include "oracles/adapter.hpp"
#include "oracles/compare.hpp"

namespace harness {

// The prepared engines of one suite. Pairs point into it, so it stays where it is.
struct Sides {
  Sides(Engine engine_side, Engine reference_side, const std::vector<Rule>& rules,
        std::shared_ptr<const Unicode> unicode, bool self = false);

  Engine engine;
  Engine reference;
  std::optional<Engine> base;  // an older build of the engine, whose differences do not count
  Grammar grammar;
};

struct Verdict {
  struct Skip {
    std::string reason;
    uint64_t count;
  };
  uint64_t checks = 0;
  std::vector<Skip> skips;
  std::vector<Difference> differences;
  bool compiled = false;  // both sides decided some text
  bool matched = false;
  bool stalled = false;       // a side hung, or met a limit
  bool base_differs = false;  // the base build gives some wrong answer too
  bool walked = false;        // through all the pages of a query on a corpus
                              // Of a corpus: the matching lines in the files that were compared.
  struct Lines {
    uint64_t engine = 0;
    uint64_t reference = 0;
    uint64_t unchecked = 0;  // the reference's, past where the engine's answer was cut short
  } lines{};
};

constexpr std::string_view kInBase = "the base build differs in the same way";

// A search that every engine can answer at once.
Case trivial_case(const Grammar& grammar);

// One adapter with its buffers, which are reused from batch to batch.
class Side {
 public:
  Side(const Engine& engine, const Venue& venue) : adapter_(open_adapter(engine, venue)) {}

  [[nodiscard]] size_t batch_size() const { return adapter_->batch_size(); }
  // Gives the requests, for their patterns to be filled in.
  std::span<Request> prepare(std::span<const Case> cases);
  void start() { adapter_->start({requests_.data(), size_}); }
  void finish(Patience patience);
  // How many requests have crashed the engine so far, and how many it has not answered in time.
  [[nodiscard]] uint64_t crashes() const { return crashes_; }
  [[nodiscard]] uint64_t hangs() const { return hangs_; }
  [[nodiscard]] const Reply& reply(size_t number) const { return replies_[number]; }
  [[nodiscard]] const Remarks* remarks(size_t number) const { return adapter_->remarks(number); }
  // Puts one request of the batch again.
  void redo(size_t number, Patience patience) {
    adapter_->start({&requests_[number], 1});
    adapter_->finish({&requests_[number], 1}, {&replies_[number], 1}, patience);
  }
  // All of the above for one case.
  const Reply& ask(const Case& question, Strings patterns, Patience patience);

 private:
  std::unique_ptr<Adapter> adapter_;
  std::vector<Request> requests_;
  std::vector<Reply> replies_;
  size_t size_ = 0;
  uint64_t crashes_ = 0;
  uint64_t hangs_ = 0;
};

class Pair {
 public:
  Pair(const Sides& sides, const Venue& venue);

  [[nodiscard]] const Grammar& grammar() const { return sides_.grammar; }
  [[nodiscard]] size_t batch_size() const {
    return std::max(engine_.batch_size(), reference_.batch_size());
  }

  // One verdict for each case, valid until the next call.
  std::span<Verdict> run(std::span<const Case> cases, Patience patience = Patience::kShort);
  Verdict& run(const Case& single, Patience patience = Patience::kShort) {
    return run({&single, 1}, patience).front();
  }

  // Of all sides so far.
  [[nodiscard]] uint64_t crashes() const {
    return engine_.crashes() + reference_.crashes() + (base_ ? base_->crashes() : 0);
  }
  [[nodiscard]] uint64_t hangs() const {
    return engine_.hangs() + reference_.hangs() + (base_ ? base_->hangs() : 0);
  }

  // The answers behind the last verdicts.
  [[nodiscard]] const Reply& engine_reply(size_t number) const { return engine_.reply(number); }
  [[nodiscard]] const Reply& reference_reply(size_t number) const {
    return reference_.reply(number);
  }

 private:
  [[nodiscard]] Strictness strictness(const Query& query) const;
  void judge_cut(const Case& question, size_t text, const Answer& ours, const Answer& theirs,
                 Verdict& verdict) const;
  void judge_pace(const Case& question, size_t number, Verdict& verdict);
  void add_remarks(size_t number, Verdict& verdict) const;
  void judge(const Case& question, size_t number, Verdict& verdict) const;
  [[nodiscard]] std::string_view dismissal(const Case& question, Difference& difference) const;
  void drop_inherited(const Case& question, size_t number, const Strings& patterns,
                      Verdict& verdict);

  const Sides& sides_;
  Side engine_;
  Side reference_;
  std::optional<Side> base_;
  Strictness promised_;
  std::vector<Verdict> verdicts_;
  Patience patience_ = Patience::kShort;  // of the last run
};

}  // namespace harness
