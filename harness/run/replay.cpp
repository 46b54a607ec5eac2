#include "harness/run/replay.hpp"

namespace harness {
namespace {

using enum Replayed::State;

Replayed replay_pages(Pair& pair, const Evidence& recorded,
                      std::span<const Corpus* const> corpora) {
  Case question = pair.dialects().restore(recorded.stored);
  question.checks_all_pages = true;
  const std::string& folder = recorded.stored.corpus;
  Replayed now{
      .evidence = {recorded.stored, recorded.kind, "match", "match"},
      .why_no_answer = "its pages could not all be checked on the corpus that it was found on"};
  for (const Corpus* corpus : corpora) {
    question.corpus = corpus;
    const Comparison& comparison = pair.run(question, Patience::kLong);
    const auto found =
        std::ranges::find_if(comparison.differences, [&](const Difference& difference) {
          return difference.kind == recorded.kind || difference.kind == Kind::kCrash;
        });
    if (found != comparison.differences.end()) {
      now.evidence = evidence_of(pair.dialects(), question, *found);
      now.evidence.stored = recorded.stored;
      return {kDiffers, now.evidence, {}, comparison};
    }
    const bool checked =
        recorded.kind == Kind::kUnstable ? comparison.lines.engine > 1 : comparison.walked;
    if (checked && (folder.empty() || folder == corpus->root.filename()))
      now = {kAgrees, now.evidence, {}, comparison};
  }
  return now;
}

Replayed read_comparison(const Pair& pair, const Case& single, size_t number,
                         const Comparison& comparison, Kind recorded) {
  const Difference answers{0, Kind::kMiss, pair.engine_reply(number)[0],
                           pair.reference_reply(number)[0]};
  const bool differs = !comparison.differences.empty();
  Replayed now{differs ? kDiffers : kAgrees,
               evidence_of(pair.dialects(), single, differs ? comparison.differences[0] : answers),
               {},
               comparison};
  if (differs) return now;
  if (comparison.checks == 0) now.why_no_answer = comparison.skips.front().reason;
  // A case near the threshold must not be new on one machine and gone on the next.
  if (recorded == Kind::kSlow && answers.engine.pace != Pace::kPrompt)
    now.why_no_answer = "it is still late, if no longer slow";
  if (!now.why_no_answer.empty()) now.state = kNoAnswer;
  return now;
}

}  // namespace

std::vector<Replayed> replay(Pair& pair, std::span<const LedgerCase> cases,
                             std::span<const Corpus* const> corpora) {
  const DialectPair& dialects = pair.dialects();
  std::vector<Replayed> results(cases.size());
  std::vector<Case> batch;
  std::vector<size_t> places;
  for (size_t i = 0; i < cases.size(); ++i) {
    const Evidence& recorded = cases[i].recorded;
    Case single = dialects.restore(recorded.stored);
    single.must_answer = cases[i].must_agree;
    if (const std::string_view flag = dialects.missing_flag(single.query); !flag.empty()) {
      results[i] = {kNoAnswer, {recorded.stored}, fmt::format("a side lacks the flag `{}`", flag)};
    } else if (!dialects.can_respell_template(single.query)) {
      results[i] = {
          kNoAnswer, {recorded.stored}, "the reference has no way to write its replacement"};
    } else if (is_paging_fault(recorded.kind)) {
      results[i] = replay_pages(pair, recorded, corpora);
    } else {
      batch.push_back(std::move(single));
      places.push_back(i);
    }
  }
  if (batch.empty()) return results;

  const auto comparisons = pair.run(batch, Patience::kLong);
  for (size_t i = 0; i < batch.size(); ++i)
    results[places[i]] =
        read_comparison(pair, batch[i], i, comparisons[i], cases[places[i]].recorded.kind);
  // Run a newly slow case again, since one slow answer may be due to machine load.
  for (size_t i = 0; i < batch.size(); ++i) {
    Replayed& now = results[places[i]];
    const Kind recorded = cases[places[i]].recorded.kind;
    if (now.state == kDiffers && now.evidence.kind == Kind::kSlow && recorded != Kind::kSlow)
      now = read_comparison(pair, batch[i], 0, pair.run(batch[i], Patience::kLong), recorded);
  }
  return results;
}

}  // namespace harness
