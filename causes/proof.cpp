#include "causes/proof.hpp"

#include <fmt/core.h>

#include "shrinkers/edits.hpp"

namespace harness {
namespace {

constexpr std::string_view kAs = " as ";
constexpr std::string_view kNothing = "nothing";
constexpr std::string_view kCaseSensitive = "case-sensitive";

// Each thing that the node could be taken for, by name.
std::vector<std::pair<std::string_view, Node>> mistakings_of(const Node& node, bool in_class) {
  using enum Construct;
  std::vector<std::pair<std::string_view, Node>> others;
  if (node.is(Shape::kList)) return others;
  if (!in_class && node.children.empty() && !node.is(kLiteral)) {
    others.emplace_back(kNothing, Node());
    others.emplace_back(name(kFail), make(kNotLookahead, Node()));
  }
  // Another spelling of a character means the same, and so is no mistake.
  for (Node& sibling :
       node.is(Shape::kCharacter) ? std::vector<Node>() : siblings_of(node, in_class))
    others.emplace_back(name(sibling.construct), std::move(sibling));
  if (!in_class && (node.children.empty() || node.is(Shape::kClass)))
    others.emplace_back(kCaseSensitive,
                        Node{.construct = kFlagGroup, .text = "-i", .children = {node}});
  return others;
}

void mistake_below(Node& node, bool in_class, std::string_view from, std::string_view to) {
  for (Node& child : node.children)
    mistake_below(child, in_class || node.is(Shape::kClass), from, to);
  if (name(node.construct) != from) return;
  for (auto& [word, other] : mistakings_of(node, in_class)) {
    if (word == to) return void(node = std::move(other));
  }
}

}  // namespace

std::string form_key(const Case& single, const DialectPair& dialects) {
  const Unicode& unicode = *dialects.unicode;
  const std::u32string alphabet = alphabet_of(single, dialects);
  const std::u32string in_pattern = alphabet_of({single.query, {Text()}}, dialects);
  const auto place_of = [&](char32_t character) { return alphabet.find(character); };
  std::string kinds;
  Renaming renaming;
  for (const char32_t character : alphabet) {
    const bool literal_letter = category(character)[0] == 'L' && has(in_pattern, character);
    if (is_stray(character) || (character < 0x80 && !literal_letter)) continue;
    // A private-use character stands for it, and its kind says which others it folds with.
    renaming[character] = static_cast<char32_t>(0xf0000 + place_of(character));
    size_t folds_with = place_of(character);
    for (const char32_t other : unicode.fold_group(character))
      folds_with = std::min(folds_with, place_of(other));
    kinds += fmt::format("{}{}{}{}{} ", category(character), encode({&character, 1}).size(),
                         character_class(character, unicode), unicode.expansion(character).size(),
                         folds_with);
  }
  Case general = renamed(single, dialects, renaming);
  general.query.reference_patterns.clear();
  return kinds + general.query.law + dialects.store(general).key();
}

Strings mistakes_in(const Query& query) {
  Strings mistakes;
  any_place(query, [&](const Place& place) {
    for (const auto& [word, other] : mistakings_of(place.node, place.in_class)) {
      std::string mistake = std::string(name(place.node.construct)).append(kAs).append(word);
      // What an engine does with `a{1}?` says nothing of other lazy repeats.
      const bool idle = place.node.is(Shape::kRepeat) ||
                        (word == kCaseSensitive && !query.flags.has("ignore-case"));
      if (!idle && !has(mistakes, mistake)) mistakes.push_back(std::move(mistake));
    }
    return false;
  });
  return mistakes;
}

bool is_mistake(std::string_view words) {
  const auto parts = split(words, kAs);
  return parts.size() == 2 && construct_named(parts[0]) &&
         (construct_named(parts[1]) || parts[1] == kNothing || parts[1] == kCaseSensitive);
}

bool mistake_applies(const Cover& cover, const Features& features) {
  return !cover.acts_as.empty() && std::ranges::all_of(cover.needs.needs(), [&](const Need& need) {
    return is_about_text(need[0]) || is_met(need, features);
  });
}

Query mistaken(Query query, std::string_view mistake, const DialectPair& dialects) {
  const auto parts = split(mistake, kAs);
  for (Node& pattern : query.patterns) {
    mistake_below(pattern, false, parts[0], parts[1]);
    tidy(pattern, dialects.wrapper);
  }
  return query;
}

}  // namespace harness
