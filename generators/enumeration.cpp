#include "generators/enumeration.hpp"

#include "model/pattern/laws.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

constexpr size_t kMostAtoms = 64;
constexpr size_t kMostShortTexts = 4096;
// Sizes are counted until there are this many patterns. No run gets so far, and no count overflows.
constexpr uint64_t kEnoughPatterns = uint64_t{1} << 48U;

bool admits_alone(const DialectPair& dialects, Query query, Node pattern) {
  tidy(pattern, dialects.wrapper);
  query.patterns = {std::move(pattern)};
  return dialects.admits(query);
}

std::vector<Node> atoms_for(const DialectPair& dialects, const Query& query, const Strings& given) {
  using enum Construct;
  std::vector<Node> atoms;
  if (given.empty()) {
    atoms = {literal('a'), literal('b'), make(kDot), make(kStart), make(kEnd), make(kBoundary)};
    std::erase_if(atoms, [&](const Node& atom) { return !admits_alone(dialects, query, atom); });
  }
  if (given.size() > kMostAtoms)
    throw Error("exhaustive: {} atoms are over the limit of {}", given.size(), kMostAtoms);
  for (const std::string& text : given) {
    const Node& atom = atoms.emplace_back(parse(text, dialects.engine.syntax));
    if (!admits_alone(dialects, query, atom))
      throw Error("exhaustive: the two sides cannot both express the atom {}", in_quotes(text));
  }
  return atoms;
}

Node applied(Node unary, Node body) {
  unary.body() = std::move(body);
  return unary;
}

std::vector<Node> operators_for(const DialectPair& dialects, const Query& query) {
  using enum Construct;
  std::vector<Node> operators;
  for (const Construct kind : {kRepeat, kLazyRepeat, kPossessiveRepeat}) {
    operators.push_back(repeat(kind, {}, 0, kUnbounded));
    operators.push_back(repeat(kind, {}, 1, kUnbounded));
    operators.push_back(repeat(kind, {}, 0, 1));
  }
  operators.push_back(repeat(kRepeat, {}, 2, 2));
  for (const Construct group :
       {kCapture, kAtomic, kLookahead, kNotLookahead, kLookbehind, kNotLookbehind})
    operators.push_back(make(group, Node()));
  std::erase_if(operators, [&](const Node& unary) {
    return !admits_alone(dialects, query, applied(unary, literal('a')));
  });
  return operators;
}

// Shortest first, from the empty text on.
Strings short_texts(std::string_view letters, uint64_t length) {
  const std::u32string alphabet = decode(letters);
  if (alphabet.empty()) throw Error("exhaustive: `letters` needs at least one character");
  Strings texts{""};
  for (size_t shorter = 0; length > 0; --length) {
    for (const size_t end = texts.size(); shorter < end; ++shorter) {
      for (const char32_t& letter : alphabet)
        texts.push_back(texts[shorter] + encode({&letter, 1}));
      if (texts.size() > kMostShortTexts)
        throw Error(
            "exhaustive: there would be over {} texts; take fewer `letters` or a lower `length`",
            kMostShortTexts);
    }
  }
  return texts;
}

// The laws take turns, and one that does not apply to the pattern passes its turn on.
void choose_law_in_turn(const DialectPair& dialects, uint64_t number, Query& query) {
  for (size_t tried = 0; tried < laws().size(); ++tried) {
    query.law = laws()[(number + tried) % laws().size()].name;
    Query rewritten = query;
    if (rewrite(rewritten, query.law, dialects)) return;
  }
}

}  // namespace

Enumeration::Enumeration(const DialectPair& dialects, const EnumerationSpec& spec,
                         const Operation& operation)
    : dialects_(&dialects),
      query_{.patterns = {}, .flags = dialects.forced, .operation = &operation},
      // The third letter is outside \w. In a regex engine it also tries the dot and the anchors.
      letters_(spec.letters.value_or(dialects.search() ? "ab " : "ab\n")),
      length_(spec.length) {
  if (operation.generate != nullptr)
    throw Error(
        "exhaustive: the operation `{}` needs more than a pattern and a text, so it cannot be "
        "enumerated",
        operation.name);
  for (const std::string& flag : spec.flags) {
    if (dialects.constant.has(flag)) continue;
    if (!has(dialects.flags, flag) || belongs_to_an_operation(flag) || flag == "fixed")
      throw Error("exhaustive: `{}` is not a flag that both sides have for a regex", visible(flag));
    dialects.add_flag(query_, flag);
  }
  atoms_ = atoms_for(dialects, query_, spec.atoms);
  operators_ = operators_for(dialects, query_);
  if (operators_.empty())
    throw Error("exhaustive: the two sides have no repeat or group in common");
  const Strings texts = short_texts(letters_, length_);
  if (dialects.search()) {
    texts_ = {{join(texts, "\n") + "\n", std::string(kPlainFileName)}};
  } else {
    for (const std::string& text : texts) texts_.push_back({text});
  }
  count_patterns();
}

// A list nests only to the right, and a sequence has no empty part, so no pattern comes twice.
Enumeration::Operands Enumeration::operands_of(Root list) {
  const auto without = [](Roots roots, Root root) {
    return static_cast<Roots>(roots & ~(1U << root));
  };
  const Roots parts = list == kSequence ? without(kAnyRoot, kEmpty) : kAnyRoot;
  return {without(parts, list), parts};
}

void Enumeration::count_patterns() {
  counts_ = {{}, {1, atoms_.size(), 0, 0}};
  for (total_ = patterns_of_size(1); total_ < kEnoughPatterns;) {
    const size_t size = counts_.size();
    std::array<uint64_t, 4> row{};
    row[kItem] = operators_.size() * patterns_of_size(size - 1);
    for (const Root list : {kSequence, kAlternation}) {
      if (list == kAlternation && !dialects_->has(Construct::kAlternation)) continue;
      const auto [left, right] = operands_of(list);
      for (size_t first = 1; first + 1 < size; ++first)
        row[list] += count(left, first) * count(right, size - 1 - first);
    }
    counts_.push_back(row);
    total_ += patterns_of_size(size);
  }
}

uint64_t Enumeration::count(Roots roots, size_t size) const {
  uint64_t sum = 0;
  for (const Root root : {kEmpty, kItem, kSequence, kAlternation})
    sum += (roots >> root & 1U) * counts_[size][root];
  return sum;
}

Enumeration::Place Enumeration::place_of(uint64_t number) const {
  Place place{1, number % total_};
  while (place.rank >= patterns_of_size(place.size)) place.rank -= patterns_of_size(place.size++);
  return place;
}

Node Enumeration::pattern_at(Roots roots, Place place) const {
  for (const Root root : {kEmpty, kItem, kSequence}) {
    const uint64_t these = count(roots & 1U << root, place.size);
    if (place.rank < these)
      return root == kEmpty ? Node() : root == kItem ? item_at(place) : list_at(root, place);
    place.rank -= these;
  }
  return list_at(kAlternation, place);
}

Node Enumeration::item_at(Place place) const {
  if (place.size == 1) return atoms_[place.rank];
  return applied(operators_[place.rank % operators_.size()],
                 pattern_at(kAnyRoot, {place.size - 1, place.rank / operators_.size()}));
}

Node Enumeration::list_at(Root list, Place place) const {
  const auto [left, right] = operands_of(list);
  for (size_t first = 1;; ++first) {
    const size_t second = place.size - 1 - first;
    const uint64_t seconds = count(right, second);
    if (const uint64_t these = count(left, first) * seconds; place.rank >= these) {
      place.rank -= these;
      continue;
    }
    return make(list == kSequence ? Construct::kSequence : Construct::kAlternation,
                pattern_at(left, {first, place.rank / seconds}),
                pattern_at(right, {second, place.rank % seconds}));
  }
}

Case Enumeration::at(uint64_t number) const {
  Query query = query_;
  Node& pattern = query.patterns.emplace_back(pattern_at(kAnyRoot, place_of(number)));
  tidy(pattern, dialects_->wrapper);
  // Parts that both sides have can still make a whole that one lacks, such as `(?:a*)*` where there
  // are no groups. It keeps its number, and the first atom is asked in its place.
  if (!dialects_->admits(query)) pattern = atoms_.front();
  if (dialects_->self) choose_law_in_turn(*dialects_, number, query);
  return {std::move(query), texts_};
}

std::string Enumeration::describe() const {
  const auto spelt = [&](const Node& part) { return print(part, dialects_->engine.syntax); };
  Strings atoms;
  Strings operators{"xy"};
  if (dialects_->has(Construct::kAlternation)) operators.emplace_back("x|y");
  for (const Node& atom : atoms_) atoms.push_back(spelt(atom));
  for (const Node& unary : operators_) operators.push_back(spelt(applied(unary, literal('x'))));
  return fmt::format(
      "exhaustive: the atoms are {} and the operators {}; the texts are all of up to {} from {}",
      join(atoms, " "), join(operators, " "), counted(length_, "character"), in_quotes(letters_));
}

}  // namespace harness
