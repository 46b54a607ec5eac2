#include "harness/run/earlier_calls.hpp"

#include "causes/triage.hpp"
#include "shrinkers/steps.hpp"
#include "support/interrupt.hpp"

namespace harness {
namespace {

constexpr size_t kMostForms = 6;
constexpr uint64_t kMostEarlierCalls = 2048;
constexpr Seconds kTimeForEarlierCalls{20};

class EarlierCallFinder {
 public:
  EarlierCallFinder(const Plan& plan, const Form& form, const std::function<bool()>& out_of_time)
      : plan_(plan),
        form_(form),
        pair_(plan.suite.sides, plan.workspace),
        dialects_(pair_.dialects()),
        out_of_time_(out_of_time) {}

  std::optional<DifferingCase> recover() {
    const RunSteps run = [this](const Case& steps) { return difference_after(steps); };
    std::optional<DifferingCase> found = after_the_run();
    if (!found) found = after_its_variants();
    if (!found) return std::nullopt;
    found = shrink_steps(std::move(*found), dialects_, run, out_of_time_);
    // What fails at random also fails now and then after any call, and as often after none.
    Case alone = found->single;
    alone.earlier = {trivial_case(dialects_)};
    for (int i = 0; i < 6; ++i) {
      if (!run(found->single) || run(alone)) return std::nullopt;
    }
    return found;
  }

 private:
  [[nodiscard]] Kind family_seen() const {
    return form_.evidence.kind == Kind::kFlaky ? Kind::kMiss : family(form_.evidence.kind);
  }

  std::optional<Difference> difference_after(const Case& steps) {
    const Difference* found = find_family(pair_.run(steps).differences, family_seen());
    return found == nullptr ? std::nullopt : std::optional(*found);
  }

  // The case that the form came from, after the cases that the run asked before it.
  std::optional<DifferingCase> after_the_run() {
    const auto phase = std::ranges::find(plan_.phases, form_.source, &Phase::name);
    if (phase == plan_.phases.end() || plan_.suite.guide || phase->role == Phase::Role::kLedger)
      return std::nullopt;
    const auto case_at = [&](uint64_t number) {
      return phase->fixed != nullptr ? phase->fixed->cases[number]
                                     : plan_.suite.generator->at(plan_.seed, number);
    };
    for (const uint64_t length : {uint64_t{16}, kMostEarlierCalls}) {
      Case steps = case_at(form_.number);
      for (uint64_t number = form_.number - std::min(length, form_.number); number < form_.number;
           ++number)
        steps.earlier.push_back(case_at(number));
      if (steps.earlier.empty()) steps.earlier = {trivial_case(dialects_)};
      const auto is_corpus = [](const Case& step) { return step.corpus != nullptr; };
      std::erase_if(steps.earlier, is_corpus);
      if (is_corpus(steps) || out_of_time_()) break;
      const Differences differences = pair_.run(steps).differences;
      for (Difference difference : differences) {
        // A difference that the text shows by itself is another finding's.
        Case single = steps.only(difference.text);
        single.earlier = {trivial_case(dialects_)};
        if (family(difference.kind) != family_seen() || difference_after(single)) continue;
        single.earlier = steps.earlier;
        for (size_t text = 0; text < difference.text; ++text)
          single.earlier.push_back(steps.only(text));
        difference.text = 0;
        return DifferingCase{std::move(single), std::move(difference)};
      }
    }
    return std::nullopt;
  }

  // The form itself, after a call such as the shrinker made: the same with one flag changed.
  std::optional<DifferingCase> after_its_variants() {
    const Case form = dialects_.restore(form_.evidence.stored);
    for (const std::string& flag : dialects_.flags) {
      Case steps = form;
      Query& query = steps.earlier.emplace_back(form).query;
      query.options().has(flag) ? query.turn_off(flag) : dialects_.add_flag(query, flag);
      if (!dialects_.admits(query) || out_of_time_()) continue;
      if (const auto difference = difference_after(steps))
        return DifferingCase{std::move(steps), *difference};
    }
    return std::nullopt;
  }

  const Plan& plan_;
  const Form& form_;
  Pair pair_;
  const DialectPair& dialects_;
  const std::function<bool()>& out_of_time_;
};

}  // namespace

void find_earlier_calls(const Plan& plan, std::vector<Form>& forms) {
  // A search tool is started anew for each query.
  if (plan.suite.dialects().search()) return;
  std::vector<Form*> flaky;
  for (Form& form : forms) {
    if (form.evidence.flaky && family(form.evidence.kind) != Kind::kHang) flaky.push_back(&form);
  }
  std::ranges::stable_sort(flaky, {}, &Form::size);
  flaky.resize(std::min(flaky.size(), kMostForms));
  const std::function<bool()> out_of_time = [end = after(kTimeForEarlierCalls)] {
    return interrupted() || Clock::now() > end;
  };
  for (Form* form : flaky) {
    const auto found =
        out_of_time() ? std::nullopt : EarlierCallFinder(plan, *form, out_of_time).recover();
    if (!found) continue;
    Form recovered = unshrunk_form(plan.suite.dialects(), *found);
    form->evidence = std::move(recovered.evidence);
    form->cover = std::move(recovered.cover);
    form->features = std::move(recovered.features);
    // It stands for the flaky forms beside it, so it comes before them.
    form->size = {0, static_cast<uint32_t>(found->single.earlier.size())};
    form->size.append_range(recovered.size);
  }
}

}  // namespace harness
