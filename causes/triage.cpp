#include "causes/triage.hpp"

#include <utility>

#include "shrinkers/edits.hpp"

namespace harness {
namespace {

constexpr size_t kMostProjections = 4;
// A search tool gets fewer evaluations: a spawn costs a thousand times what a library call does.
constexpr uint64_t kSearchBudget = 800;
// A candidate that does not hang may still come close to the deadline.
constexpr uint64_t kHangBudget = 200;

}  // namespace

// The effort depends only on the case's number, so every worker and shard chooses alike. Audits get
// rarer as a run goes on, and glances start once the common causes are well examined.
Effort effort_for(uint64_t number, uint64_t pace) {
  const uint64_t lot = (number * 0x9e3779b97f4a7c15) >> 32U;
  if (lot % (16 + std::min<uint64_t>(number * pace / 256, 240)) == 0) return Effort::kAudit;
  return number * pace < 2048 || lot % 16 == 1 ? Effort::kUsual : Effort::kGlance;
}

Triage::Triage(const DialectPair& dialects, RunCases run, size_t batch_size, const SeenCauses& seen,
               std::function<bool()> out_of_time)
    : dialects_(dialects),
      batch_size_(batch_size),
      seen_(seen),
      out_of_time_(std::move(out_of_time)),
      candidates_(dialects, std::move(run)),
      evaluate_([this](std::span<const Case> candidates) { return candidates_.run(candidates); }) {}

std::vector<Resolution> Triage::examine(const RawDifference& raw, Effort effort,
                                        const std::vector<size_t>& common) {
  isolated_.reset();
  candidates_.keep_to_blame(raw.difference.wrong);
  if (effort == Effort::kGlance) {
    if (const auto cause = glance(raw, &common)) return {Repeat{*cause}};
  }
  std::vector<RawDifference> met;
  std::vector<Resolution> resolutions{resolve(raw, effort, met)};
  std::optional<DifferingCase> own = isolated_;
  std::vector<Kind> examined;
  // Resolving a difference may append to `met`, so loop by index.
  for (size_t i = 0; i < met.size(); ++i) {
    const RawDifference other = met[i];
    if (has(examined, family(other.difference.kind))) continue;
    examined.push_back(family(other.difference.kind));
    Resolution resolution = resolve(other, Effort::kUsual, met);
    const Form* form = std::get_if<Form>(&resolution);
    // Once time is up, drop a form that meets a seen cause's needs: it is most likely a repeat.
    if (form != nullptr &&
        (!out_of_time_() || seen_.suspects(form->evidence.kind, form->features).empty()))
      resolutions.push_back(std::move(resolution));
  }
  if (const auto crash = candidates_.take_flaky_crash())
    resolutions.emplace_back(as_flaky(unshrunk_form(dialects_, crash->alone())));
  isolated_ = std::move(own);
  return resolutions;
}

// The experiments, most reliable first: the cause's mistake predicts the engine's answer; its law
// or a shorter text removes the difference; or the part of the case that meets the cause's needs
// differs by itself.
std::optional<size_t> Triage::glance(const RawDifference& raw, const std::vector<size_t>* among) {
  if ((among != nullptr && among->empty()) || raw.question.corpus != nullptr) return std::nullopt;
  const Kind kind = raw.difference.kind;
  const Case single = raw.question.only(raw.difference.text);
  const Features features = dialects_.features(single);
  // Rewritten cases do not recur, so their results are not remembered.
  const auto agrees = [this](const Case& cured) {
    const Comparison& comparison = candidates_.run_now(cured);
    return comparison.checks == 1 && comparison.differences.empty();
  };
  for (const size_t number : seen_.suspects(kind, features)) {
    if (among != nullptr && !has(*among, number)) continue;
    const Cover& cover = seen_[number].cover;
    if (!cover.fits_blame(raw.difference.wrong)) continue;
    Case cured = single;
    if (apply_cure(cured.query, cover.acts_as, dialects_) && agrees(cured)) return number;
    if (!cover.needs.met_by(features)) continue;
    if (apply_cure(cured.query, cover.avoided_by, dialects_) || cut_below_size(cured, cover)) {
      if (agrees(cured)) return number;
    } else if (const auto part = smallest_part_with_needs(single, seen_[number], dialects_);
               part && candidates_.difference_on(*part, kind)) {
      return number;
    }
  }
  return std::nullopt;
}

Resolution Triage::resolve(const RawDifference& raw, Effort effort,
                           std::vector<RawDifference>& met) {
  const Kind kind = raw.difference.kind;
  isolated_.reset();
  candidates_.keep_to_blame(raw.difference.wrong);
  if (is_paging_fault(kind)) return resolve_paging(raw);
  if (kind == Kind::kSlow || raw.difference.ran_away()) {
    if (auto resolution = resolve_hang(raw, effort, met)) return std::move(*resolution);
  }
  if (!out_of_time_()) isolated_ = isolate(raw, noting_others(kind, met));
  // The case may have needed longer than the short deadline.
  if (!isolated_ && !out_of_time_()) {
    isolated_ = isolate(raw, [this](std::span<const Case> single) {
      return std::vector<Differences>(
          1, candidates_.run_now(single.front(), Patience::kLong).differences);
    });
  }
  return isolated_ ? resolve_repeatable(*isolated_, effort, met) : resolve_flaky(raw);
}

Evaluate Triage::noting_others(Kind kind, std::vector<RawDifference>& met) {
  return [this, kind, &met](std::span<const Case> candidates) {
    std::vector<Differences> outcomes = candidates_.run(candidates);
    for (size_t i = 0; i < outcomes.size(); ++i)
      note_other_families(candidates[i], outcomes[i], kind, met);
    return outcomes;
  };
}

// A paging fault needs many files, so its query is kept as it is.
Resolution Triage::resolve_paging(const RawDifference& raw) {
  constexpr int kConfirmations = 2;
  Form form = unshrunk_form(
      dialects_, {{raw.question.query, {{"", std::string(kPlainFileName)}}}, raw.difference});
  form.evidence.stored.corpus = lossy(raw.question.corpus->root.filename().string());
  form.shrunk = true;
  std::erase(form.features.telling, Feature{"empty text"});
  for (int i = 0; i < kConfirmations && !out_of_time_(); ++i) {
    if (find_family(candidates_.run_now(raw.question, Patience::kLong).differences,
                    raw.difference.kind) == nullptr)
      return as_flaky(std::move(form));
  }
  return form;
}

Resolution Triage::resolve_flaky(const RawDifference& raw) {
  return out_of_time_() ? form_of(raw.alone(), {})
                        : as_flaky(unshrunk_form(dialects_, raw.alone()));
}

Resolution Triage::resolve_repeatable(const DifferingCase& failure, Effort effort,
                                      std::vector<RawDifference>& met) {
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

// Prefers the shrinker's boldest result, which brings the forms of one cause together. But one that
// needs a feature that the cautious result lacks is another bug, and must not hide this one.
Resolution Triage::conclude(const Shrunk& shrunk) {
  if (!shrunk.cautious) {
    const auto cause = covering(shrunk.best);
    return cause ? Resolution(Repeat{*cause}) : form_of(shrunk.best, shrunk);
  }
  if (const auto cause = covering_loosely(*shrunk.cautious)) return Repeat{*cause};
  const Features before = dialects_.features(shrunk.cautious->single);
  std::vector<const DifferingCase*> bolder{&shrunk.best};
  if (shrunk.halfway && shrunk.halfway->single != shrunk.best.single)
    bolder.push_back(&*shrunk.halfway);
  for (const DifferingCase* failure : bolder) {
    const auto cause = covering_loosely(*failure);
    if (cause && !was_brought_in(seen_[*cause], before)) return Repeat{*cause};
    if (cause && *cause < seen_.from_ledger()) continue;
    Resolution bold = form_of(*failure, shrunk);
    const Form* form = std::get_if<Form>(&bold);
    if (form == nullptr || !was_brought_in(form->cause, before)) return bold;
  }
  return form_of(*shrunk.cautious, shrunk);
}

// Shrinks just the part of the case that a seen cause needs. If that finds no seen cause, the work
// is discarded, so a new form never depends on what was seen before, and its case replays alone.
std::optional<size_t> Triage::by_projection(const DifferingCase& failure) {
  const Kind kind = failure.difference.kind;
  if (failure.single.text().content.size() > 4096) return std::nullopt;
  std::vector<size_t> suspects = seen_.suspects(kind, dialects_.features(failure.single));
  suspects.resize(std::min(suspects.size(), kMostProjections));
  for (const size_t number : suspects) {
    auto part = smallest_part_with_needs(failure.single, seen_[number], dialects_);
    if (part && loses_trigrams(failure.single.text(), part->text())) continue;
    if (const auto difference = part ? candidates_.difference_on(*part, kind) : std::nullopt)
      return covering(shrink_from({std::move(*part), *difference}, true, false).best);
  }
  return std::nullopt;
}

Shrunk Triage::shrink_from(DifferingCase start, bool stop_when_seen, bool go_on_boldly) {
  // Each candidate that hangs costs a deadline, so none is run on speculation.
  ShrinkOptions options{
      .batch = start.difference.kind == Kind::kHang ? 1 : std::min<size_t>(batch_size_, 16),
      .out_of_time = out_of_time_};
  if (dialects_.search()) options.budget = kSearchBudget;
  if (start.difference.kind == Kind::kHang) options.budget = kHangBudget;
  if (stop_when_seen && seen_.size() > 0) {
    options.recognised = [this, go_on_boldly](const DifferingCase& best, bool settled) {
      return settled ? !go_on_boldly || covering_loosely(best) : covering(best).has_value();
    };
  }
  const Evaluate evaluate = evaluation_from(start.single.text());
  return shrink(std::move(start), dialects_, evaluate, options);
}

// Only an engine with an index takes searches in batches.
bool Triage::loses_trigrams(const Text& from, const Text& to) const {
  return dialects_.search() && batch_size_ > 1 && from.content.size() >= 3 && to.content.size() < 3;
}

Evaluate Triage::evaluation_from(const Text& first) {
  if (!loses_trigrams(first, {})) return evaluate_;
  return [this, first](std::span<const Case> candidates) {
    std::vector<Differences> outcomes = candidates_.run(candidates);
    for (size_t i = 0; i < outcomes.size(); ++i) {
      std::erase_if(outcomes[i], [&](const Difference& difference) {
        return loses_trigrams(first, candidates[i].own_texts[difference.text]);
      });
    }
    return outcomes;
  };
}

std::optional<size_t> Triage::covering(const DifferingCase& failure) const {
  const auto number = seen_.covering(failure.difference.kind, dialects_.features(failure.single));
  return number && seen_[*number].cover.fits_blame(failure.difference.wrong) ? number
                                                                             : std::nullopt;
}

std::optional<size_t> Triage::covering_loosely(const DifferingCase& failure) {
  if (const auto exact = covering(failure)) return exact;
  const Features features = dialects_.features(failure.single);
  const Cured cured = [&](const std::string& cure) {
    return is_cured(failure.single, cure, dialects_, evaluate_);
  };
  for (const size_t number : seen_.suspects(failure.difference.kind, features)) {
    const Cover& cover = seen_[number].cover;
    if (cover.fits_blame(failure.difference.wrong) &&
        cover.covers(failure.difference.kind, features, cured))
      return number;
  }
  return std::nullopt;
}

Form unshrunk_form(const DialectPair& dialects, const DifferingCase& failure) {
  const Features features = dialects.features(failure.single);
  Size size = size_of(failure.single);
  size.resize(std::min<size_t>(size.size(), 64));
  return {.evidence = evidence_of(dialects, failure.single, failure.difference),
          .cause = plain_cause(failure.difference.kind, features),
          .features = features,
          .size = std::move(size),
          .shrunk = false};
}

Resolution Triage::form_of(const DifferingCase& best, const Shrunk& shrunk) {
  // After Ctrl-C nobody wants to read half-shrunk repeats of what they have already been shown.
  if (interrupted() &&
      !seen_.suspects(best.difference.kind, dialects_.features(best.single)).empty())
    return Dropped{"interrupted before it was examined"};
  // A run should not fail on a known cause only because time ran out while shrinking a repeat.
  if (!shrunk.cautious && best.difference.kind != Kind::kHang && !interrupted()) {
    if (const auto cause = glance({best.single, best.difference}, nullptr)) return Repeat{*cause};
  }
  Form form = unshrunk_form(dialects_, best);
  form.evaluations = shrunk.evaluations;
  form.shrunk = shrunk.cautious.has_value();
  if (const auto known = causes_.find(form.key()); known != causes_.end()) {
    form.cause = known->second;
  } else if (form.shrunk) {
    form.cause = causes_[form.key()] =
        find_cause(best, dialects_, evaluation_from(best.single.text()));
  }
  form.cause.cover.of_reference = best.difference.wrong == Wrong::kReference;
  // The experiments have shown that these are idle, so they cannot set it apart from a seen cause.
  const auto idle = [&](const Feature& feature) {
    return feature.is_about_characters() && has(form.cause.cover.allows.features, feature);
  };
  if (std::erase_if(form.features.telling, idle) > 0) {
    if (const auto cause = seen_.covering(best.difference.kind, form.features))
      return Repeat{*cause};
  }
  return form;
}

void Triage::look_behind(const DifferingCase& failure, const Cause& cause,
                         std::vector<RawDifference>& met) {
  Case avoided = failure.single;
  if (!apply_cure(avoided.query, cause.cover.avoided_by, dialects_)) return;
  if (const auto difference = candidates_.difference_on(avoided, failure.difference.kind))
    met.push_back({std::move(avoided), *difference});
}

}  // namespace harness
