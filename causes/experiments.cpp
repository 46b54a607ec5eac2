#include "causes/experiments.hpp"

#include "causes/variants.hpp"
#include "shrinkers/symptom.hpp"

namespace harness {
namespace {

// Features of one sort can stand in for each other.
bool same_sort(const Feature& one, const Feature& other) {
  return one.sort == other.sort && one.is_raw() == other.is_raw();
}

// A negation, such as `\B` for `\b`, shows the same bug with the two answers the other way round.
bool shows_the_same(const Difference& old, const Difference& found) {
  return keeps_symptom(old, found) ||
         (is_wrong_answer(old.kind) && found.engine == old.reference &&
          found.reference == old.engine && found.in_base == old.in_base);
}

// Each telling feature of the form, with those that took its place in a variant with the same bug.
Condition find_needs(const DifferingCase& form, const DialectPair& dialects,
                     const Evaluate& evaluate) {
  const std::vector<Feature> own = dialects.features(form.single).telling;
  std::vector<Need> needs;
  needs.reserve(own.size());
  for (const Feature& feature : own) needs.push_back({feature});
  const std::vector<Case> variants = variants_of(form.single, dialects);
  const std::vector<Differences> outcomes = evaluate(variants);
  for (size_t i = 0; i < variants.size(); ++i) {
    if (outcomes[i].empty() || !shows_the_same(form.difference, outcomes[i].front())) continue;
    const std::vector<Feature> theirs = dialects.features(variants[i]).telling;
    for (Need& need : needs) {
      for (const Feature& other : has(theirs, need[0]) ? std::vector<Feature>() : theirs) {
        if (same_sort(other, need[0]) && !has(own, other) && !has(need, other))
          need.push_back(other);
      }
    }
  }
  Condition condition;
  for (Need& need : needs) condition.add(std::move(need));
  return condition;
}

// The feature with each lookaround in it negated: "lookahead" for "not-lookahead".
Feature with_opposite_looks(Feature feature) {
  for (std::string* word : {&feature.name, &feature.outer}) {
    if (word->starts_with("look")) {
      word->insert(0, "not-");
    } else if (word->starts_with("not-look")) {
      word->erase(0, 4);
    }
  }
  return feature;
}

bool is_one_letter(const Feature& feature) {
  const std::string& name = feature.name;
  return name.size() == 3 && name[0] == '`' && isalpha(static_cast<unsigned char>(name[1])) != 0;
}

// The needs without what the bug's other forms are likely to lack. `(?=a)|` and `(?!a)?b` both have
// a lookaround, and differ in the rest.
Condition loosened(const Condition& exact) {
  const auto any_need = [&](const auto& test) {
    return std::ranges::any_of(exact.needs(), [&](const Need& need) { return test(need[0]); });
  };
  // An operation has many bugs, so it does not make the common constructs beside it dispensable.
  const bool uncommon = any_need([](const Feature& feature) {
    return !is_common(feature) && !belongs_to_an_operation(feature.name);
  });
  const bool construct = any_need([](const Feature& feature) {
    return !is_common(feature) && !feature.is_about_characters() &&
           !feature.is(Feature::Sort::kFlag);
  });
  Condition loose;
  for (Need need : exact.needs()) {
    const Feature first = need[0];
    // A construct that fails on several kinds of character needs no one of them.
    const bool any_kind = construct && (need.size() > 1 || first.name == "beyond Latin-1");
    // "`k` in pattern" comes with the Kelvin sign, and "`L` in pattern" with a broken `\p{L}`.
    const bool letter = exact.needs().size() > 2 && is_one_letter(first);
    if (first.is_about_characters() ? any_kind || letter || is_common(first)
                                    : first.name == "empty text" || first == Feature{"group"} ||
                                          (uncommon && is_common(first)))
      continue;
    for (const Feature& feature : Need(need)) {
      if (const Feature opposite = with_opposite_looks(feature); !has(need, opposite))
        need.push_back(opposite);
    }
    loose.add(std::move(need));
  }
  return loose;
}

// Whether the mistake gives the engine's answer on each text of the case.
bool predicts(const std::string& mistake, const Case& around, const Differences& differences,
              const DialectPair& dialects, const Specify& specify) {
  const Query misread = mistaken(around.query, mistake, dialects);
  for (size_t i = 0; i < around.own_texts.size(); ++i) {
    const Text& text = around.own_texts[i];
    const auto differs = std::ranges::find(differences, i, &Difference::text);
    const Answer given =
        differs == differences.end() ? specify(around.query, text) : differs->engine;
    const Answer predicted = specify(misread, text);
    if (predicted != given && predicted.decided() && given.decided()) return false;
  }
  return true;
}

// A mistake can explain one answer by chance, so it must also predict those on similar texts. Each
// flag under which it predicts wrongly is ruled out of the cover.
void find_mistake(const DifferingCase& form, const DialectPair& dialects, const Evaluate& evaluate,
                  const Specify& specify, Cover& cover) {
  const auto& [single, difference] = form;
  Case around{single.query, texts_around(single, dialects)};
  name_files_apart(around);
  const auto holds_on = [&](const std::string& mistake, const Case& texts) {
    return predicts(mistake, texts, evaluate({&texts, 1}).front(), dialects, specify);
  };
  for (const std::string& mistake : mistakes_in(single.query)) {
    if (specify(mistaken(single.query, mistake, dialects), single.text()) != difference.engine ||
        !holds_on(mistake, around))
      continue;
    cover.acts_as = mistake;
    for (const std::string& flag : dialects.flags) {
      Case flagged = around;
      dialects.add_flag(flagged.query, flag);
      if (dialects.missing_flag(flagged.query).empty() && !holds_on(mistake, flagged))
        cover.needs.add({{.name = flag, .sort = Feature::Sort::kSomewhere, .absent = true}});
    }
    return;
  }
}

}  // namespace

Cover find_cover(const DifferingCase& form, const DialectPair& dialects, const Evaluate& evaluate,
                 const Specify& specify) {
  const Difference& difference = form.difference;
  Cover cover = plain_cover(difference.kind, dialects.features(form.single));
  cover.of_reference = difference.wrong == Wrong::kReference;
  // For a hang, each experiment would wait out a deadline.
  if (cover.family == Kind::kHang) return cover;
  cover.needs = find_needs(form, dialects, evaluate);
  // The needs of a crash say which cases a fuzzer avoids, so they stay exact.
  if (cover.family != Kind::kCrash) cover.needs = loosened(cover.needs);
  // A bug that needs a long text shows on none of the short ones around it.
  if (is_wrong_answer(difference.kind) && blames_engine(difference.wrong) && !dialects.self &&
      form.single.text().content.size() < kLongText * 3 / 4)
    find_mistake(form, dialects, evaluate, specify, cover);
  return cover;
}

void check_mistake(Cover& cover, std::span<const Case> cases, std::span<const Differences> outcomes,
                   const DialectPair& dialects, const Specify& specify) {
  for (size_t i = 0; i < cases.size(); ++i) {
    if (!outcomes[i].empty() || !mistake_applies(cover, dialects.features(cases[i].only(0))))
      continue;
    if (!predicts(cover.acts_as, cases[i], {}, dialects, specify)) return drop_mistake(cover);
  }
}

}  // namespace harness
