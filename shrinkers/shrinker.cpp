#include "shrinkers/shrinker.hpp"

#include <fmt/core.h>

#include <unordered_set>
#include <utility>

#include "shrinkers/order.hpp"
#include "shrinkers/symptom.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

// What a step may do, besides keeping the symptom. Two bugs can have one symptom, so the bolder a
// step is, the more it must keep.
enum class May : uint8_t {
  kCutPattern,  // on the same text, and bring in no feature
  kCutBoth,     // on any text that the pass offers, and bring in no feature
  kReplace,     // as kCutPattern, with both answers as they were
  kRespell,     // as kReplace, but it may bring in what means the same: `\1` for `\k<n>`
};

struct Step {
  Pass* pass;
  May may;
};

// After each success the list starts again. What the difference does not need is cut from the
// pattern before the text changes, since on another text it might show a bug of its own.
constexpr std::array kSteps{
    Step{keep_differing_line, May::kCutBoth},
    Step{drop_filler, May::kCutBoth},
    Step{plain_file, May::kCutBoth},
    Step{drop_options, May::kCutBoth},
    Step{cut_other_files, May::kCutBoth},
    Step{plain_tree, May::kCutBoth},
    Step{hoist_subtree, May::kCutPattern},
    Step{delete_nodes, May::kCutPattern},
    Step{drop_offset, May::kCutBoth},
    Step{cut_text, May::kCutBoth},
    Step{hoist_subtree, May::kCutBoth},
    Step{delete_nodes, May::kCutBoth},
    Step{lift_inline_flags, May::kRespell},
    Step{spell_out_flags, May::kRespell},
    Step{simplify_operation, May::kCutBoth},
    Step{lower_counts, May::kCutBoth},
    Step{cut_raw_text, May::kCutBoth},
    Step{plain_spellings, May::kRespell},
    Step{plain_constructs, May::kReplace},
    Step{rename_characters, May::kCutBoth},
    Step{unnest, May::kCutPattern},
    Step{plain_text_characters, May::kCutBoth},
    Step{delete_nodes_on_any_text, May::kCutBoth},
    Step{first_law, May::kCutPattern},
    Step{empty_text, May::kCutBoth},
};

constexpr size_t kCuts = 10;  // the first steps, which only take away

// The most hanging candidates in one shrink, since each costs a deadline.
constexpr size_t kMostHangs = 32;

class Shrinker {
 public:
  Shrinker(DifferingCase start, const DialectPair& dialects, const Evaluate& evaluate,
           const ShrinkOptions& options)
      : dialects_(dialects),
        evaluate_(evaluate),
        options_(options),
        result_{std::move(start)},
        size_(size_of(result_.best.single)) {}

  Shrunk run() {
    if (!is_wrong_answer(result_.best.difference.kind)) attempt({empty_text, May::kCutBoth});
    const auto steps = std::span(kSteps).first(options_.only_cuts ? kCuts : kSteps.size());
    while (!options_.recognised || !options_.recognised(result_.best)) {
      const bool progress =
          std::ranges::any_of(steps, [&](const Step& step) { return attempt(step); });
      if (spent()) return std::move(result_);
      if (!progress) break;
    }
    result_.finished = true;
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool spent() const {
    return result_.evaluations >= options_.budget || hangs_ >= kMostHangs ||
           (options_.out_of_time && options_.out_of_time());
  }

  // Whether the step may not bring in a feature, and the case has one that the best so far lacks.
  // With `$` for `\Z`, a new bug in `\Z` would be taken for an old one in `$`.
  bool brings_in_feature(const Case& single) {
    if (may_ == May::kRespell) return false;
    if (!features_) features_ = dialects_.features(result_.best.single);
    const Features after = dialects_.features(single);
    // Engines treat empty things specially. But where a side gave no answer, its signal or message
    // ties the case to its bug.
    const bool answered = is_wrong_answer(result_.best.difference.kind);
    const Feature empty_match{"can match empty"};
    if (answered && after.has(empty_match) && !features_->has(empty_match)) return true;
    return std::ranges::any_of(after.telling, [&](const Feature& feature) {
      if (features_->has(feature) || feature.is_raw() || feature.is(Feature::Sort::kNested))
        return false;
      if (feature.is_about_characters()) return !features_->has_character(feature.name);
      return answered && (!is_common(feature) || feature.name.starts_with("empty "));
    });
  }

  // True if the pass made progress, or the budget ran out.
  bool attempt(const Step& step) {
    const DifferingCase current = result_.best;
    may_ = step.may;
    failures_ = 0;
    pending_.clear();
    return step.pass(current, dialects_, [this](Case candidate) {
      return offer(std::move(candidate));
    }) || flush();
  }

  bool offer(Case candidate) {
    const Case& best = result_.best.single;
    if (may_ != May::kCutBoth) candidate.own_texts = best.own_texts;
    if (is_wrong_answer(result_.best.difference.kind) || candidate.own_texts.size() == 1)
      return queue(std::move(candidate));
    if (candidate.query != best.query) return queue(candidate.only(0));
    for (size_t i = 0; i < candidate.own_texts.size(); ++i) {
      if (queue(candidate.only(i))) return true;
    }
    return false;
  }

  bool queue(Case candidate) {
    const Query& query = result_.best.single.query;
    // A stored or typed query may be outside the dialects, so check a query only if it changed.
    const bool same_query = candidate.query == query;
    if (!same_query && !candidate.query.native.empty()) return false;
    if (!same_query && !make_runnable(candidate.query, dialects_)) return false;
    drop_useless_texts(candidate);
    if (candidate.own_texts.empty()) return false;
    pending_.push_back(std::move(candidate));
    // The longer a pass has failed, the likelier it is to go on failing, so batches grow.
    const size_t enough = options_.eager ? options_.batch : 1 + failures_ / 2;
    return pending_.size() >= std::min(options_.batch, enough) && flush();
  }

  void drop_useless_texts(Case& candidate) {
    const Size query_size = size_of(candidate.query, {});
    if (query_size[0] > size_[0]) return candidate.own_texts.clear();
    const uint64_t query_digest =
        digest(dialects_.store_query(candidate.query).key(), keeps_answers() ? 1 : 2);
    std::erase_if(candidate.own_texts, [&](const Text& text) {
      const uint64_t offset = candidate.query.offset;
      if (text.content.size() < offset ||
          (offset > 0 && dialects_.wide(candidate.query) && is_continuation(text.content[offset])))
        return true;
      if (query_size[0] == size_[0] && !(size_of(candidate.query, text) < size_)) return true;
      // A search takes far longer than finding that its result would be turned down.
      if (dialects_.search() && brings_in_feature({candidate.query, {text}})) return true;
      const uint64_t key = digest(text.content, digest(text.name, query_digest));
      if (!tried_.insert(key).second) return true;
      unanswered_.emplace_back(pending_.size(), key);
      return false;
    });
  }

  [[nodiscard]] bool keeps_answers() const {
    return may_ == May::kReplace || may_ == May::kRespell;
  }

  [[nodiscard]] bool keeps(const Difference& difference) const {
    const Difference& old = result_.best.difference;
    return keeps_symptom(old, difference) &&
           (!keeps_answers() || !is_wrong_answer(old.kind) ||
            (difference.engine == old.engine && difference.reference == old.reference));
  }

  bool flush() {
    if (pending_.empty()) return false;
    if (spent()) return true;
    const std::vector<Case> candidates = std::exchange(pending_, {});
    const auto keys = std::exchange(unanswered_, {});
    std::vector<Case> named = candidates;
    for (Case& candidate : named) name_files_apart(candidate);
    const std::vector<Differences> outcomes = evaluate_(named);
    for (size_t i = 0; i < candidates.size(); ++i) {
      ++result_.evaluations;
      if (find_family(outcomes[i], Kind::kHang) != nullptr) ++hangs_;
      const Taken taken = adopt(candidates[i], outcomes[i]);
      // Forget the candidates after the one taken, or the result would depend on the batch size.
      for (const auto& [number, key] : keys) {
        if (taken == Taken::kYes ? number >= i : taken == Taken::kLater && number == i)
          tried_.erase(key);
      }
      if (taken == Taken::kYes) return true;
      note_other_families(named[i], outcomes[i], result_.best.difference.kind, result_.met);
      ++failures_;
      if (result_.evaluations >= options_.budget) return true;
    }
    return false;
  }

  enum class Taken : uint8_t { kNo, kLater, kYes };

  Taken adopt(const Case& candidate, const Differences& differences) {
    std::vector<std::pair<Size, const Difference*>> smaller;
    for (const Difference& difference : differences) {
      if (keeps(difference))
        smaller.emplace_back(size_of(candidate.query, candidate.own_texts[difference.text]),
                             &difference);
    }
    std::erase_if(smaller, [&](const auto& item) { return !(item.first < size_); });
    std::ranges::sort(smaller);
    for (auto& [size, difference] : smaller) {
      Case single = candidate.only(difference->text);
      if (brings_in_feature(single)) continue;
      size_ = std::move(size);
      features_.reset();
      result_.best = {std::move(single), *difference};
      result_.best.difference.text = 0;
      return Taken::kYes;
    }
    return smaller.empty() ? Taken::kNo : Taken::kLater;
  }

  const DialectPair& dialects_;
  const Evaluate& evaluate_;
  const ShrinkOptions& options_;
  Shrunk result_;
  Size size_;
  May may_ = May::kCutPattern;
  std::optional<Features> features_;  // of the best case, once they are needed
  size_t failures_ = 0;
  size_t hangs_ = 0;
  std::vector<Case> pending_;
  std::unordered_set<uint64_t> tried_;
  std::vector<std::pair<size_t, uint64_t>>
      unanswered_;  // the keys that each pending candidate added
};

}  // namespace

DifferingCase RawDifference::alone() const {
  DifferingCase failure{question.only(difference.text), difference};
  failure.difference.text = 0;
  return failure;
}

void note_other_families(const Case& question, const Differences& differences, Kind kind,
                         std::vector<RawDifference>& met) {
  for (const Difference& difference : differences) {
    const auto same = [&](const RawDifference& other) {
      return family(other.difference.kind) == family(difference.kind);
    };
    if (family(difference.kind) != family(kind) && std::ranges::none_of(met, same))
      met.push_back({question, difference});
  }
}

const Difference* find_family(const Differences& differences, Kind kind) {
  const auto found = std::ranges::find(differences, family(kind), [](const Difference& difference) {
    return family(difference.kind);
  });
  return found == differences.end() ? nullptr : &*found;
}

void name_files_apart(Case& candidate) {
  auto& texts = candidate.own_texts;
  if (texts.size() < 2 || texts.front().name.empty()) return;
  // Each keeps its own name in a folder of its own, in case the name matters.
  const bool plain = texts.front().name == kPlainFileName;
  for (size_t i = 0; i < texts.size(); ++i)
    texts[i].name =
        plain ? fmt::format("a{:03}.txt", i) : fmt::format("{:03}/{}", i, texts[i].name);
}

bool make_runnable(Query& query, const DialectPair& dialects) {
  query.reference_patterns.clear();
  follow_groups(query.replacement, query.patterns.front());
  for (Node& pattern : query.patterns) {
    tidy(pattern, dialects.wrapper);
    // Next to raw text, a node may no longer be read as what it was.
    if (!has_construct(pattern, Construct::kRaw)) continue;
    try {
      pattern = parse(print(pattern, dialects.engine.syntax), dialects.engine.syntax);
    } catch (const Error&) {
      return false;  // the edit took it past a limit
    }
  }
  if (!dialects.admits(query)) return false;
  // After an edit, two tokens of a template may be read as one.
  query.replacement =
      parse(dialects.engine.replacement_of(query), dialects.engine.replacement_for(query.flags));
  return true;
}

std::optional<DifferingCase> isolate(const RawDifference& raw, const Evaluate& evaluate) {
  const Kind kind = raw.difference.kind;
  const auto repeats = [&](Case candidate) -> std::optional<DifferingCase> {
    const Differences differences = std::move(evaluate({&candidate, 1}).front());
    const Difference* found = find_family(differences, kind);
    if (found == nullptr) return std::nullopt;
    return DifferingCase{std::move(candidate), *found};
  };
  Case single = raw.question.only(raw.difference.text);
  if (auto alone = repeats(single)) return alone;
  if (!is_wrong_answer(kind)) {
    // A crash takes all the texts of a request with it, so the text to blame is found by halving.
    std::span<const Text> suspects = raw.question.texts();
    while (suspects.size() > 1) {
      const auto half = suspects.first(suspects.size() / 2);
      suspects = repeats({raw.question.query, {half.begin(), half.end()}})
                     ? half
                     : suspects.subspan(half.size());
    }
    if (auto alone = repeats({single.query, {suspects.front()}})) return alone;
  }
  // A search tool may carry something over from the file that it searched before.
  if (single.text().name.empty() || !single.query.other_files.empty() || is_breakdown(kind))
    return std::nullopt;
  for (const Text& other : raw.question.own_texts) {
    single.query.other_files = {{other.content, "before.txt"}};
    if (auto second = other.name == single.text().name ? std::nullopt : repeats(single))
      return second;
  }
  return std::nullopt;
}

Shrunk shrink(DifferingCase start, const DialectPair& dialects, const Evaluate& evaluate,
              const ShrinkOptions& options) {
  return Shrinker(std::move(start), dialects, evaluate, options).run();
}

}  // namespace harness
