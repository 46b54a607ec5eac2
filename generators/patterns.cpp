#include "generators/patterns.hpp"

#include <utility>

#include "generators/flag_targets.hpp"
#include "model/pattern/class_algebra.hpp"

namespace harness {
namespace {

using enum Construct;

// Common constructs have the most optimisations behind them, and so the most bugs.
size_t weight(Construct construct) {
  if (is_extended_operator(construct)) return 0;  // they come with their class
  switch (construct) {
    case kSequence:
    case kLiteral:
    case kRaw: return 0;
    case kRepeat: return 14;
    case kAlternation:
    case kCapture: return 10;
    case kLazyRepeat:
    case kClass: return 8;
    case kPossessiveRepeat:
    case kAtomic:
    case kNotClass:
    case kDot:
    case kLookahead:
    case kBackreference:
    case kBoundary: return 5;
    case kNotLookahead:
    case kLookbehind:
    case kNotBoundary:
    case kStart:
    case kEnd:
    case kCall:
    case kRange:
    case kExtendedClass:
    case kFlagSetting: return 3;
    case kNotLookbehind:
    case kGroup:
    case kFlagGroup:
    case kHexEscape:
    case kCategory:
    case kWord:
    case kNotWord:
    case kNotSpace:
    case kNotDigit:
    case kTextEnd:
    case kLastLineEnd:
    case kNotNestedClass:
    case kClassString:
    case kIntersection:
    case kDifference:
    case kPosix: return 2;
    default: return 1;
  }
}

// A dialect's own constructs are drawn as one, which gets likelier the more of them there are.
size_t own_weight(const DialectPair& dialects, bool group) {
  const auto shared = [&](const auto& own) {
    return own.second.group == group && dialects.reference.syntax.own.contains(own.first);
  };
  return static_cast<size_t>(std::ranges::count_if(dialects.engine.syntax.own, shared) + 1) / 2;
}

bool allows_shared_names(const DialectPair& dialects, const Query& query) {
  return dialects.same_dialect &&
         (query.flags.has("dupnames") || dialects.engine.topics.contains("duplicate-names"));
}

bool is_leaf(Construct construct) {
  return shape(construct) != Shape::kList && shape(construct) < Shape::kGroup;
}

constexpr std::array<std::string_view, 4> kComments{"", "c", " # ", "(["};
constexpr std::array<std::string_view, 4> kVerbs{"COMMIT", "PRUNE", "SKIP", "THEN"};
// Each count is near where a counter, an unrolling or a table changes size.
constexpr std::array<uint32_t, 12> kLargeCounts{4, 5, 8, 9, 16, 17, 32, 33, 64, 127, 255, 257};

}  // namespace

std::vector<Construct> weighted_constructs(const DialectPair& dialects) {
  std::vector<Construct> weighted;
  for (const ConstructInfo& info : kConstructs) {
    const bool nameless = positive(info.construct) == kProperty && dialects.properties.empty();
    const bool letterless = make(info.construct).sets_flags() && dialects.inline_flags.empty();
    if (dialects.has(info.construct) && !nameless && !letterless) {
      const bool own = info.construct == kOwnAtom || info.construct == kOwnGroup;
      weighted.insert(
          weighted.end(),
          own ? own_weight(dialects, info.construct == kOwnGroup) : weight(info.construct),
          info.construct);
    }
  }
  return weighted;
}

PatternMaker::PatternMaker(Dice& dice, const DialectPair& dialects,
                           const std::vector<Construct>& weighted, const Query& query,
                           const Alphabet& alphabet)
    : dice_(dice),
      dialects_(dialects),
      weighted_(weighted),
      alphabet_(alphabet),
      extended_(dialects.on(query, "extended")),
      dense_(dice.one_in(2)),
      shares_names_(dice.one_in(2) && allows_shared_names(dialects, query)) {
  if (dialects.has(kRepeat) && dice.one_in(2)) wrappers_.add(kRepeat);
  if (dialects.has(kAlternation) && dice.one_in(4)) wrappers_.add(kAlternation);
  uint32_t left = weighted.empty() ? 0 : dice.between(2, 8);
  for (const std::string& flag : query.flags.names()) {
    if (left == 0 || dice.one_in(2)) continue;
    const std::span<const Construct> changed = constructs_changed_by(flag);
    if (changed.empty()) continue;
    if (const Construct construct = dice.pick(changed); dialects.has(construct)) {
      add_to_palette(construct);
      --left;
    }
  }
  for (; left > 0; --left) add_to_palette(dice.pick(weighted));
  if (algebra_) add_class_algebra();
  // What these constructs do wrong often shows only in a group that they should have restored.
  const bool keeps_state =
      std::ranges::any_of(std::span(wrappers_.items).first(wrappers_.size), [](Construct outer) {
        return shape(outer) == Shape::kLook || shape(outer) == Shape::kCondition ||
               outer == kAtomic;
      });
  if (keeps_state && dialects.has(kCapture) && dice.one_in(2)) wrappers_.add(kCapture);
  // Engines compile each mix of class members differently, so one case in three gets more kinds.
  if (!dice.one_in(3)) return;
  for (uint32_t tries = weighted.empty() ? 0 : 16; tries > 0 && members_.size < 3; --tries) {
    const Construct construct = dice.pick(weighted);
    if (fits_in_class(construct) && shape(construct) != Shape::kCharacter) members_.add(construct);
  }
  const Construct bracket = dice.one_in(2) ? kClass : kNotClass;
  if (dense_ && dialects.has(bracket)) leaves_.add(bracket);
}

void PatternMaker::add_to_palette(Construct construct) {
  algebra_ |= is_class_algebra(construct);
  if (shape(construct) == Shape::kCharacter) return escapes_.add(construct);
  if (shape(construct) == Shape::kAssertion) anchors_.add(construct);
  if (fits_in_class(construct)) members_.add(construct);
  if (shape(construct) != Shape::kMember) {
    (is_leaf(construct) ? leaves_ : wrappers_).add(construct);
  } else if (dialects_.has(kClass)) {
    leaves_.add(kClass);
  }
}

Construct PatternMaker::draw(bool leaf) {
  const Palette& palette = leaf ? leaves_ : wrappers_;
  return palette.items[dice_.below(palette.size)];
}

Node PatternMaker::part(uint32_t size) {
  if (size <= 1) return atom();
  if (size > 3 && wrappers_.size > 1 && dice_.one_in(12)) return tower(std::min(size, 7U) - 1);
  if (size > 2 && dice_.one_in(12)) return loop_and_successor(size);
  if (size > 2 && anchors_.size > 0 && dice_.one_in(6))
    return inner_anchor(anchors_.items[dice_.below(anchors_.size)], size);
  if (wrappers_.size == 0 || dice_.below(size + 3) >= (dense_ ? 6 : 4)) return sequence(size);
  return build(draw(false), size);
}

Node PatternMaker::atom() {
  if (leaves_.size > 0 && dice_.below(5) < (dense_ ? 3 : 2)) return build(draw(true), 1);
  if (!alphabet_.words.empty() && !dice_.one_in(3)) return word(dice_.pick(alphabet_.words));
  return character(dice_.pick(alphabet_.pattern), false);
}

Node PatternMaker::word(std::u32string_view characters) {
  Node sequence;
  sequence.children.reserve(characters.size());
  for (const char32_t value : characters) sequence.children.push_back(character(value, false));
  return sequence;
}

Node PatternMaker::spelt(Construct construct) {
  const size_t spellings = dialects_.engine.syntax.of(construct).size();
  const bool plain = spellings < 2 || !dice_.one_in(4);
  return {.construct = construct,
          .spelling = static_cast<uint8_t>(plain ? 0 : dice_.below(spellings))};
}

Node PatternMaker::character(char32_t value, bool in_class) {
  // A non-ASCII byte, or a blank that `extended` would drop, must be escaped to match itself.
  const bool must_escape =
      (!alphabet_.wide && value >= 0x80) || (extended_ && holds("# \t\n\v\f\r", value));
  if (!must_escape && (escapes_.size == 0 || dice_.one_in(2))) return literal(value);
  Node node{.construct = must_escape ? kHexEscape : escapes_.items[dice_.below(escapes_.size)],
            .value = value};
  const Syntax& syntax = dialects_.engine.syntax;
  const auto& spellings = syntax.of(node.construct);
  std::string written;
  for (size_t left = spellings.size(), first = dice_.below(left); left > 0; --left) {
    node.spelling = static_cast<uint8_t>((first + left) % spellings.size());
    if (syntax.write(spellings[node.spelling], node, in_class, written) &&
        (dialects_.same_spelling || dialects_.reference.syntax.can_write(node, in_class))) {
      return node;
    }
  }
  return literal(must_escape ? 'a' : value);
}

Node PatternMaker::build(Construct construct, uint32_t size) {
  switch (shape(construct)) {
    case Shape::kList: return construct == kSequence ? sequence(size) : alternation(size);
    case Shape::kSet: return set(construct);
    case Shape::kClass: return construct == kExtendedClass ? extended_class() : bracket(construct);
    case Shape::kCondition: return condition(construct, size);
    case Shape::kGroup:
    case Shape::kLook:
    case Shape::kRepeat: {
      if (positive(construct) == kLookbehind) return around(construct, lookbehind_body(size - 1));
      const bool empty = dice_.one_in(16);
      Node body = empty ? Node() : part(size - 1);
      // Repeats stacked on repeats soon do nothing but reach the engines' limits.
      const bool stacked = shape(construct) == Shape::kRepeat && body.is(Shape::kRepeat) &&
                           (!body.body().children.empty() || dice_.one_in(2));
      return stacked ? body : around(construct, std::move(body));
    }
    default: break;
  }
  if (construct == kVerb) return verb();
  Node node = spelt(construct);
  has_references_ |= node.is(Shape::kReference);
  if (construct == kFlagSetting) node.text = flag_letters();
  if (construct == kComment) node.text = dice_.pick(kComments);

  return node;
}

Node PatternMaker::around(Construct construct, Node body) {
  if (shape(construct) == Shape::kRepeat) return repetition(construct, std::move(body));
  Node group = construct == kOwnGroup ? set(construct) : spelt(construct);
  if (construct == kFlagGroup) group.text = flag_letters();
  group.children.push_back(std::move(body));
  return group;
}

Node PatternMaker::smallest(Construct construct) {
  if (shape(construct) == Shape::kCharacter) {
    escapes_ = {{construct}, 1};
    return character(dice_.pick(alphabet_.pattern), false);
  }
  if (shape(construct) != Shape::kMember) return build(construct, 2);
  members_ = {{construct}, 1};
  return make(kClass, member());
}

Node PatternMaker::joined(Construct construct, Node other) {
  if (construct == kAlternation) return make(kAlternation, std::move(other), atom());
  if (shape(construct) == Shape::kClass && fits_in_class(other.construct) &&
      !other.is(Shape::kCharacter))
    return make(construct, std::move(other));
  if (!is_leaf(construct) && shape(construct) != Shape::kCondition)
    return around(construct, std::move(other));
  return make(kSequence, smallest(construct), std::move(other));
}

Node PatternMaker::sequence(uint32_t size) {
  Node items;
  items.children.reserve(std::min(size, 6U));
  while (size > 0) {
    const uint32_t share =
        items.children.empty() ? dice_.between(1, std::max(size, 2U) - 1) : dice_.between(1, size);
    size -= std::min(share, size);
    // Neighbours that overlap, as in `a*a`, are what possessification and merging of repeats look
    // at.
    const bool echo = !items.children.empty() && dice_.one_in(8);
    items.children.push_back(echo ? variation(items.children.back()) : part(share));
  }
  return items;
}

Node PatternMaker::alternation(uint32_t size) {
  if (size > 2 && dice_.one_in(6)) return kindred_branches(size);
  Node branches = make(kAlternation);
  const uint32_t count = 2 + dice_.skewed(3);
  branches.children.reserve(count);
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t kind = dice_.below(10);
    if (kind == 0) {
      branches.children.emplace_back();
    } else if (kind < 4 && i > 0) {
      // Branches that share a prefix, a suffix or a character, as in `ab|ac`, get factored or
      // merged.
      branches.children.push_back(variation(dice_.pick(branches.children)));
    } else {
      branches.children.push_back(part(dice_.between(1, std::max(2 * (size - 1) / count, 1U))));
    }
  }
  return branches;
}

Node PatternMaker::repetition(Construct construct, Node body) {
  // Most dialects refuse a count straight after an assertion, as in `\b*`, which tests little.
  if ((body.is(Shape::kAssertion) || body.is(Shape::kDirective) || body.is(Shape::kLook)) &&
      !dice_.one_in(8)) {
    body = make(dialects_.wrapper, std::move(body));
  }
  const uint32_t kind = dice_.below(8);
  if (kind < 6)
    return repeat(construct, std::move(body), kind % 3 == 2 ? 1 : 0,
                  kind % 3 == 0 ? 1 : kUnbounded);
  const bool large = body.children.empty() && dice_.one_in(24);
  const uint32_t least = large && dice_.one_in(2) ? dice_.pick(kLargeCounts) : dice_.below(3);
  const uint32_t extra = large ? dice_.pick(kLargeCounts) : dice_.between(1, 3);
  const uint32_t form = dice_.below(4);
  Node node = repeat(construct, std::move(body), least,
                     form == 0   ? least
                     : form == 1 ? kUnbounded
                                 : least + extra);
  // A count has a second spelling only if it has a short one: `a{2,2}` for `a{2}`.
  const bool brief = least == node.limit || (least <= 1 && node.limit == kUnbounded) ||
                     (least == 0 && node.limit == 1);
  if (brief && dice_.one_in(4)) node.spelling = kFullCount;
  if (least == 0 && node.limit != kUnbounded && dice_.one_in(6)) node.spelling = kOpenCount;
  return node;
}

Node PatternMaker::lookbehind_body(uint32_t size) {
  // Most engines want a fixed width. A large body is built to have one, or else drawn a few times.
  if (size > 2 && dice_.one_in(2)) return of_width(dice_.below(3), size);
  Node body = part(size);
  for (int tries = dice_.one_in(6) ? 0 : 3; tries > 0 && width(body).least != width(body).most;
       --tries) {
    body = part(std::max(size / 2, 1U));
  }
  return body;
}

Node PatternMaker::condition(Construct construct, uint32_t size) {
  const uint32_t share = dice_.between(1, std::max(size, 2U) - 1);
  return condition_around(construct, part(share), std::max(size - share, 1U));
}

// `size` is shared between the other branch and the assertion, if there is one.
Node PatternMaker::condition_around(Construct construct, Node branch, uint32_t size) {
  has_references_ = true;
  const uint32_t share = construct == kIfLook ? dice_.between(1, size) : size;
  Node branches = make(kAlternation, std::move(branch));
  if (construct != kDefine && !dice_.one_in(3))
    branches = in_either_order(kAlternation, std::move(branches.body()), part(share));
  // Keeps a bare alternation in a branch from reading as the condition's own.
  for (Node& outcome : branches.children) {
    if (outcome.is(kAlternation)) outcome = make(dialects_.wrapper, std::move(outcome));
  }
  if (construct == kIfLook) {
    const auto look = static_cast<Construct>(index(kLookahead) + dice_.below(4));
    Node test = build(dialects_.has(look) ? look : kLookahead, 1 + std::max(size - share, 1U));
    branches.body() = make(kSequence, std::move(test), std::move(branches.body()));
  }
  Node node = spelt(construct);
  node.children.push_back(std::move(branches));
  return node;
}

Node PatternMaker::verb() {
  const auto called = [](std::string_view text) {
    return Node{.construct = kVerb, .text = std::string(text)};
  };
  if (!dialects_.same_dialect || !dice_.one_in(3)) return called(dice_.pick(kVerbs));
  // Two names are enough for a verb to meet its own mark, and another's.
  constexpr std::array<std::string_view, 8> kNamed{"MARK:m", "MARK:n", "SKIP:m",  "SKIP:m",
                                                   "SKIP:m", "THEN:m", "PRUNE:m", "COMMIT:m"};
  Node named = called(dice_.pick(kNamed));
  if (named.text != "SKIP:m" || dice_.one_in(4)) return named;
  return make(kSequence, called("MARK:m"), single(), std::move(named));
}

std::string PatternMaker::flag_letters() {
  const std::string& letters = dialects_.inline_flags;
  std::string text(1, dice_.one_in(2) && holds(letters, 'i') ? 'i' : dice_.pick(letters));
  const uint32_t kind = dice_.below(6);
  if (kind == 0) return "-" + text;
  if (kind > 2) return text;
  const char second =
      kind == 1 && text == "x" && dialects_.same_dialect ? 'x' : dice_.pick(letters);
  if (second == text[0] && (kind == 2 || !dialects_.same_dialect)) return text;
  return text + (kind == 2 ? "-" : "") + second;
}

}  // namespace harness
