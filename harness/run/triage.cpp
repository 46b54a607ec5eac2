#include "harness/run/triage.hpp"

#include <utility>

#include "shrinkers/edits.hpp"

namespace harness {
namespace {

constexpr size_t kMostProjections = 4;
// A spawn costs a thousand times what a call does.
constexpr uint64_t kSearchBudget = 800;
// A candidate that does not hang may still come close to the deadline.
constexpr uint64_t kHangBudget = 200;

// An index treats a file that has no trigram apart, so going there would often land on another bug.
// Only an engine with an index takes searches in batches.
bool loses_trigrams(const Pair& pair, const Text& from, const Text& to) {
  return pair.grammar().search() && pair.batch_size() > 1 && from.content.size() >= 3 &&
         to.content.size() < 3;
}

}  // namespace

Triage::Triage(Pair& pair, const SeenCauses& seen, std::function<bool()> out_of_time)
    : pair_(pair),
      grammar_(pair.grammar()),
      seen_(seen),
      out_of_time_(std::move(out_of_time)),
      trials_(pair),
      evaluate_([this](std::span<const Case> candidates) { return trials_.run(candidates); }) {}

std::vector<Resolution> Triage::examine(const Sighting& sighting, Effort effort,
                                        const std::vector<size_t>& common) {
  isolated_.reset();
  if (effort == Effort::kGlance) {
    if (const auto cause = glance(sighting, &common)) return {Repeat{*cause}};
  }
  std::vector<Sighting> met;
  std::vector<Resolution> resolutions{resolve(sighting, effort, met)};
  std::optional<Failure> own = isolated_;
  std::vector<Kind> examined;
  // Examining one may meet more.
  for (size_t i = 0; i < met.size(); ++i) {
    const Sighting other = met[i];
    if (has(examined, family(other.difference.kind))) continue;
    examined.push_back(family(other.difference.kind));
    Resolution resolution = resolve(other, Effort::kUsual, met);
    const Form* form = std::get_if<Form>(&resolution);
    // What there was no time to shrink is most likely a seen cause, if it has all that one needs.
    if (form != nullptr &&
        (!out_of_time_() || seen_.suspects(form->evidence.kind, form->features).empty()))
      resolutions.push_back(std::move(resolution));
  }
  if (const auto crash = trials_.take_flaky_crash())
    resolutions.emplace_back(as_flaky(unshrunk_form(grammar_, crash->alone())));
  isolated_ = std::move(own);
  return resolutions;
}

// The surest single experiment is a mistake that foretells the answer, and the next a rewrite or a
// shorter text that avoids the cause. Failing those, the part of the case that the cause needs
// must differ by itself.
std::optional<size_t> Triage::glance(const Sighting& sighting, const std::vector<size_t>* among) {
  if ((among != nullptr && among->empty()) || sighting.question.corpus != nullptr)
    return std::nullopt;
  const Kind kind = sighting.difference.kind;
  const Case single = sighting.question.only(sighting.difference.text);
  const Features features = grammar_.features(single);
  // Such cases do not recur, so they are not remembered.
  const auto agrees = [this](const Case& cured) {
    const Verdict& verdict = pair_.run(cured);
    return verdict.checks == 1 && verdict.differences.empty();
  };
  for (const size_t number : seen_.suspects(kind, features)) {
    if (among != nullptr && !has(*among, number)) continue;
    const Cover& cover = seen_[number].cover;
    Case cured = single;
    if (apply_cure(cured.query, cover.acts_as, grammar_) && agrees(cured)) return number;
    if (!cover.needs.met_by(features)) continue;
    if (apply_cure(cured.query, cover.avoided_by, grammar_) || cut_below_size(cured, cover)) {
      if (agrees(cured)) return number;
    } else if (const auto part = project(single, seen_[number], grammar_);
               part && trials_.difference_on(*part, kind)) {
      return number;
    }
  }
  return std::nullopt;
}

Resolution Triage::resolve(const Sighting& sighting, Effort effort, std::vector<Sighting>& met) {
  const Kind kind = sighting.difference.kind;
  isolated_.reset();
  if (is_paging_fault(kind)) return resolve_paging(sighting);
  if (kind == Kind::kSlow || sighting.difference.engine.ran_away() ||
      sighting.difference.reference.ran_away()) {
    if (auto resolution = resolve_hang(sighting, effort, met)) return std::move(*resolution);
  }
  if (!out_of_time_()) isolated_ = isolate(sighting, noting_others(kind, met));
  // It may only have missed the short deadline.
  if (!isolated_ && !out_of_time_()) {
    isolated_ = isolate(sighting, [this](std::span<const Case> single) {
      return std::vector<Differences>(1, pair_.run(single.front(), Patience::kLong).differences);
    });
  }
  return isolated_ ? resolve_repeatable(*isolated_, effort, met) : resolve_fleeting(sighting);
}

Evaluate Triage::noting_others(Kind kind, std::vector<Sighting>& met) {
  return [this, kind, &met](std::span<const Case> candidates) {
    std::vector<Differences> outcomes = trials_.run(candidates);
    for (size_t i = 0; i < outcomes.size(); ++i)
      note_other_families(candidates[i], outcomes[i], kind, met);
    return outcomes;
  };
}

// A paging fault needs many files, so its query is kept as it is.
Resolution Triage::resolve_paging(const Sighting& sighting) {
  constexpr int kConfirmations = 2;
  Form form = unshrunk_form(
      grammar_,
      {{sighting.question.query, {{"", std::string(kPlainFileName)}}}, sighting.difference});
  form.evidence.stored.corpus = lossy(sighting.question.corpus->root.filename().string());
  form.shrunk = true;
  std::erase(form.features.telling, "empty text");
  for (int i = 0; i < kConfirmations && !out_of_time_(); ++i) {
    if (find_family(pair_.run(sighting.question, Patience::kLong).differences,
                    sighting.difference.kind) == nullptr)
      return as_flaky(std::move(form));
  }
  return form;
}

Resolution Triage::resolve_fleeting(const Sighting& sighting) {
  return out_of_time_() ? form_of(sighting.alone(), {})
                        : as_flaky(unshrunk_form(grammar_, sighting.alone()));
}

Resolution Triage::resolve_repeatable(const Failure& failure, Effort effort,
                                      std::vector<Sighting>& met) {
  if (effort != Effort::kAudit) {
    if (const auto cause = by_projection(failure)) return Repeat{*cause};
  }
  Shrunk shrunk = shrink_from(failure, effort != Effort::kAudit);
  std::ranges::move(shrunk.met, std::back_inserter(met));
  Resolution resolution = conclude(shrunk);
  const auto* repeat = std::get_if<Repeat>(&resolution);
  const Form* form = std::get_if<Form>(&resolution);
  if (effort == Effort::kAudit && (repeat != nullptr || form != nullptr))
    look_behind(failure, repeat != nullptr ? seen_[repeat->cause] : form->cause, met);
  return resolution;
}

// Bold steps bring the forms of one cause together. But if their result needs something that the
// case did not have before them, they have landed on another bug, and it must not hide this one.
Resolution Triage::conclude(const Shrunk& shrunk) {
  if (!shrunk.cautious) {
    const auto cause = covering(shrunk.best);
    return cause ? Resolution(Repeat{*cause}) : form_of(shrunk.best, shrunk);
  }
  if (const auto cause = covering_loosely(*shrunk.cautious)) return Repeat{*cause};
  const Features before = grammar_.features(shrunk.cautious->single);
  std::vector<const Failure*> bolder{&shrunk.best};
  if (shrunk.halfway && shrunk.halfway->single != shrunk.best.single)
    bolder.push_back(&*shrunk.halfway);
  for (const Failure* failure : bolder) {
    const auto cause = covering_loosely(*failure);
    if (cause && !was_brought_in(seen_[*cause], before)) return Repeat{*cause};
    if (cause && *cause < seen_.from_ledger()) continue;
    Resolution bold = form_of(*failure, shrunk);
    const Form* form = std::get_if<Form>(&bold);
    if (form == nullptr || !was_brought_in(form->cause, before)) return bold;
  }
  return form_of(*shrunk.cautious, shrunk);
}

// Anything that this does not put down to a seen cause is shrunk from the start, so a new form
// never depends on what was seen before, and its case replays alone.
std::optional<size_t> Triage::by_projection(const Failure& failure) {
  const Kind kind = failure.difference.kind;
  if (failure.single.text().content.size() > 4096) return std::nullopt;
  std::vector<size_t> suspects = seen_.suspects(kind, grammar_.features(failure.single));
  suspects.resize(std::min(suspects.size(), kMostProjections));
  for (const size_t number : suspects) {
    auto part = project(failure.single, seen_[number], grammar_);
    if (part && loses_trigrams(pair_, failure.single.text(), part->text())) continue;
    if (const auto difference = part ? trials_.difference_on(*part, kind) : std::nullopt)
      return covering(shrink_from({std::move(*part), *difference}, true, false).best);
  }
  return std::nullopt;
}

Shrunk Triage::shrink_from(Failure start, bool stop_when_seen, bool go_on_boldly) {
  // Each candidate that hangs costs a deadline, so none is run on speculation.
  ShrinkOptions options{
      .batch = start.difference.kind == Kind::kHang ? 1 : std::min<size_t>(pair_.batch_size(), 16),
      .out_of_time = out_of_time_};
  if (grammar_.search()) options.budget = kSearchBudget;
  if (start.difference.kind == Kind::kHang) options.budget = kHangBudget;
  if (stop_when_seen && seen_.size() > 0) {
    options.recognised = [this, go_on_boldly](const Failure& best, bool settled) {
      return settled ? !go_on_boldly || covering_loosely(best) : covering(best).has_value();
    };
  }
  const Evaluate evaluate = evaluation_from(start.single.text());
  return shrink(std::move(start), grammar_, evaluate, options);
}

Evaluate Triage::evaluation_from(const Text& first) {
  if (!loses_trigrams(pair_, first, {})) return evaluate_;
  return [this, first](std::span<const Case> candidates) {
    std::vector<Differences> outcomes = trials_.run(candidates);
    for (size_t i = 0; i < outcomes.size(); ++i) {
      std::erase_if(outcomes[i], [&](const Difference& difference) {
        return loses_trigrams(pair_, first, candidates[i].own_texts[difference.text]);
      });
    }
    return outcomes;
  };
}

std::optional<size_t> Triage::covering(const Failure& failure) const {
  return seen_.covering(failure.difference.kind, grammar_.features(failure.single));
}

std::optional<size_t> Triage::covering_loosely(const Failure& failure) {
  if (const auto exact = covering(failure)) return exact;
  const Features features = grammar_.features(failure.single);
  const Cured cured = [&](const std::string& cure) {
    return is_cured(failure.single, cure, grammar_, evaluate_);
  };
  for (const size_t number : seen_.suspects(failure.difference.kind, features)) {
    if (seen_[number].cover.covers(failure.difference.kind, features, cured)) return number;
  }
  return std::nullopt;
}

Form unshrunk_form(const Grammar& grammar, const Failure& failure) {
  const Features features = grammar.features(failure.single);
  Size size = size_of(failure.single);
  size.resize(std::min<size_t>(size.size(), 64));
  return {.evidence = evidence_of(grammar, failure.single, failure.difference),
          .cause = plain_cause(failure.difference.kind, features),
          .features = features,
          .size = std::move(size),
          .shrunk = false};
}

Resolution Triage::form_of(const Failure& best, const Shrunk& shrunk) {
  // After Ctrl-C nobody wants to read half-shrunk repeats of what they have already been shown.
  if (interrupted() &&
      !seen_.suspects(best.difference.kind, grammar_.features(best.single)).empty())
    return Dropped{"interrupted before it was examined"};
  // Nor should a run fail on a repeat of a known cause, only because time ran out while shrinking
  // it.
  if (!shrunk.cautious && best.difference.kind != Kind::kHang && !interrupted()) {
    if (const auto cause = glance({best.single, best.difference}, nullptr)) return Repeat{*cause};
  }
  Form form = unshrunk_form(grammar_, best);
  form.evaluations = shrunk.evaluations;
  form.shrunk = shrunk.cautious.has_value();
  if (const auto known = causes_.find(form.key()); known != causes_.end()) {
    form.cause = known->second;
  } else if (form.shrunk) {
    form.cause = causes_[form.key()] =
        find_cause(best, grammar_, evaluation_from(best.single.text()));
  }
  // The experiments have shown that these are idle, so they cannot set it apart from a seen cause.
  const auto idle = [&](const std::string& feature) {
    return is_about_characters(feature) && has(form.cause.cover.allows, feature);
  };
  if (std::erase_if(form.features.telling, idle) > 0) {
    if (const auto cause = seen_.covering(best.difference.kind, form.features))
      return Repeat{*cause};
  }
  return form;
}

void Triage::look_behind(const Failure& failure, const Cause& cause, std::vector<Sighting>& met) {
  Case avoided = failure.single;
  if (!apply_cure(avoided.query, cause.cover.avoided_by, grammar_)) return;
  if (const auto difference = trials_.difference_on(avoided, failure.difference.kind))
    met.push_back({std::move(avoided), *difference});
}

}  // namespace harness
