#include "harness/run/confirm.hpp"

#include <memory>
#include <ranges>

#include "shrinkers/shrinker.hpp"

namespace harness {
namespace {

constexpr int kConfirmations = 2;  // in each order

bool repeats(Pair& pair, const Evidence& evidence) {
  const Case single = pair.dialects().restore(evidence.stored);
  for (int i = 0; i < kConfirmations; ++i) {
    const Difference* again =
        find_family(pair.run(single, Patience::kLong).differences, evidence.kind);
    if (again == nullptr) return false;
    const bool wrong_answer = is_wrong_answer(evidence.kind);
    if (wrong_answer && (show(again->engine) != evidence.engine_answer ||
                         show(again->reference) != evidence.reference_answer))
      return false;
  }
  return true;
}

void confirm_in_order(const Suite& suite, const Workspace& workspace, auto&& forms) {
  // Starting a runtime is slow, so the fresh pair is replaced only when a form fails on it.
  std::unique_ptr<Pair> pair;
  for (Form& form : forms) {
    // A hang has been confirmed at length already, in a process started for that.
    if (form.cover.family == Kind::kHang || form.evidence.is_unshrinkable()) continue;
    if (pair && repeats(*pair, form.evidence)) continue;
    pair = std::make_unique<Pair>(suite.sides, workspace);
    if (!repeats(*pair, form.evidence)) form = as_flaky(std::move(form));
  }
}

}  // namespace

void confirm(const Suite& suite, const Workspace& workspace, std::vector<Form>& forms) {
  confirm_in_order(suite, workspace, forms);
  // One form may have left behind the state that a later one needs.
  confirm_in_order(suite, workspace, forms | std::views::reverse);
}

}  // namespace harness
