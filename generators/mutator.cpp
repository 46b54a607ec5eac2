#include "generators/mutator.hpp"

#include "generators/texts.hpp"
#include "model/cost.hpp"

namespace harness {
namespace {

// Coverage rewards size, and large cases are slow to run and to shrink.
constexpr size_t kMostMutantNodes = 40;
constexpr size_t kMostMutantTokens = 16;
constexpr size_t kLongestMutantText = 200;
// A pattern like `(a*)*b` takes years over a longer text, by design.
constexpr size_t kLongestRiskyText = 12;

rc::Random random_from(Dice& dice) { return {uint64_t{dice.below(UINT32_MAX)}}; }

size_t nodes_in(const Query& query) {
  size_t count = 0;
  for (const Node& pattern : query.patterns) walk(pattern, [&](const Node&) { ++count; });
  return count;
}

// Picks a random node that any pattern can replace, so none inside a class or a condition.
template <typename Tree>
Tree& some_part(Dice& dice, Tree& root) {
  Tree* place = &root;
  while (!place->children.empty() && !place->is(Shape::kClass) && !place->is(Shape::kCondition) &&
         !dice.one_in(3))
    place = &place->children[dice.below(place->children.size())];
  return *place;
}

}  // namespace

Alphabet Mutator::alphabet_for(Dice& dice, const Query& query) const {
  return draw_alphabet(dice, dialects_, query, characters_of(query, dialects_.wide(query)));
}

Case Mutator::fresh(Dice& dice) const {
  const uint64_t seed = dice.below(UINT32_MAX);
  Case drawn = generator_.at(seed, dice.below(UINT32_MAX));
  if (drawn.corpus == nullptr) return drawn;
  const Alphabet alphabet = alphabet_for(dice, drawn.query);
  return {drawn.query, make_texts(dice, dialects_, drawn.query, alphabet)};
}

void Mutator::edit_pattern(Dice& dice, Query& query) const {
  const Alphabet alphabet = alphabet_for(dice, query);
  PatternMaker maker(dice, dialects_, weighted_, query, alphabet);
  Node& pattern = query.patterns[dice.below(query.patterns.size())];
  if (dice.one_in(3)) {
    Node part = maker.part(dice.between(1, 4));
    Node& place = some_part(dice, pattern);
    place = dice.one_in(2) ? std::move(part)
                           : make(Construct::kSequence, std::move(place), std::move(part));
  } else {
    for (uint32_t left = 1 + dice.skewed(3); left > 0; --left) maker.mutate(pattern);
  }
  maker.finish(pattern);
}

void Mutator::graft(Dice& dice, Query& query, Node part) const {
  Node& pattern = query.patterns[dice.below(query.patterns.size())];
  Node& place = some_part(dice, pattern);
  switch (dice.below(4)) {
    case 0: place = std::move(part); break;
    case 1: place = make(Construct::kSequence, std::move(part), std::move(place)); break;
    case 2: place = make(Construct::kSequence, std::move(place), std::move(part)); break;
    default: place = make(Construct::kAlternation, std::move(place), std::move(part));
  }
  tidy(pattern, dialects_.wrapper);
}

// Drops a token, puts in those of a newly drawn template, or does both.
void Mutator::edit_template(Dice& dice, Query& query) const {
  Replacement tokens = query.replacement;
  const uint32_t kind = tokens.empty() ? 1 : dice.below(3);
  if (kind != 1) tokens.erase(tokens.begin() + dice.below(tokens.size()));
  if (kind != 0) {
    // This may also add the groups that the new tokens refer to.
    Case drawn{std::move(query)};
    kReplace.generate(drawn, dialects_, [&](uint32_t bound) { return dice.below(bound); });
    query = std::move(drawn.query);
    tokens.insert_range(tokens.begin() + dice.below(tokens.size() + 1), query.replacement);
  }
  const ReplacementSyntax& syntax = dialects_.engine.replacement_for(query.flags);
  if (const auto written = print(tokens, syntax); written && tokens.size() <= kMostMutantTokens)
    query.replacement = parse(*written, syntax);
}

void Mutator::edit_flags(Dice& dice, Query& query) const {
  if (dialects_.flags.empty()) return;
  const std::string& flag = dice.pick(dialects_.flags);
  // Never toggle `fixed`, which turns a regex into a literal string or the reverse.
  if (flag == "fixed") return;
  query.options().has(flag) ? query.turn_off(flag) : query.turn_on(flag);
  for (const auto& [option, needs] : dialects_.engine.flag_needs) {
    for (const std::string& needed : dialects_.engine.needed_by(option)) {
      if (query.flags.has(option)) query.flags.add(needed);
    }
  }
}

void Mutator::edit_texts(Dice& dice, Case& question) const {
  const Alphabet alphabet = alphabet_for(dice, question.query);
  std::vector<Text>& texts = question.own_texts;
  const size_t longest = std::ranges::any_of(question.query.patterns, may_explode)
                             ? kLongestRiskyText
                             : kLongestMutantText;
  for (Text& text : texts) {
    std::u32string characters = decode(text.content);
    const size_t at = dice.below(characters.size() + 1);
    const size_t size = dice.between(1, 3);
    std::string added;
    switch (dice.below(6)) {
      case 0: characters.erase(at, size); break;
      case 1: added = encode(characters.substr(at, size)); break;
      case 2: added = dice.pick(texts).content; break;
      case 3: alphabet.write(added, draw_character(dice, dialects_, alphabet.wide)); break;
      case 4: characters.erase(at, 1); [[fallthrough]];
      default: alphabet.write(added, dice.pick(alphabet.text));
    }
    // A NUL makes a file binary, which each tool treats in its own way.
    if (text.content.size() + added.size() <= longest && !(dialects_.search() && has(added, '\0')))
      characters.insert(at, decode(added));
    text.content = encode(characters);
  }
  question.query.offset = 0;
}

std::optional<Case> Mutator::settled(Dice& dice, Case changed, const Case& original) const {
  const Query& query = changed.query;
  if (nodes_in(query) > std::max(kMostMutantNodes, nodes_in(original.query))) return std::nullopt;
  const bool explosive = std::ranges::any_of(query.patterns, may_explode);
  // Flags decide which bytes a text may hold.
  const bool keep = dialects_.wide(query) == dialects_.wide(original.query) &&
                    query.flags.has("invalid-utf") == original.query.flags.has("invalid-utf");
  const Alphabet alphabet = alphabet_for(dice, query);
  std::vector<Text> texts = make_texts(dice, dialects_, query, alphabet);
  for (size_t i = 0; keep && i < std::min(texts.size(), changed.own_texts.size()); ++i) {
    std::string& old = changed.own_texts[i].content;
    if (old.size() <= (explosive ? kLongestRiskyText : kLongestMutantText) && dice.one_in(2))
      texts[i].content = std::move(old);
  }
  changed.own_texts = std::move(texts);
  changed.query.offset = 0;
  return changed;
}

Case Mutator::mutate(Dice& dice, const Case& original) const {
  const uint32_t kind = dice.below(16);
  Case changed = original;
  Query& query = changed.query;
  if (query.operation == &kReplace && dice.one_in(3)) {
    edit_template(dice, query);
    return changed;
  }
  if (kind < 1 || query.flags.has("fixed")) {
    edit_texts(dice, changed);
    return changed;
  }
  if (kind < 4) {
    changed = generator_.mutations_of(std::move(changed))(random_from(dice), 10).value();
    return nodes_in(changed.query) > kMostMutantNodes ? fresh(dice) : changed;
  }
  if (kind < 6) {
    edit_flags(dice, query);
  } else if (kind < 7 && !parts_.empty()) {
    graft(dice, query, dice.pick(parts_));
  } else if (kind < 8 && dialects_.same_dialect && !dialects_.self) {
    query.patterns[0] = misspell(dice, dialects_, query.patterns[0]);
  } else {
    edit_pattern(dice, query);
  }
  auto result = settled(dice, std::move(changed), original);
  return result ? std::move(*result) : fresh(dice);
}

Case Mutator::with_pattern(Dice& dice, const Case& original, Node pattern) const {
  Case changed = original;
  changed.query.patterns.front() = std::move(pattern);
  auto result = settled(dice, std::move(changed), original);
  return result ? std::move(*result) : fresh(dice);
}

Case Mutator::cross(Dice& dice, const Case& original, const Case& donor) const {
  Node part = some_part(dice, dice.pick(donor.query.patterns));
  // Dialects disagree on a name used twice, and on a reference to a group that is not there.
  const bool portable = dialects_.same_dialect || !any_node(part, [](const Node& node) {
                          return node.is(Construct::kNamedCapture) || node.refers_by_name() ||
                                 node.refers_by_number();
                        });
  if (!portable || original.query.flags.has("fixed") ||
      dialects_.wide(original.query) != dialects_.wide(donor.query))
    return mutate(dice, original);
  Case changed = original;
  graft(dice, changed.query, std::move(part));
  if (donor.query.flags.has("invalid-utf") == original.query.flags.has("invalid-utf")) {
    for (Text& text : changed.own_texts)
      text.content += dice.one_in(2) ? dice.pick(donor.own_texts).content : "";
  }
  auto result = settled(dice, std::move(changed), original);
  return result ? std::move(*result) : mutate(dice, original);
}

}  // namespace harness
