// Finding a shrunk failure's cause. A cover is widened only to what an experiment has seen to fail
// already, so a bug that comes later is not taken in by it.
#include <map>
#include <set>
#include <utility>

#include "causes/cause.hpp"
#include "causes/mistakes.hpp"
#include "causes/variants.hpp"
#include "model/pattern/laws.hpp"
#include "shrinkers/edits.hpp"

namespace harness {
namespace {

// Features of one sort can stand in for each other.
bool same_sort(const Feature& one, const Feature& other) {
  using enum Feature::Sort;
  const auto sort_of = [](const Feature& feature) {
    return std::pair(feature.is(kInline) || feature.is(kBytes) ? kNamed : feature.sort,
                     feature.is_raw());
  };
  return sort_of(one) == sort_of(other);
}

std::vector<Feature> lacking(std::vector<Feature> from, const std::vector<Feature>& others) {
  std::erase_if(from, [&](const Feature& feature) { return has(others, feature); });
  return from;
}

class Experimenter {
 public:
  Experimenter(const DifferingCase& shrunk, const DialectPair& dialects, const Evaluate& evaluate)
      : shrunk_(shrunk),
        dialects_(dialects),
        evaluate_(evaluate),
        features_(dialects.features(shrunk.single)) {
    for (const Feature& feature : features_.telling) choices_[feature] = {feature};
  }

  Cause run() {
    Cause cause{{family(shrunk_.difference.kind), {}, {}}};
    // Skip these experiments for a hang, where each try would wait out a deadline.
    if (shrunk_.difference.kind != Kind::kHang) {
      for (const auto make_variants : {with_kindred_constructs, with_stand_ins, with_other_flags})
        vary(make_variants(shrunk_.single, dialects_));
      vary_members();
      vary_widths();
      cause.varies = vary_characters();
      find_laws(cause);
    }
    vary_emptiness();
    set_needs(cause.cover);
    if (cause.cover.family == Kind::kMiss && !needs_size()) find_mistakes(cause);
    return cause;
  }

 private:
  std::vector<Differences> evaluate(std::vector<Case>& cases) const {
    std::erase_if(cases, [&](Case& single) { return !make_runnable(single.query, dialects_); });
    std::ranges::for_each(cases, name_files_apart);
    return cases.empty() ? std::vector<Differences>() : evaluate_(cases);
  }

  // Removes the variants that cannot be run, so that the rest line up with the results.
  std::vector<Differences> evaluate(std::vector<Variant>& variants) const {
    std::erase_if(variants, [&](Variant& variant) {
      return !make_runnable(variant.single.query, dialects_);
    });
    std::vector<Case> cases;
    std::ranges::transform(variants, std::back_inserter(cases), &Variant::single);
    return evaluate(cases);
  }

  [[nodiscard]] bool needs_size() const {
    return std::ranges::any_of(features_.telling, [](const Feature& feature) {
      return feature.is(Feature::Sort::kBytes);
    });
  }

  // The more specific a cause's needs, the less likely a second bug shares them, so the more its
  // cover allows. A cause with few specific needs also records the least length of its text (2 or 3
  // characters), so that it does not hide a second bug that shows on a shorter text.
  void set_needs(Cover& cover) const {
    cover.allows.features.assign(optional_.begin(), optional_.end());
    size_t particular = 0;
    for (const auto& [feature, need] : choices_) {
      // If the bug needs a long text, drop scaffolding: `a*` and `a|b` can both reach its end.
      const bool idle = needs_size() && std::ranges::any_of(feature.parts(), is_scaffolding);
      if (optional_.contains(feature) || idle) continue;
      cover.needs.add(need);
      particular += is_scaffolding(feature) ? 0 : 1;
    }
    cover.allows.scaffolding = particular > 0 || cover.needs.needs().size() > 2;
    // Ignoring case, `é` failing on "É" is a different bug from `é` failing on "é".
    if (const Feature folds{"other case"}; features_.has(folds)) cover.needs.add({folds});
    const auto least = [](uint64_t size) {
      return Feature{.sort = Feature::Sort::kCharacters, .size = size};
    };
    if (needs_size()) {
      cover.avoided_by.clear();
    } else if (particular < 2 && features_.has(least(2))) {
      cover.needs.add({features_.has(least(3)) ? least(3) : least(2)});
    }
  }

  // Widens the needs by a variant with the same bug: a feature it gained can replace one it lost.
  void admit(const Case& variant) {
    const std::vector<Feature> theirs = dialects_.features(variant).telling;
    const std::vector<Feature> added = lacking(theirs, features_.telling);
    for (const Feature& lost : lacking(features_.telling, theirs)) {
      std::vector<Feature> gained;
      std::ranges::copy_if(added, std::back_inserter(gained),
                           [&](const Feature& feature) { return same_sort(feature, lost); });
      // Prefer the specific feature: in `()\1` the stand-in is the backreference, not its group.
      if (!std::ranges::all_of(gained, is_scaffolding)) std::erase_if(gained, is_scaffolding);
      for (const Feature& feature : gained) {
        if (!has(choices_[lost], feature)) choices_[lost].push_back(feature);
      }
    }
  }

  [[nodiscard]] bool shows_the_same(const Difference& found, const Variant& variant) const {
    const Difference& old = shrunk_.difference;
    // A variant may bring a group, so groups are compared only where they are what differs.
    const auto alike = [&](const Answer& one, const Answer& other) {
      const bool first_only =
          old.kind != Kind::kCapture && !one.spans().empty() && !other.spans().empty();
      return first_only ? one.spans()[0] == other.spans()[0] : one == other;
    };
    const bool same = alike(found.engine, old.engine) && alike(found.reference, old.reference);
    // A negation, such as \B for \b, shows the same mistake the other way round.
    const bool mirrored = alike(found.engine, old.reference) && alike(found.reference, old.engine);
    const bool same_way = (found.kind == Kind::kCapture) == (old.kind == Kind::kCapture);
    return same_way && (same || mirrored) && passes_control(variant);
  }

  [[nodiscard]] bool passes_control(const Variant& variant) const {
    std::vector<Case> control;
    if (variant.control) control.push_back(*variant.control);
    return std::ranges::all_of(evaluate(control), &Differences::empty);
  }

  void vary(std::vector<Variant> variants) {
    const auto outcomes = evaluate(variants);
    for (size_t i = 0; i < variants.size(); ++i) {
      const Difference* found = find_family(outcomes[i], shrunk_.difference.kind);
      if (found != nullptr && shows_the_same(*found, variants[i])) admit(variants[i].single);
    }
  }

  void vary_members() {
    if (!is_wrong_answer(shrunk_.difference.kind) || needs_size()) return;
    std::vector<Variant> variants = with_other_members(shrunk_.single, dialects_);
    const auto outcomes = evaluate(variants);
    for (size_t i = 0; i < variants.size(); ++i) {
      const Difference* found = find_family(outcomes[i], Kind::kMiss);
      if (found != nullptr && passes_control(variants[i]))
        admit(variants[i].single.only(found->text));
    }
  }

  // A non-ASCII character may survive shrinking only for its byte count, so try ASCII in its place.
  void vary_widths() {
    std::vector<Variant> variants = with_letters_for_bytes(shrunk_.single, dialects_);
    const auto outcomes = evaluate(variants);
    const Difference* found =
        variants.empty() ? nullptr : find_family(outcomes[0], shrunk_.difference.kind);
    if (found == nullptr || !shows_the_same(*found, variants[0])) return;
    for (const Feature& lost :
         lacking(features_.telling, dialects_.features(variants[0].single).telling)) {
      if (lost.is_about_characters()) optional_.insert(lost);
    }
  }

  // Runs variants with renamed characters, and returns the new characters that still fail. Their
  // widths differ, so only the kind of difference is compared, not the spans.
  std::u32string rename(std::vector<Variant>& variants) {
    const auto outcomes = evaluate(variants);
    std::u32string works;
    for (size_t i = 0; i < variants.size(); ++i) {
      const Difference* found = find_family(outcomes[i], shrunk_.difference.kind);
      if (found == nullptr || found->kind != shrunk_.difference.kind) continue;
      works += variants[i].character;
      admit(variants[i].single);
    }
    return works;
  }

  std::string vary_characters() {
    std::vector<Variant> variants = with_other_folds(shrunk_.single, dialects_);
    rename(variants);
    variants = with_other_characters(shrunk_.single, dialects_);
    const std::u32string works = rename(variants);
    if (!works.empty() && works.size() + 2 >= variants.size())
      return works.size() == variants.size() ? "any character" : "nearly any character";
    return has(works, U'q') ? "any letter" : "";
  }

  // An empty text, branch or pattern survives shrinking even if not needed, so try filling each.
  void vary_emptiness() {
    const Case& single = shrunk_.single;
    const std::u32string fillers = alphabet_of(single, dialects_).substr(0, 2) + U"ab-";
    std::vector<Case> texts;
    std::vector<Case> branches;
    std::vector<Case> patterns;
    for (const char32_t filler : fillers) {
      texts.push_back({single.query, {Body(single, dialects_).with({&filler, 1})}});
    }
    for (const Node& filler :
         {literal('a'), literal('b'), repeat(Construct::kRepeat, literal('b'), 0, 1),
          make(Construct::kGroup, Node())}) {
      any_place(single.query, [&](const Place& place) {
        Node filled = place.node;
        std::ranges::replace(filled.children, Node(), filler);
        if (filled.is(Construct::kAlternation) && filled != place.node)
          branches.push_back({place.replaced(filled), single.own_texts});
        if (filled.empty()) patterns.push_back({place.replaced(filler), single.own_texts});
        return false;
      });
    }
    for (auto [feature, variants] :
         {std::pair("empty text", &texts), std::pair("empty branch", &branches),
          std::pair("empty pattern", &patterns)}) {
      const auto differs = [&](const Differences& outcome) {
        return find_family(outcome, shrunk_.difference.kind) != nullptr;
      };
      if (choices_.contains({feature}) && std::ranges::any_of(evaluate(*variants), differs))
        optional_.insert({feature});
    }
    // If the bug goes once the empty pattern is a letter, the real need is "can match empty".
    const auto solid = [&](Case variant) {
      const Node& letter = variant.query.patterns.front();
      if (!letter.is(Construct::kLiteral)) return false;
      std::string filled;
      for (const std::string_view line : lines_of(single.text().content))
        filled.append(1, static_cast<char>(letter.value)).append(line);
      if (single.query.offset == 0 && !filled.empty())
        variant.own_texts.push_back({filled, single.text().name});
      name_files_apart(variant);
      return find_family(evaluate_({&variant, 1}).front(), shrunk_.difference.kind) != nullptr;
    };
    if (choices_.contains({"empty pattern"}) && std::ranges::any_of(patterns, solid)) {
      optional_.insert({"empty pattern"});
    } else if (optional_.contains({"empty pattern"}))
      choices_[kCanMatchEmpty] = {kCanMatchEmpty};
  }

  void find_laws(Cause& cause) const {
    for (const Law& law : laws()) {
      if (law.keeps == Keeps::kCaptures && is_cured(shrunk_.single, law.name, dialects_, evaluate_))
        cause.cures.emplace_back(law.name);
    }
    if (!cause.cures.empty()) cause.cover.avoided_by = cause.cures.front();
  }

  // A mistake can explain one wrong answer by chance, so `acts_as` must also predict the answers on
  // similar texts. Each flag under which it predicts wrongly is ruled out of the cover.
  void find_mistakes(Cause& cause) const {
    Case around{shrunk_.single.query, texts_around(shrunk_.single, dialects_)};
    name_files_apart(around);
    Cover& cover = cause.cover;
    for (const std::string& mistake : mistakes_in(around.query)) {
      if (!is_cured(shrunk_.single, mistake, dialects_, evaluate_)) continue;
      cause.cures.push_back(mistake);
      if (cover.acts_as.empty() && is_cured(around, mistake, dialects_, evaluate_))
        cover.acts_as = mistake;
    }
    for (const std::string& flag : cover.acts_as.empty() ? Strings() : dialects_.flags) {
      Case flagged = around;
      dialects_.add_flag(flagged.query, flag);
      if (!is_cured(flagged, cover.acts_as, dialects_, evaluate_))
        cover.needs.add({{.name = flag, .sort = Feature::Sort::kSomewhere, .absent = true}});
    }
  }

  const DifferingCase& shrunk_;
  const DialectPair& dialects_;
  const Evaluate& evaluate_;
  Features features_;
  std::map<Feature, Need, decltype(&alphabetically)> choices_{alphabetically};
  std::set<Feature, decltype(&alphabetically)> optional_{alphabetically};
};

}  // namespace

Cause find_cause(const DifferingCase& shrunk, const DialectPair& dialects,
                 const Evaluate& evaluate) {
  return Experimenter(shrunk, dialects, evaluate).run();
}

}  // namespace harness
