#include "harness/builds/commit_answers.hpp"

#include "harness/run/replay.hpp"
#include "harness/suite.hpp"
#include "oracles/adapters/spec/spec_adapter.hpp"

namespace harness {
namespace {

// All that the engine has contributed to a difference, which is not always its answer alone.
std::string engine_part(const SuiteReport& suite, const Evidence& evidence, bool differs) {
  if (is_paging_fault(evidence.kind))
    return differs ? std::string(name(evidence.kind)) : "sound pages";
  if (differs && evidence.kind == Kind::kSlow) return evidence.engine_answer + ", slowly";
  if (differs && suite.reference.label == kSelf)
    return evidence.engine_answer + ", but " + evidence.reference_answer + " when rewritten";
  return evidence.engine_answer;
}

bool is_right_now(const SuiteReport& suite, const Evidence& recorded, const Replayed& now) {
  if (judge_of(suite, recorded).empty()) return false;
  if (now.state == Replayed::State::kDiffers) return now.evidence.wrong == Wrong::kReference;
  // Two right answers can be written differently, as when only one side gives groups.
  const bool reference_is_right =
      recorded.wrong != Wrong::kReference && recorded.wrong != Wrong::kBoth;
  return now.evidence.engine_answer == recorded.right_answer() ||
         (now.state == Replayed::State::kAgrees && reference_is_right);
}

}  // namespace

std::string judge_of(const SuiteReport& suite, const Evidence& evidence) {
  if (!evidence.spec_answer.empty()) return "specification";
  const bool same_engine = suite.engine.name() == suite.reference.name();
  return same_engine && evidence.wrong == Wrong::kUnknown ? "" : "reference";
}

bool CommitAnswer::is_like(const CommitAnswer& other) const {
  return is_as_recorded(text, other.text);
}

CommitAnswers::CommitAnswers(Project& project, const SuiteReport& suite)
    : project_(project), suite_(suite) {
  const std::string reference =
      project.suite_for(suite.name, suite.engine.label, suite.reference.label).reference;
  if (reference != kSelf && reference != kSpec) project.engine(reference);
}

std::vector<std::optional<CommitAnswer>> CommitAnswers::ask(const std::string& label) {
  SuiteSpec spec = project_.suite_for(suite_.name, label, suite_.reference.label);
  if (spec.corpora.empty()) spec.corpora = suite_.corpora;
  const Suite suite(project_, spec);
  std::vector<LedgerCase> cases;
  std::vector<const Corpus*> corpora;
  for (const Finding& finding : suite_.findings) {
    cases.push_back({finding.form().evidence});
    if (is_paging_fault(finding.form().evidence.kind)) corpora = corpora_of(project_, spec.corpora);
  }
  Pair pair(suite.sides, project_.workspace());
  const std::vector<Replayed> replayed = replay(pair, cases, corpora);

  std::vector<std::optional<CommitAnswer>> answers(cases.size());
  for (size_t i = 0; i < cases.size(); ++i) {
    const Evidence& recorded = cases[i].recorded;
    const Replayed& now = replayed[i];
    if (now.state == Replayed::State::kNoAnswer &&
        (now.evidence.engine_answer.empty() || is_paging_fault(recorded.kind)))
      continue;
    const std::string text =
        engine_part(suite_, now.evidence, now.state == Replayed::State::kDiffers);
    answers[i] = {text, is_as_recorded(engine_part(suite_, recorded, true), text),
                  is_right_now(suite_, recorded, now)};
  }
  return answers;
}

const CommitAnswers::Tried& CommitAnswers::at(const std::string& commit) {
  if (has_tried(commit)) return tried_.at(commit);
  const std::string label = label_at(suite_.engine.name(), commit);
  Tried tried;
  try {
    tried.answers = ask(label);
  } catch (const Error& error) {
    tried.failure = error.what();
    fmt::print(stderr, "cannot test {}: {}\n", abbreviated(commit),
               visible(split(tried.failure, "\n").front()));
  }
  if (label != suite_.reference.label) project_.release(label);
  return tried_[commit] = std::move(tried);
}

const CommitAnswer* CommitAnswers::find(const std::string& commit, size_t number) {
  const auto& answers = at(commit).answers;
  return answers.empty() || !answers[number] ? nullptr : &*answers[number];
}

void CommitAnswers::require_build(const std::string& commit) {
  if (const Tried& tried = at(commit); tried.answers.empty()) {
    throw Error("{}\nbisect needs both ends to build; name others with --good and --bad",
                tried.failure);
  }
}

}  // namespace harness
