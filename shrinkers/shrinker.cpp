#include "shrinkers/shrinker.hpp"

#include <fmt/core.h>

#include <unordered_set>
#include <utility>

#include "shrinkers/order.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

// What a step must keep. Putting in something new could land on another bug, and so hide this one;
// that is unlikely if both sides answer just as before.
enum class MustKeep : uint8_t { kFamily, kAnswers };

struct Step {
  Pass* pass;
  MustKeep keep;
  bool adds_features = false;  // if so, it waits until the cautious steps are done
};

// After each success the list starts again, so the cheap steps that cut most stand first.
constexpr std::array kSteps{
    Step{keep_differing_line, MustKeep::kFamily},
    Step{plain_file, MustKeep::kFamily},
    Step{drop_options, MustKeep::kFamily},
    Step{drop_offset, MustKeep::kFamily},
    Step{cut_text, MustKeep::kFamily},
    Step{hoist_subtree, MustKeep::kFamily},
    Step{delete_nodes, MustKeep::kFamily},
    Step{lift_inline_flags, MustKeep::kFamily},
    Step{spell_out_flags, MustKeep::kFamily},
    Step{simplify_operation, MustKeep::kFamily},
    Step{lower_counts, MustKeep::kFamily},
    Step{cut_raw_text, MustKeep::kFamily},
    Step{plain_constructs, MustKeep::kAnswers},
    Step{rename_characters, MustKeep::kFamily},
    Step{unnest, MustKeep::kFamily},
    Step{plain_text_characters, MustKeep::kFamily},
    Step{plain_sets, MustKeep::kAnswers},
    Step{delete_nodes_on_any_text, MustKeep::kFamily, true},
    Step{first_law, MustKeep::kFamily},
};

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
    if (!is_wrong_answer(result_.best.difference.kind)) attempt({empty_text, MustKeep::kFamily});
    if (!descend()) return std::move(result_);
    result_.cautious = result_.best;
    if (options_.recognised && options_.recognised(result_.best, true)) return std::move(result_);
    if (!descend()) return std::move(result_);
    result_.halfway = result_.best;
    // The empty text comes last: engines special-case it, so it often leads to another bug.
    if (descend()) attempt({empty_text, MustKeep::kFamily});
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool spent() const {
    return result_.evaluations >= options_.budget || hangs_ >= kMostHangs ||
           (options_.out_of_time && options_.out_of_time());
  }

  // Repeats the steps. True if none can shrink further; false if it was stopped early.
  bool descend() {
    while (!options_.recognised || !options_.recognised(result_.best, false)) {
      const bool progress = std::ranges::any_of(kSteps, [&](const Step& step) {
        return (result_.cautious || !step.adds_features) && attempt(step);
      });
      if (spent()) return false;
      if (!progress) return true;
    }
    return false;
  }

  [[nodiscard]] bool brings_in_something(const Case& single) const {
    const Features before = dialects_.features(result_.best.single);
    const Features after = dialects_.features(single);
    if (is_wrong_answer(result_.best.difference.kind) && after.has(kCanMatchEmpty) &&
        !before.has(kCanMatchEmpty))
      return true;
    return std::ranges::any_of(after.telling, [&](const Feature& feature) {
      if (!feature.is_about_characters())
        return is_wrong_answer(result_.best.difference.kind) && is_easily_made(feature) &&
               !before.has(feature);
      return !before.has_character(feature.name);
    });
  }

  // True if the pass made progress, or the budget ran out.
  bool attempt(const Step& step) {
    const DifferingCase current = result_.best;
    keep_ = step.keep;
    failures_ = 0;
    pending_.clear();
    return step.pass(current, dialects_, [this](Case candidate) {
      return offer(std::move(candidate));
    }) || flush();
  }

  bool offer(Case candidate) {
    const Case& best = result_.best.single;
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
    return pending_.size() >= std::min(options_.batch, 1 + failures_ / 2) && flush();
  }

  void drop_useless_texts(Case& candidate) {
    const Size query_size = size_of(candidate.query, {});
    if (query_size[0] > size_[0]) return candidate.own_texts.clear();
    const uint64_t query_digest =
        digest(dialects_.store_query(candidate.query).key(), static_cast<uint64_t>(keep_) + 1);
    std::erase_if(candidate.own_texts, [&](const Text& text) {
      const uint64_t offset = candidate.query.offset;
      if (text.content.size() < offset ||
          (offset > 0 && dialects_.wide(candidate.query) && is_continuation(text.content[offset])))
        return true;
      if (query_size[0] == size_[0] && !(size_of(candidate.query, text) < size_)) return true;
      const uint64_t key = digest(text.content, digest(text.name, query_digest));
      if (!tried_.insert(key).second) return true;
      unanswered_.emplace_back(pending_.size(), key);
      return false;
    });
  }

  [[nodiscard]] bool keeps(const Difference& difference) const {
    const Difference& old = result_.best.difference;
    if (family(difference.kind) != family(old.kind)) return false;
    // Two crashes by different signals, or a refusal by each side, are not one bug.
    if (!is_wrong_answer(old.kind))
      return difference.engine.type() == old.engine.type() &&
             difference.reference.type() == old.reference.type() &&
             difference.engine.decided() == old.engine.decided();
    return keep_ == MustKeep::kFamily ||
           (difference.engine == old.engine && difference.reference == old.reference);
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
      if (!result_.halfway && brings_in_something(single)) continue;
      size_ = std::move(size);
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
  MustKeep keep_ = MustKeep::kFamily;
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

bool is_easily_made(const Feature& feature) {
  constexpr std::array<std::string_view, 5> kLeftBehind{
      "empty branch", "empty pattern", "missing group", "optional reference", "empty text"};
  return feature.is_about_characters() || feature.is(Feature::Sort::kCharacters) ||
         feature == kCanMatchEmpty || has(kLeftBehind, feature.name);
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
  for (Node& pattern : query.patterns) {
    tidy(pattern, dialects.wrapper);
    // Next to raw text, a node may no longer be read as what it was.
    if (!any_node(pattern, [](const Node& node) { return node.is(Construct::kRaw); })) continue;
    try {
      pattern = parse(print(pattern, dialects.engine.syntax), dialects.engine.syntax);
    } catch (const Error&) {
      return false;  // the edit took it past a limit
    }
  }
  return dialects.admits(query);
}

std::optional<DifferingCase> isolate(const RawDifference& raw, const Evaluate& evaluate) {
  const Kind kind = raw.difference.kind;
  const auto repeats = [&](const Case& candidate) -> std::optional<Difference> {
    const Differences differences = std::move(evaluate({&candidate, 1}).front());
    const Difference* found = find_family(differences, kind);
    return found == nullptr ? std::nullopt : std::optional(*found);
  };
  Case single = raw.question.only(raw.difference.text);
  if (auto difference = repeats(single))
    return DifferingCase{std::move(single), std::move(*difference)};
  if (is_wrong_answer(kind)) return std::nullopt;
  // A crash takes all the texts of a request with it, so the text to blame is found by halving.
  std::span<const Text> suspects = raw.question.texts();
  while (suspects.size() > 1) {
    const auto half = suspects.first(suspects.size() / 2);
    suspects = repeats({raw.question.query, {half.begin(), half.end()}})
                   ? half
                   : suspects.subspan(half.size());
  }
  single.text() = suspects.front();
  if (auto difference = repeats(single))
    return DifferingCase{std::move(single), std::move(*difference)};
  return std::nullopt;
}

Shrunk shrink(DifferingCase start, const DialectPair& dialects, const Evaluate& evaluate,
              const ShrinkOptions& options) {
  return Shrinker(std::move(start), dialects, evaluate, options).run();
}

}  // namespace harness
