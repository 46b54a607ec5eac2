#include "model/pattern/laws.hpp"

#include <utility>

#include "model/pattern/reading.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

using enum Construct;

// Whether the node contains a capture, so that copying or reordering it would change the groups.
bool holds_group(const Node& node) {
  return any_node(node, [](const Node& part) { return part.captures(); });
}

// Engines stop a loop on an empty iteration in different ways, so unrolling one is not safe.
bool is_solid_repeat(const Node& node, const Site& site) {
  return node.is(kRepeat) && !site.in_lookbehind && width(node.body()).least > 0 &&
         !holds_group(node);
}

bool consumes_one(const Node& node) {
  return node.is(Shape::kCharacter) || node.is(Shape::kSet) || node.is(Shape::kClass);
}

// Replaces the node and returns true, so that a law can end with `applies && become(...)`.
bool become(Node& node, Node rewritten) {
  node = std::move(rewritten);
  return true;
}

bool regroup(Node& node, const Site& site) {
  return consumes_one(node) && become(node, make(site.dialects->wrapper, node));
}

// Optimisers look through a plain group, but seldom through a capture.
bool capture_atoms(Node& node, const Site& site) {
  return consumes_one(node) && !site.in_lookbehind && become(node, make(kCapture, node));
}

// `rewrite` tries these two only where the mode that skips such blanks is on throughout.
bool drop_blanks(Node& node, const Site& /*site*/) {
  return node.is(kSequence) && std::erase_if(node.children, is_blank) > 0;
}

bool drop_class_blanks(Node& node, const Site& /*site*/) {
  return node.is(Shape::kClass) && !std::ranges::all_of(node.children, is_blank) &&
         std::erase_if(node.children, is_blank) > 0;
}

bool respell_character(Node& node, const Site& /*site*/) {
  if (!node.is(Shape::kCharacter) || node.value >= 0x80) return false;
  return become(node,
                {.construct = node.is(kLiteral) ? kHexEscape : kLiteral, .value = node.value});
}

bool character_as_class(Node& node, const Site& site) {
  // Ignoring case, a dialect may fold a character to several, or a set in a class but not outside.
  const bool set = node.is(Shape::kSet) && fits_in_class(node.construct);
  const bool plain =
      node.is(kLiteral) && node.value < 0x80 && isalnum(static_cast<int>(node.value)) != 0;
  return (plain || (set && !site.folding)) && become(node, make(kClass, node));
}

bool complement_as_class(Node& node, const Site& site) {
  if (!node.is(Shape::kSet) || !is_negated(node.construct) || site.folding) return false;
  node.construct = positive(node.construct);
  node.spelling = 0;
  return become(node, make(kNotClass, node));
}

Node members_as_branches(const Node& set) {
  Node branches = make(kAlternation);
  for (const Node& member : set.children) {
    branches.children.push_back(member.is(kLiteral) ? member : make(kClass, member));
  }
  return branches;
}

bool class_as_branches(Node& node, const Site& /*site*/) {
  return node.is(kClass) && become(node, members_as_branches(node));
}

bool negated_class_as_lookahead(Node& node, const Site& site) {
  if (!node.is(kNotClass) || site.folding) return false;
  Node anything = make(kClass, make(kSpace), make(kNotSpace));
  return become(
      node, make(kSequence, make(kNotLookahead, members_as_branches(node)), std::move(anything)));
}

bool boundary_as_negation(Node& node, const Site& /*site*/) {
  return positive(node.construct) == kBoundary &&
         become(node, make(kNotLookahead, make(node.is(kBoundary) ? kNotBoundary : kBoundary)));
}

bool assertion_as_lookahead(Node& node, const Site& /*site*/) {
  return node.is(Shape::kAssertion) && become(node, make(kLookahead, node));
}

bool double_negation(Node& node, const Site& /*site*/) {
  if (!node.is(Shape::kLook) || holds_group(node)) return false;
  const bool negative = is_negated(node.construct);
  const bool ahead = positive(node.construct) == kLookahead;
  node.construct = negative ? positive(node.construct) : ahead ? kNotLookahead : kNotLookbehind;
  node.spelling = 0;
  return become(node, make(kNotLookahead, node));
}

bool possessive_as_atomic(Node& node, const Site& /*site*/) {
  if (!node.is(kPossessiveRepeat)) return false;
  node.construct = kRepeat;
  return become(node, make(kAtomic, node));
}

bool exact_as_lazy(Node& node, const Site& /*site*/) {
  if (!node.is(kRepeat) || node.value != node.limit) return false;
  node.construct = kLazyRepeat;
  node.spelling = kFullCount;  // in some dialects `{n}?` is an optional `{n}`
  return true;
}

bool drop_zero_count(Node& node, const Site& /*site*/) {
  return node.is(Shape::kRepeat) && node.limit == 0 && !holds_group(node) && become(node, Node());
}

bool empty_branch_as_optional(Node& node, const Site& site) {
  if (!node.is(kAlternation) || site.in_lookbehind ||
      node.children.front().empty() == node.children.back().empty())
    return false;
  Node others = node;
  const bool lazy = node.children.front().empty();
  others.children.erase(lazy ? others.children.begin() : others.children.end() - 1);
  return width(others).least > 0 &&
         become(node, repeat(lazy ? kLazyRepeat : kRepeat, std::move(others), 0, 1));
}

bool unroll(Node& node, const Site& site) {
  if (!is_solid_repeat(node, site) || node.value == 0) return false;
  const uint32_t most = node.limit == kUnbounded ? kUnbounded : node.limit - 1;
  return become(node,
                make(kSequence, node.body(), repeat(kRepeat, node.body(), node.value - 1, most)));
}

bool optional_as_branch(Node& node, const Site& site) {
  const bool lazy = node.is(kLazyRepeat);
  if (!(lazy || node.is(kRepeat)) || node.value != 0 || node.limit == 0 || site.in_lookbehind ||
      width(node.body()).least == 0)
    return false;
  Node taken = node.limit == 1 ? node.body() : repeat(node.construct, node.body(), 1, node.limit);
  return become(node, lazy ? make(kAlternation, Node(), std::move(taken))
                           : make(kAlternation, std::move(taken), Node()));
}

bool repeat_as_group(Node& node, const Site& site) {
  return node.is(Shape::kRepeat) && become(node, make(site.dialects->wrapper, node));
}

bool distribute(Node& node, const Site& site) {
  if (!node.is(kSequence) || node.empty() || site.in_lookbehind || holds_group(node)) return false;
  if (!node.body().is(kGroup) || !node.body().body().is(kAlternation)) return false;
  Node branches = node.body().body();
  for (Node& branch : branches.children) {
    Node whole = node;
    whole.body() = std::move(branch);
    branch = std::move(whole);
  }
  return become(node, std::move(branches));
}

bool duplicate_branch(Node& node, const Site& site) {
  return site.root && !holds_group(node) && become(node, make(kAlternation, node, node));
}

bool dead_branch(Node& node, const Site& site) {
  return site.root && become(node, make(kAlternation, make(kNotLookahead, Node()), node));
}

bool guard(Node& node, const Site& site) {
  return site.root && !holds_group(node) &&
         become(node, make(kSequence, make(kLookahead, node), node));
}

bool swap_branches(Node& node, const Site& site) {
  if (!node.is(kAlternation) || site.committed || holds_group(node)) return false;
  std::ranges::reverse(node.children);
  return true;
}

bool swap_greed(Node& node, const Site& site) {
  if ((!node.is(kRepeat) && !node.is(kLazyRepeat)) || site.committed || node.value == node.limit)
    return false;
  node.construct = node.is(kRepeat) ? kLazyRepeat : kRepeat;
  return true;
}

// The laws that change the least come first, since the shrinker prefers an earlier one.
constexpr std::array kLaws{
    Law{"complement-as-class", Keeps::kCaptures, complement_as_class},
    Law{"class-as-branches", Keeps::kCaptures, class_as_branches},
    Law{"negated-class-as-lookahead", Keeps::kCaptures, negated_class_as_lookahead},
    Law{"boundary-as-negation", Keeps::kCaptures, boundary_as_negation},
    Law{"assertion-as-lookahead", Keeps::kCaptures, assertion_as_lookahead},
    Law{"double-negation", Keeps::kCaptures, double_negation},
    Law{"possessive-as-atomic", Keeps::kCaptures, possessive_as_atomic},
    Law{"exact-as-lazy", Keeps::kCaptures, exact_as_lazy},
    Law{"drop-zero-count", Keeps::kCaptures, drop_zero_count},
    Law{"empty-branch-as-optional", Keeps::kCaptures, empty_branch_as_optional},
    Law{"unroll", Keeps::kCaptures, unroll},
    Law{"optional-as-branch", Keeps::kCaptures, optional_as_branch},
    Law{"distribute", Keeps::kCaptures, distribute},
    Law{"repeat-as-group", Keeps::kCaptures, repeat_as_group},
    Law{"character-as-class", Keeps::kCaptures, character_as_class},
    Law{"respell", Keeps::kCaptures, respell_character},
    Law{"regroup", Keeps::kCaptures, regroup},
    Law{"drop-blanks", Keeps::kCaptures, drop_blanks},
    Law{"drop-class-blanks", Keeps::kCaptures, drop_class_blanks},
    Law{"duplicate-branch", Keeps::kCaptures, duplicate_branch},
    Law{"dead-branch", Keeps::kCaptures, dead_branch},
    Law{"guard", Keeps::kCaptures, guard},
    Law{"capture-atoms", Keeps::kSpan, capture_atoms},
    Law{"swap-branches", Keeps::kStart, swap_branches},
    Law{"swap-greed", Keeps::kStart, swap_greed},
};

bool apply_below(Node& node, const Law& law, Site site) {
  Site inner = site;
  inner.root = false;
  inner.in_lookbehind |= positive(node.construct) == kLookbehind;
  inner.committed |= node.is(kAtomic) || node.is(kPossessiveRepeat) || node.is(Shape::kLook);
  bool changed = false;
  if (!node.is(Shape::kClass)) {
    for (Node& child : node.children) changed = apply_below(child, law, inner) || changed;
  }
  return law.apply(node, site) || changed;
}

size_t lookarounds_in(const Node& pattern) {
  size_t count = 0;
  walk(pattern, [&](const Node& node) { count += node.is(Shape::kLook) ? 1 : 0; });
  return count;
}

// Whether the pattern's meaning depends on more than its tree shows, or on its exact shape.
bool is_unsafe_to_rewrite(const Query& query, const Node& pattern, const Law& law,
                          const DialectPair& dialects) {
  if (law.apply == drop_blanks || law.apply == drop_class_blanks)
    return !skips_blanks(query, pattern, law.apply == drop_class_blanks, dialects);
  const bool extended = dialects.on(query, "extended") || dialects.on(query, "extended-more");
  // A reference makes the captures, and so the order of trying, decide whether there is a match.
  const bool order_matters = law.keeps != Keeps::kCaptures || dialects.wrapper == kCapture;
  return any_node(pattern, [&](const Node& node) {
    return node.is(kRaw) || node.is(Shape::kDirective) || node.is(Shape::kCondition) ||
           node.calls() || node.is(kSearchStart) || node.is(kBranchReset) || node.is(kOwnGroup) ||
           node.is(kOwnAtom) || node.is(kClassString) || is_misread(node, dialects) ||
           (order_matters && node.is(Shape::kReference)) ||
           (node.is(kFlagGroup) && node.text.find_first_of("xU") != std::string::npos) ||
           (extended && node.is(Shape::kCharacter) &&
            (holds("# \t\n\v\f\r", node.value) || node.value >= 0x80));
  });
}

}  // namespace

std::span<const Law> laws() { return kLaws; }

Strings law_names() {
  Strings names;
  for (const Law& law : kLaws) names.emplace_back(law.name);
  return names;
}

const Law& law_named(std::string_view name) {
  const auto* found = std::ranges::find(kLaws, name, &Law::name);
  if (found != kLaws.end()) return *found;
  throw Error("there is no law `{}`; {}", name, suggest(name, law_names()));
}

Keeps kept_by(std::string_view law, const DialectPair& dialects) {
  // Where every group captures, a rewrite may add captures.
  return std::min(law_named(law).keeps,
                  dialects.wrapper == kGroup ? Keeps::kCaptures : Keeps::kSpan);
}

bool rewrite(Query& query, std::string_view law, const DialectPair& dialects) {
  const Law& chosen = law_named(law);
  if (query.flags.has("fixed") || query.flags.has("ungreedy") || !query.native.empty())
    return false;
  // Under `across-lines`, a match's end decides which lines are reported, so a law must keep it.
  if (chosen.keeps == Keeps::kStart && query.flags.has(kAcrossLinesFlag)) return false;
  // A template names groups, and a partial match is found or not by the order of trying.
  const bool partial = query.operation == &kPartialMatch;
  if ((partial || query.operation == &kReplace) && kept_by(law, dialects) != Keeps::kCaptures)
    return false;
  for (const Dialect* side : {&dialects.engine, &dialects.reference}) {
    if (side->broken_laws.contains(std::string(law))) return false;
  }
  Query rewritten = query;
  bool changed = false;
  for (Node& pattern : rewritten.patterns) {
    if (is_unsafe_to_rewrite(query, pattern, chosen, dialects)) continue;
    const bool folding = dialects.on(query, "ignore-case") ||
                         any_node(pattern, [](const Node& node) { return node.sets_flags(); });
    const size_t looks = partial ? lookarounds_in(pattern) : 0;
    changed = apply_below(pattern, chosen, {&dialects, true, false, false, folding}) || changed;
    // pcre2partial(3): whether nothing at all is a partial match depends on a pattern's assertions.
    if (partial && lookarounds_in(pattern) != looks) return false;
    tidy(pattern, dialects.wrapper);
    if (any_node(pattern, [&](const Node& node) { return is_misread(node, dialects); }))
      return false;
  }
  if (!changed || !dialects.admits(rewritten)) return false;
  query = std::move(rewritten);
  return true;
}

}  // namespace harness
