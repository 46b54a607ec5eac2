#include "harness/run/neighbours.hpp"

#include <set>

#include "causes/experiments.hpp"
#include "causes/grouping.hpp"
#include "causes/variants.hpp"
#include "generators/mutator.hpp"
#include "harness/run/confirm.hpp"
#include "shrinkers/shrinker.hpp"

namespace harness {
namespace {

constexpr int kMostRounds = 4;
// A round may take its share of the time that the run took, or this if it is more.
constexpr Seconds kLeastRoundTime{5};
constexpr size_t kGuardedForms = 4;
// The cases of one round: this many around each finding, up to a limit for all of them.
constexpr size_t kCasesEach = 256;
constexpr size_t kMostCases = 4096;
// A search tool gets fewer, as each of its cases starts a process.
constexpr size_t kSearchDivisor = 16;

// Each way to change one thing in the newest forms, and then random changes to any of them.
void add_cases_around(std::span<const Form> forms, size_t newest, size_t share,
                      const DialectPair& dialects, const Mutator& mutator,
                      std::vector<Case>& cases) {
  const size_t end = cases.size() + share;
  std::vector<Case> originals;
  for (const Form& form : forms) {
    originals.push_back(dialects.restore(form.evidence.stored));
    originals.back().query.reference_patterns.clear();
  }
  for (const Case& original : std::span(originals).last(newest)) {
    if (cases.size() + share / 2 < end)
      std::ranges::move(variants_of(original, dialects), std::back_inserter(cases));
  }
  Dice dice{rc::Random(digest(forms.back().key()))};
  for (size_t tries = 0; tries < share && cases.size() < end; ++tries) {
    Case mutant = mutator.mutate(dice, dice.pick(originals));
    if (dice.one_in(2)) mutant = mutator.mutate(dice, mutant);
    if (make_runnable(mutant.query, dialects)) cases.push_back(std::move(mutant));
  }
}

std::vector<Form> forms_among(std::vector<Case> cases, const Plan& plan, const RunResults& done,
                              std::vector<Evidence> found, Seconds limit) {
  // Mix the cases, so that each finding gets its share if the time runs out.
  Dice dice{rc::Random(plan.seed)};
  for (size_t i = cases.size(); i > 1; --i) std::swap(cases[i - 1], cases[dice.below(i)]);
  const FixedSource source{"neighbours", std::move(cases), false};
  const Options options{.jobs = plan.options.jobs, .accept = plan.options.accept};
  Plan search{plan.suite, options, plan.workspace, plan.seed, plan.known};
  search.phases = {{Phase::Role::kFixed, source.name, 0, source.cases.size(), &source, true}};
  search.last_start = after(limit);
  search.last_step = after(limit + Seconds(1));
  search.avoided = plan.avoided;
  search.examines_hangs = false;
  // A shrink can stop at a form that has been found, as if an entry listed it.
  RunResults start{.entries = done.entries};
  search.known.add({.entry = start.entries.size(), .cases = std::move(found)});
  start.entries.emplace_back();
  std::vector<Form> forms;
  for (auto& [key, form] :
       Supervisor(search, std::move(start), [](const RunResults&) {}).run().forms)
    forms.push_back(std::move(form));
  std::ranges::stable_sort(forms, {}, &Form::size);
  return forms;
}

// A second bug can shrink to a form of the first: if `(?!a)` fails at the end of a text, one that
// fails after any letter is cut down to the same "b". The entry keeps the cases from which that
// step would be taken, so that they must go on agreeing.
void add_agreeing(Pair& pair, Finding& finding) {
  const DialectPair& dialects = pair.dialects();
  for (const Form& form :
       std::span(finding.forms).first(std::min(finding.forms.size(), kGuardedForms))) {
    if (!is_wrong_answer(form.evidence.kind) ||
        form.evidence.stored.text.content.size() > kLongText)
      continue;
    for (const Case& larger : one_step_larger(dialects.restore(form.evidence.stored), dialects)) {
      const Comparison& comparison = pair.run(larger, Patience::kLong);
      if (comparison.checks == 0 || !comparison.differences.empty()) continue;
      finding.agreeing.push_back(evidence_of(
          dialects, larger,
          {0, form.evidence.kind, pair.engine_reply(0)[0], pair.reference_reply(0)[0]}));
    }
  }
}

// A mistake was tried on one pattern when it was found. Here it is tried on many.
void check_mistakes(Pair& pair, const Specify& specify, const Mutator& mutator, Finding& finding) {
  const auto has_mistake = [](const Form& form) { return !form.cover.acts_as.empty(); };
  if (std::ranges::none_of(finding.forms, has_mistake)) return;
  const DialectPair& dialects = pair.dialects();
  std::vector<Case> cases;
  add_cases_around(finding.forms, 0, kCasesEach / (dialects.search() ? kSearchDivisor : 1),
                   dialects, mutator, cases);
  std::vector<Differences> outcomes;
  outcomes.reserve(cases.size());
  for (const Case& question : cases) outcomes.push_back(pair.run(question).differences);
  for (Form& form : finding.forms) {
    if (has_mistake(form)) check_mistake(form.cover, cases, outcomes, dialects, specify);
  }
}

}  // namespace

void add_neighbours(const Plan& plan, const RunResults& done, Seconds taken,
                    std::vector<Finding>& findings) {
  const Seconds limit = std::max(taken / kMostRounds, kLeastRoundTime);
  const DialectPair& dialects = plan.suite.dialects();
  const Generator generator(dialects, {Origin::kGrammar}, {}, {});
  const Mutator mutator(dialects, generator);
  std::set<std::string> known;
  std::map<Finding*, size_t> searched;  // how many of its forms
  for (Finding& finding : findings) {
    for (const Form& form : finding.forms) known.insert(form.key());
    const Form& first = finding.form();
    if (finding.entry.empty() && finding.fails() && first.shrunk &&
        !first.evidence.is_unshrinkable() && first.cover.family != Kind::kHang)
      searched[&finding] = 0;
  }
  for (int round = 0; round < kMostRounds && !interrupted(); ++round) {
    const auto growing = static_cast<size_t>(std::ranges::count_if(
        searched, [](const auto& item) { return item.first->forms.size() > item.second; }));
    if (growing == 0) break;
    const size_t share =
        std::min(kCasesEach, kMostCases / growing) / (dialects.search() ? kSearchDivisor : 1) + 1;
    std::vector<Case> cases;
    std::vector<Evidence> found;
    for (auto& [finding, count] : searched) {
      if (const size_t newest = finding->forms.size() - count; newest > 0)
        add_cases_around(finding->forms, newest, share, dialects, mutator, cases);
      count = finding->forms.size();
      std::ranges::transform(finding->forms, std::back_inserter(found), &Form::evidence);
    }
    std::vector<Form> forms = forms_among(std::move(cases), plan, done, std::move(found), limit);
    std::erase_if(
        forms, [&](const Form& form) { return !form.shrunk || !known.insert(form.key()).second; });
    confirm(plan.suite, plan.workspace, forms);
    for (Form& form : forms) {
      const auto home = std::ranges::find_if(
          searched, [&](const auto& item) { return belongs_to(*item.first, form); });
      form.hits = 0;
      if (home != searched.end()) home->first->forms.push_back(std::move(form));
    }
  }
  if (searched.empty()) return;
  Pair pair(plan.suite.sides, plan.workspace);
  for (const auto& [finding, count] : searched) {
    add_agreeing(pair, *finding);
    check_mistakes(pair, plan.known.specify(), mutator, *finding);
    finding->searched = true;
  }
}

}  // namespace harness
