#include "causes/cause.hpp"

#include "causes/mistakes.hpp"
#include "model/pattern/laws.hpp"
#include "shrinkers/edits.hpp"
#include "shrinkers/order.hpp"

namespace harness {

Cause plain_cause(Kind kind, const Features& features) {
  return {{family(kind), Condition(features.telling), {}}};
}

bool apply_cure(Query& query, std::string_view cure, const DialectPair& dialects) {
  // An engine compared with itself is already being judged by a law.
  if (cure.empty() || !query.law.empty()) return false;
  return is_mistake(cure) ? imitate(query, cure, dialects) : step_around(query, cure, dialects);
}

bool cut_below_size(Case& single, const Cover& cover) {
  for (const Need& need : cover.needs.needs()) {
    if (!need[0].is(Feature::Sort::kBytes) || single.query.offset > 0) continue;
    std::u32string characters = decode(single.text().content);
    // Keep size/12 characters at each end: even at 4 bytes each, that is under 3/4 of the size.
    const size_t end = need[0].size / 12;
    if (characters.size() <= 2 * end) return false;
    single.text().content = encode(characters.erase(end, characters.size() - 2 * end));
    return true;
  }
  return false;
}

bool is_cured(Case single, std::string_view cure, const DialectPair& dialects,
              const Evaluate& evaluate) {
  return apply_cure(single.query, cure, dialects) && evaluate({&single, 1}).front().empty();
}

bool was_brought_in(const Cause& cause, const Features& before) {
  const bool had_line_end = before.has_character("carriage return");
  return std::ranges::any_of(cause.cover.needs.needs(), [&](const Need& need) {
    return is_easily_made(need[0]) && !is_met(need, before) &&
           !(had_line_end && need[0].name == "newline");
  });
}

std::string describe(const Cause& cause) {
  const std::vector<Need>& needs = cause.cover.needs.needs();
  Strings shown;
  for (const Need& need : needs) {
    // A need such as "a inside b" implies "a" and "b", so those are not shown.
    const bool implied = std::ranges::any_of(needs, [&](const Need& other) {
      return other[0] != need[0] && has(other[0].parts(), need[0]);
    });
    if (implied || need[0].is(Feature::Sort::kCharacters) || need[0].absent) continue;
    shown.push_back(need.size() > 3 ? need[0].written() + " or the like"
                                    : join(written(need), " or "));
  }
  if (shown.empty()) shown.emplace_back("only plain characters");
  if (!cause.varies.empty()) shown.push_back(cause.varies);
  if (!cause.cover.acts_as.empty()) shown.push_back("it treats " + cause.cover.acts_as);
  return "needs: " + join(shown, "; ");
}

std::optional<Case> smallest_part_with_needs(const Case& single, const Cause& cause,
                                             const DialectPair& dialects) {
  Case bare = single;
  const Flags options = single.query.options();
  for (const std::string& flag : options.names()) {
    if (!dialects.forced.has(flag) && !cause.cover.needs.names({flag, Feature::Sort::kFlag}))
      bare.query.turn_off(flag);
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
    if (!cause.cover.needs.met_by(dialects.features(bare)) || !make_runnable(bare.query, dialects))
      continue;
    if (bare.query == single.query) break;
    return bare;
  }
  return std::nullopt;
}

}  // namespace harness
