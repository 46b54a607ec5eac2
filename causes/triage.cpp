#include "causes/triage.hpp"

#include <utility>

#include "causes/experiments.hpp"
#include "causes/grouping.hpp"
#include "causes/repeats.hpp"

namespace harness {
namespace {

// A search tool gets fewer evaluations: a spawn costs a thousand times what a library call does.
constexpr uint64_t kSearchBudget = 800;
// A candidate that does not hang may still come close to the deadline.
constexpr uint64_t kHangBudget = 200;

// A bug that shows on no shorter line than this may need the length.
constexpr size_t kLongLine = 200;

// The difference on the line of a file that has it, or on its whole text if it has no line.
DifferingCase on_its_line(const RawDifference& raw) {
  DifferingCase found = raw.alone();
  std::string& content = found.single.text().content;
  if (raw.difference.line > 0 || raw.question.corpus != nullptr)
    content = std::string(line_at(lines_of(content), raw.difference.line).value_or(""));
  return found;
}

// The difference on its own text. Of a corpus's file, only the line that differs is taken.
DifferingCase as_generated(const RawDifference& raw) {
  return raw.question.corpus != nullptr ? on_its_line(raw) : raw.alone();
}

}  // namespace

Form unshrunk_form(const DialectPair& dialects, const DifferingCase& failure) {
  const Features features = dialects.features(failure.single);
  Size size = size_of(failure.single);
  size.resize(std::min<size_t>(size.size(), 64));
  return {.evidence = evidence_of(dialects, failure.single, failure.difference),
          .cover = plain_cover(failure.difference.kind, features),
          .features = features,
          .size = std::move(size),
          .shrunk = false};
}

Triage::Triage(const DialectPair& dialects, RunCases run, size_t batch_size, const KnownBugs& known,
               std::function<bool()> out_of_time)
    : dialects_(dialects),
      batch_size_(batch_size),
      known_(known),
      out_of_time_(std::move(out_of_time)),
      candidates_(dialects, std::move(run)) {}

std::vector<Resolution> Triage::examine(const RawDifference& raw, Inquiry inquiry) {
  inquiry_ = std::move(inquiry);
  met_.clear();
  std::vector<Resolution> resolutions{resolve(raw)};
  // After Ctrl-C nobody wants to read a half-shrunk case that is most likely a known bug.
  if (const Form* form = std::get_if<Form>(&resolutions.front());
      interrupted() && form != nullptr && !form->shrunk && known_.nearest(*form) != nullptr)
    return {Dropped{"interrupted before it was examined"}};
  std::optional<DifferingCase> own = isolated_;
  inquiry_.provable = Inquiry().provable;
  // Resolving a difference may append to `met_`, which holds at most one of each family.
  for (size_t i = 0; i < met_.size() && !out_of_time_(); ++i) {
    Resolution resolution = resolve(RawDifference(met_[i]));
    if (std::holds_alternative<Form>(resolution)) resolutions.push_back(std::move(resolution));
  }
  if (const auto crash = candidates_.take_flaky_crash())
    resolutions.emplace_back(as_flaky(unshrunk_form(dialects_, crash->alone())));
  isolated_ = std::move(own);
  return resolutions;
}

std::optional<RawDifference> Triage::escape_rules(const RawDifference& raw) {
  ShrinkOptions options = options_for(raw.difference.kind);
  options.only_cuts = true;
  options.recognised = [&](const DifferingCase& best) { return !best.difference.fits_rule; };
  const Evaluate evaluate = [this](std::span<const Case> candidates) {
    return candidates_.run_ignoring_rules(candidates);
  };
  DifferingCase best = shrink(raw.alone(), dialects_, evaluate, options).best;
  if (verdict_on(best, Stage::kShrunk, known_, Inquiry().provable).kind == Verdict::kByDesign)
    return std::nullopt;
  return RawDifference{std::move(best.single), std::move(best.difference)};
}

Resolution Triage::resolve(const RawDifference& raw) {
  const Kind kind = raw.difference.kind;
  isolated_.reset();
  const Verdict verdict =
      verdict_on(as_generated(raw), Stage::kAsGenerated, known_, inquiry_.provable);
  const bool sampled = raw.difference.in_base && inquiry_.sampled;
  if (verdict.kind == Verdict::kProved || (verdict.kind == Verdict::kResembles && !sampled))
    return Known{verdict.bug->entry};
  if (const auto repeat = verdict.bug == nullptr ? as_repeat(raw) : std::nullopt) return *repeat;
  if (verdict.kind == Verdict::kOld && !sampled && !inquiry_.old_fails)
    return Dropped{std::string(kInBase)};

  if (is_paging_fault(kind)) return resolve_paging(raw);
  if (kind == Kind::kSlow || raw.difference.ran_away()) {
    if (auto resolution = resolve_hang(raw)) return std::move(*resolution);
  }
  if (out_of_time_()) return unshrunk_form(dialects_, raw.alone());
  isolated_ = isolate(raw, noting_others(kind));
  // The case may have needed longer than the short deadline.
  if (!isolated_ && !interrupted()) {
    isolated_ = isolate(raw, [this](std::span<const Case> single) {
      return std::vector<Differences>(
          1, candidates_.run_now(single.front(), Patience::kLong).differences);
    });
  }
  if (isolated_) return shrink_and_judge(*isolated_);
  Form form = unshrunk_form(dialects_, raw.alone());
  return interrupted() ? form : as_flaky(form);
}

// A rare bug may resemble a common one, so the sample of wrong answers that fail is still shrunk.
std::optional<Repeat> Triage::as_repeat(const RawDifference& raw) const {
  const bool fails = !raw.difference.in_base || inquiry_.old_fails;
  if (inquiry_.common.empty() || is_paging_fault(raw.difference.kind) ||
      (inquiry_.sampled && fails && !is_refusal(raw.difference.kind)))
    return std::nullopt;
  const auto repeated_on = [&](const DifferingCase& found) {
    return repeated_form(inquiry_.common, unshrunk_form(dialects_, found), dialects_.search())
        .transform([](size_t form) { return Repeat{form}; });
  };
  if (raw.difference.line == 0 || raw.question.corpus != nullptr)
    return repeated_on(as_generated(raw));
  // A case's long line comes last, so it is examined only if no other shows this kind of
  // difference.
  const DifferingCase line = on_its_line(raw);
  if (line.single.text().content.size() > kLongLine) return std::nullopt;
  return repeated_on(line).or_else([&] { return repeated_on(raw.alone()); });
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

Resolution Triage::shrink_and_judge(const DifferingCase& failure) {
  ShrinkOptions options = options_for(failure.difference.kind);
  options.recognised = [&](const DifferingCase& best) {
    return verdict_on(best, Stage::kShrinking, known_, inquiry_.provable).kind == Verdict::kProved;
  };
  const Evaluate evaluate = evaluation_from(failure);
  const Shrunk shrunk = shrink(failure, dialects_, evaluate, options);
  for (const RawDifference& other : shrunk.met)
    note_other_families(other.question, {other.difference}, failure.difference.kind, met_);
  const Verdict verdict = verdict_on(shrunk.best, Stage::kShrunk, known_, inquiry_.provable);
  if (verdict.bug != nullptr) return Known{verdict.bug->entry};

  Form form = unshrunk_form(dialects_, shrunk.best);
  form.evaluations = shrunk.evaluations;
  form.shrunk = shrunk.finished;
  form.cover.of_reference = shrunk.best.difference.wrong == Wrong::kReference;
  const auto common = std::ranges::find_if(inquiry_.common, [&](const Form& other) {
    return other.cover.family == form.cover.family && is_form_of(other.cover, form);
  });
  if (form.shrunk && common != inquiry_.common.end()) {
    // One more form of a common finding is not worth experiments of its own.
    form.cover = common->cover;
    drop_mistake(form.cover);
  } else if (form.shrunk) {
    const auto [place, fresh] = covers_.try_emplace(form.evidence.stored.key());
    if (fresh) place->second = find_cover(shrunk.best, dialects_, evaluate, known_.specify());
    form.cover = place->second;
  }
  const KnownBug* like = known_.listing(shrunk.best, Inquiry().provable);
  if (like == nullptr) like = known_.nearest(form);
  if (like != nullptr) form.like = like->id;
  return form;
}

ShrinkOptions Triage::options_for(Kind kind) const {
  // Each candidate that hangs costs a deadline, so none is run on speculation.
  ShrinkOptions options{.batch = kind == Kind::kHang ? 1 : std::min<size_t>(batch_size_, 16),
                        .out_of_time = out_of_time_};
  if (dialects_.search()) options.budget = kSearchBudget;
  // A search engine asks for larger batches than that only if it is slow to start.
  options.eager = dialects_.search() && batch_size_ > options.batch && kind != Kind::kHang;
  if (options.eager) options.batch = batch_size_;
  if (kind == Kind::kHang) options.budget = kHangBudget;
  return options;
}

Evaluate Triage::noting_others(Kind kind) {
  return [this, kind](std::span<const Case> candidates) {
    std::vector<Differences> outcomes = candidates_.run(candidates);
    for (size_t i = 0; i < outcomes.size(); ++i)
      note_other_families(candidates[i], outcomes[i], kind, met_);
    return outcomes;
  };
}

Evaluate Triage::evaluation_from(const DifferingCase& first) {
  // The blame stays on its side, so a candidate that the engine gets right is of no use.
  const bool spare = dialects_.search() && blames_engine(first.difference.wrong);
  // A file of under three bytes has no trigram, and an index handles it specially, so the shrinker
  // would often land on another bug there. Only an engine with an index takes searches in batches.
  const size_t shortest =
      dialects_.search() && batch_size_ > 1 && first.single.text().content.size() >= 3 ? 3 : 0;
  return [this, spare, shortest](std::span<const Case> candidates) {
    std::vector<Differences> outcomes = candidates_.run(candidates, spare);
    for (size_t i = 0; i < outcomes.size(); ++i) {
      std::erase_if(outcomes[i], [&](const Difference& difference) {
        return candidates[i].own_texts[difference.text].content.size() < shortest;
      });
    }
    return outcomes;
  };
}

}  // namespace harness
