#include "shrinkers/cause.hpp"

#include <map>
#include <set>
#include <utility>

#include "model/laws.hpp"
#include "shrinkers/edits.hpp"
#include "shrinkers/order.hpp"

namespace harness {
namespace {

// Features of one sort can stand in for each other.
int sort_of(std::string_view feature) {
  if (feature.ends_with(" in text")) return 0;
  if (feature.ends_with(" in pattern")) return 1;
  return feature.find(" inside ") == std::string_view::npos ? 2 : 3;
}

Strings lacking(const Strings& from, const Strings& others) {
  Strings only;
  std::ranges::set_difference(from, others, std::back_inserter(only));
  return only;
}

class Experimenter {
 public:
  Experimenter(const Failure& shrunk, const Grammar& grammar, const Evaluate& evaluate)
      : shrunk_(shrunk),
        grammar_(grammar),
        evaluate_(evaluate),
        telling_(grammar.features(shrunk.single).telling) {
    for (const std::string& feature : telling_) choices_[feature] = {feature};
  }

  Cause run() {
    Cause cause{{family(shrunk_.difference.kind), {}, {}}};
    // Each try of a hang costs a deadline, and a crash is not made a wrong answer by rewriting.
    if (shrunk_.difference.kind != Kind::kHang) {
      vary_constructs();
      cause.varies = vary_characters();
      cause.cures = find_cures();
      if (!cause.cures.empty()) cause.cover.avoided_by = cause.cures.front();
    }
    vary_emptiness();
    Strings needs;
    for (const auto& [feature, choices] : choices_) {
      if (!optional_.contains(feature)) needs.push_back(join(choices, " | "));
    }
    cause.cover.allows.assign(optional_.begin(), optional_.end());
    widen(needs, cause.cover);
    cause.cover.needs = Condition(needs);
    return cause;
  }

 private:
  std::vector<Differences> evaluate(std::vector<Case>& variants) const {
    std::erase_if(variants, [&](Case& variant) { return !make_runnable(variant.query, grammar_); });
    return variants.empty() ? std::vector<Differences>() : evaluate_(variants);
  }

  // The more particular a cause's needs, the less likely that a second bug has them all, and the
  // more
  // it may cover. One that needs little is held to its least length, which the second may lack.
  void widen(Strings& needs, Cover& cover) const {
    const auto particular = std::ranges::count_if(
        needs, [](const std::string& need) { return !is_scaffolding(split(need, " | ").front()); });
    if (particular > 0 || needs.size() > 2) cover.allows.emplace_back(kScaffolding);
    if (std::ranges::any_of(needs, is_about_size)) {
      // Any of a great many patterns can reach the far end of a text, and no one law suits them
      // all.
      cover.avoided_by.clear();
      std::erase_if(needs, [](const std::string& need) {
        return std::ranges::any_of(split(split(need, " | ").front(), " inside "), is_scaffolding);
      });
      return;
    }
    if (particular > 1) return;
    const Features features = grammar_.features(shrunk_.single);
    if (features.has("2 characters"))
      needs.emplace_back(features.has("3 characters") ? "3 characters" : "2 characters");
  }

  // The variant is the same bug, so what it has in place of a need also meets that need.
  void admit(const Case& variant) {
    const Strings theirs = grammar_.features(variant).telling;
    const Strings added = lacking(theirs, telling_);
    for (const std::string& lost : lacking(telling_, theirs)) {
      for (const std::string& gained : added) {
        if (sort_of(gained) == sort_of(lost) && (gained[0] == '`') == (lost[0] == '`') &&
            !has(choices_[lost], gained))
          choices_[lost].push_back(gained);
      }
    }
  }

  void vary_constructs() {
    std::vector<Case> variants;
    any_place(shrunk_.single.query, [&](const Place& place) {
      if (place.node.is(Construct::kLiteral) || place.node.is(Construct::kGroup)) return false;
      for (Node& sibling : siblings_of(place.node, place.in_class))
        variants.push_back({place.replaced(std::move(sibling)), shrunk_.single.own_texts});
      const Node& node = place.node;
      if (node.is(Construct::kRepeat) && !node.is_counted() && node.limit == 1) {
        variants.push_back({place.replaced(make(Construct::kAlternation, node.body(), Node())),
                            shrunk_.single.own_texts});
      }
      return variants.size() > 60;
    });
    const Difference& old = shrunk_.difference;
    const auto outcomes = evaluate(variants);
    for (size_t i = 0; i < variants.size(); ++i) {
      const Difference* found = find_family(outcomes[i], old.kind);
      if (found == nullptr) continue;
      const bool same = found->engine == old.engine && found->reference == old.reference;
      // A negation, such as \B for \b, shows the same mistake the other way round.
      const bool mirrored = found->engine == old.reference && found->reference == old.engine;
      if (same || mirrored) admit(variants[i]);
    }
  }

  std::string vary_characters() {
    constexpr std::u32string_view kKinds = U"qQ7+ _\né×\xa0٣\u0301あ€😀";
    const std::u32string alphabet = alphabet_of(shrunk_.single, grammar_);
    if (alphabet.empty()) return "";
    // The least plain character is the one that may be needed.
    const char32_t from = std::ranges::max(alphabet, {}, rank_of);
    std::vector<Case> variants;
    std::u32string tried;
    std::u32string others(kKinds);
    // If it is needed as itself, then perhaps so are others of its kind.
    for (char32_t other = 0; other < 0x80 && from < 0x80 && !has(kPlainCharacters, from); ++other) {
      if (character_class(other, *grammar_.unicode) == character_class(from, *grammar_.unicode) &&
          !has(others, other))
        others += other;
    }
    for (const char32_t to : others) {
      if (has(alphabet, to) || (to == '\n' && grammar_.search()) ||
          (to >= 0x80 && !grammar_.wide(shrunk_.single.query)))
        continue;
      Case variant =
          renamed(shrunk_.single, grammar_, keeping_case(from, to, alphabet, *grammar_.unicode));
      if (!make_runnable(variant.query, grammar_)) continue;
      variants.push_back(std::move(variant));
      tried += to;
    }
    const auto outcomes = evaluate(variants);
    std::u32string works;
    for (size_t i = 0; i < variants.size(); ++i) {
      const Difference* found = find_family(outcomes[i], shrunk_.difference.kind);
      if (found == nullptr || found->kind != shrunk_.difference.kind) continue;
      works += tried[i];
      admit(variants[i]);
    }
    if (!tried.empty() && works.size() + 1 >= tried.size())
      return works == tried ? "any character" : "nearly any character";
    return has(works, U'q') ? "any letter" : "";
  }

  // Emptiness is smallest, so it survives shrinking whether it is needed or not.
  void vary_emptiness() {
    const Case& single = shrunk_.single;
    const std::u32string fillers = alphabet_of(single, grammar_).substr(0, 2) + U"ab-";
    std::vector<Case> texts;
    std::vector<Case> branches;
    std::vector<Case> patterns;
    for (const char32_t filler : fillers) {
      texts.push_back({single.query, {Body(single, grammar_).with({&filler, 1})}});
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
      if (choices_.contains(feature) && std::ranges::any_of(evaluate(*variants), differs))
        optional_.insert(feature);
    }
    // If only patterns that can match nothing will do in place of the empty one, that is the need.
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
    if (choices_.contains("empty pattern") && std::ranges::any_of(patterns, solid)) {
      optional_.insert("empty pattern");
    } else if (optional_.contains("empty pattern"))
      choices_[std::string(kCanMatchEmpty)] = {std::string(kCanMatchEmpty)};
  }

  [[nodiscard]] Strings find_cures() const {
    Strings cures;
    for (const Law& law : laws()) {
      if (law.keeps == Keeps::kCaptures &&
          is_avoided(shrunk_.single, law.name, grammar_, evaluate_))
        cures.emplace_back(law.name);
    }
    return cures;
  }

  const Failure& shrunk_;
  const Grammar& grammar_;
  const Evaluate& evaluate_;
  Strings telling_;
  std::map<std::string, Strings> choices_;
  std::set<std::string> optional_;
};

}  // namespace

Cause plain_cause(Kind kind, const Features& features) {
  return {{family(kind), Condition(features.telling), {}}};
}

Cause find_cause(const Failure& shrunk, const Grammar& grammar, const Evaluate& evaluate) {
  return Experimenter(shrunk, grammar, evaluate).run();
}

bool is_avoided(const Case& single, std::string_view law, const Grammar& grammar,
                const Evaluate& evaluate) {
  Case variant = single;
  // An engine compared with itself is already being judged by a law.
  return single.query.law.empty() && step_around(variant.query, law, grammar) &&
         evaluate({&variant, 1}).front().empty();
}

bool was_brought_in(const Cause& cause, const Features& before) {
  Strings needs = cause.cover.needs.written();
  std::erase_if(needs, [&](const std::string& need) {
    const bool same_line_end =
        need.starts_with("newline in ") &&
        (before.has("carriage return in text") || before.has("carriage return in pattern"));
    return same_line_end || !is_easily_made(split(need, " | ").front());
  });
  return !Condition(needs).met_by(before);
}

std::string describe(const Cause& cause) {
  Strings needs = cause.cover.needs.written();
  const auto first = [](const std::string& need) {
    return std::string(split(need, " | ").front());
  };
  Strings shown;
  for (const std::string& need : needs) {
    // "a inside b" says all that "a" and "b" do.
    const bool implied = std::ranges::any_of(needs, [&](const std::string& other) {
      return sort_of(first(other)) == 3 && other != need &&
             has(split(first(other), " inside "), first(need));
    });
    if (implied || need.ends_with(" characters")) continue;
    const auto choices = split(need, " | ");
    const Strings some(choices.begin(),
                       choices.begin() + (choices.size() > 3 ? 1 : std::ssize(choices)));
    shown.push_back(join(some, " or ") + (choices.size() > some.size() ? " or the like" : ""));
  }
  if (shown.empty()) shown.emplace_back("only plain characters");
  if (!cause.varies.empty()) shown.push_back(cause.varies);
  return "needs: " + join(shown, "; ");
}

std::optional<Case> project(const Case& single, const Cause& cause, const Grammar& grammar) {
  Case bare = single;
  for (const std::string& flag : single.query.flags.names()) {
    if (!grammar.forced.has(flag) && !cause.cover.needs.names("flag " + flag))
      bare.query.flags.remove(flag);
  }
  const Node nothing;
  std::vector<const Node*> subtrees{&nothing};
  any_place(single.query, [&](const Place& place) {
    if (!place.in_class) subtrees.push_back(&place.node);
    return subtrees.size() >= 32;
  });
  std::ranges::stable_sort(subtrees, {}, [](const Node* node) { return weight_of(*node); });
  for (const Node* subtree : subtrees) {
    bare.query.patterns = {*subtree};
    if (!cause.cover.needs.met_by(grammar.features(bare)) || !make_runnable(bare.query, grammar))
      continue;
    if (bare.query == single.query) break;
    return bare;
  }
  return std::nullopt;
}

}  // namespace harness
