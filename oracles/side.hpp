// One side of a pair: an adapter with its buffers, which are reused from batch to batch.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "oracles/adapters/adapter.hpp"
#include "oracles/adapters/history/player.hpp"

namespace harness {

class Side {
 public:
  // With `by_terms`, it is asked the terms of a formula in place of the formula.
  Side(const Engine& engine, const Workspace& workspace, Edits edits = Edits::kSkipped,
       bool by_terms = false)
      : engine_(engine),
        scratch_(workspace.scratch),
        adapter_(with_histories(engine, workspace, edits)),
        by_terms_(by_terms) {}

  [[nodiscard]] size_t batch_size() const { return adapter_->batch_size(); }
  // Gives the requests, for their patterns to be filled in.
  std::span<Request> prepare(std::span<const Case> cases);
  void start() { adapter_->start({requests_.data(), size_}); }
  void finish(Patience patience);
  // How many requests have crashed the engine so far, and how many it has not answered in time.
  [[nodiscard]] uint64_t crashes() const { return crashes_; }
  [[nodiscard]] uint64_t hangs() const { return hangs_; }
  [[nodiscard]] const Reply& reply(size_t number) const { return replies_[number]; }
  [[nodiscard]] const PagingResult* paging_result(size_t number) const {
    return adapter_->paging_result(number);
  }
  // Runs one request of the batch again.
  void redo(size_t number, Patience patience) {
    adapter_->start({&requests_[number], 1});
    finish_part(number, 1, patience);
  }
  // Takes another side's reply for its own, without asking.
  void adopt(size_t number, const Reply& reply) { replies_[number] = reply; }
  // Prepares, starts and finishes one case.
  const Reply& ask(const Case& question, Strings patterns, Patience patience);
  // Answers one request of the batch again, in a fresh process and after its earlier calls.
  void redo_with_steps(size_t number, const std::function<Strings(const Query&)>& spell,
                       Patience patience);

 private:
  void finish_part(size_t first, size_t count, Patience patience);

  const Engine& engine_;
  Path scratch_;
  std::unique_ptr<Adapter> adapter_;
  bool by_terms_;
  std::vector<Request> requests_;
  std::vector<Reply> replies_;
  size_t size_ = 0;
  uint64_t crashes_ = 0;
  uint64_t hangs_ = 0;
};

}  // namespace harness
