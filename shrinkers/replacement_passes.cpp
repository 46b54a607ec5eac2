#include <utility>

#include "model/pattern/class_algebra.hpp"
#include "model/pattern/laws.hpp"
#include "model/pattern/quirks.hpp"
#include "shrinkers/edits.hpp"

namespace harness {
namespace {

using enum Construct;

// Adds simpler near-equivalents: `a*+` for `(?>a*)`, `a?` for `a|`, `\D` for `[^\d]`.
void add_contractions(const Node& node, std::vector<Node>& plainer) {
  if (node.is(kAtomic) && node.body().is(kRepeat)) {
    plainer.emplace_back(node.body()).construct = kPossessiveRepeat;
  }
  if (node.is(Shape::kRepeat) && node.value == 2 && node.limit == 2)
    plainer.push_back(make(kSequence, node.body(), node.body()));
  if (node.is(kAlternation) && node.children.size() == 2) {
    if (node.children[1].empty()) plainer.push_back(repeat(kRepeat, node.children[0], 0, 1));
    if (node.children[0].empty()) plainer.push_back(repeat(kLazyRepeat, node.children[1], 0, 1));
  }
  if (node.is(kNotClass) && node.children.size() == 1 && node.body().is(Shape::kSet)) {
    std::ranges::copy_if(siblings_of(node.body(), false), std::back_inserter(plainer),
                         [&](const Node& other) {
                           return positive(other.construct) == positive(node.body().construct);
                         });
  }
}

std::vector<Node> respellings_of(const Node& node) {
  std::vector<Node> plainer;
  if (node.is(Shape::kCharacter))
    std::ranges::move(siblings_of(node, false), std::back_inserter(plainer));
  if (node.spelling != 0) plainer.emplace_back(node).spelling = 0;
  if (node.is(kComment)) plainer.emplace_back(node).text.clear();
  add_contractions(node, plainer);
  return plainer;
}

std::vector<Node> plainer_than(const Node& node, std::u32string_view alphabet) {
  std::vector<Node> plainer;
  const bool set = node.is(Shape::kSet) || node.is(Shape::kClass) || node.is(Shape::kMember);
  for (const char32_t character : set || node.is(Shape::kReference) ? alphabet.substr(0, 4) : U"")
    plainer.push_back(literal(character));
  for (const char32_t character : node.is(Shape::kClass) ? alphabet.substr(0, 4) : U"")
    plainer.push_back(make(kClass, literal(character)));
  if (node.is(Shape::kRepeat)) plainer.emplace_back(node).construct = kRepeat;
  // `*+` and `++` may each have a bug of their own, so only a plain or counted repeat is changed.
  if (node.is(kRepeat) || (node.is(Shape::kRepeat) && node.is_counted())) {
    for (const auto& [least, most] :
         {std::pair(0U, 1U), {0U, kUnbounded}, {1U, kUnbounded}, {node.value, node.value}})
      plainer.push_back(repeat(node.construct, node.body(), least, most));
  }
  if (positive(node.construct) == kCategory) plainer.emplace_back(node).text = kCategories.front();
  if (positive(node.construct) == kPosix) plainer.emplace_back(node).text = kPosixClasses.front();
  if (node.refers_by_number() && node.value > 1) plainer.emplace_back(node).value = 1;
  for (size_t i = 0; node.sets_flags() && node.text.size() > 1 && i < node.text.size(); ++i)
    plainer.emplace_back(node).text.erase(i, 1);
  const bool unordered =
      node.is(Shape::kList) || node.is(Shape::kClass) || is_class_algebra(node.construct);
  for (size_t i = 1; unordered && i < node.children.size() && node.children.size() <= 4; ++i) {
    auto& children = plainer.emplace_back(node).children;
    std::swap(children[i - 1], children[i]);
  }
  return plainer;
}

// Offers the case with each of its first nodes replaced by each that `others` gives for it.
bool offer_replacements(const Case& single, const Offer& offer,
                        const std::function<std::vector<Node>(const Node&)>& others) {
  int visited = 0;
  return any_place(single.query, [&](const Place& place) {
    return ++visited <= 32 && std::ranges::any_of(others(place.node), [&](const Node& other) {
      return offer({place.replaced(other), single.own_texts});
    });
  });
}

Query with_numbers_for_names(Query query) {
  for (Node& pattern : query.patterns) {
    const Node named = pattern;
    walk(pattern, [&](Node& node) {
      const Node* group = node.refers_by_name()    ? target(named, node)
                          : node.is(kNamedCapture) ? &node
                                                   : nullptr;
      if (group == nullptr && !node.refers_by_name()) return;
      const Construct numbered = node.captures()       ? kCapture
                                 : node.is(kNamedCall) ? kCall
                                 : node.is(kIfName)    ? kIfGroup
                                                       : kBackreference;
      node = {.construct = numbered,
              .value = group == nullptr ? 1 : group->value,
              .children = std::move(node.children)};
    });
  }
  return query;
}

Query with_short_names(Query query) {
  Strings names;
  for (Node& pattern : query.patterns) {
    walk(pattern, [&](Node& node) {
      if (!node.is(kNamedCapture) && !node.refers_by_name()) return;
      if (!has(names, node.text)) names.push_back(node.text);
      node.text = std::string(
          1, static_cast<char>('a' + (std::ranges::find(names, node.text) - names.begin()) % 26));
    });
  }
  return query;
}

// Does what `extended` does. In the tree of `a +` the blank is repeated, so the `a` takes its
// place.
void skip_blanks(Node& pattern) {
  walk(pattern, [](Node& list) {
    for (size_t i = 1; list.is(kSequence) && i < list.children.size(); ++i) {
      Node& operand = list.children[i - 1];
      Node& next = list.children[i];
      if (next.is(Shape::kRepeat) && next.body().is(kLiteral) && !operand.is(Shape::kRepeat) &&
          width(without_blanks(next.body())).most == 0)
        next.body() = std::exchange(operand, {});
    }
  });
  pattern = without_blanks(std::move(pattern));
}

}  // namespace

bool plain_spellings(const DifferingCase& current, const DialectPair& /*dialects*/,
                     const Offer& offer) {
  const Case& single = current.single;
  return offer({with_numbers_for_names(single.query), single.own_texts}) ||
         offer({with_short_names(single.query), single.own_texts}) ||
         offer_replacements(single, offer, respellings_of);
}

bool plain_constructs(const DifferingCase& current, const DialectPair& dialects,
                      const Offer& offer) {
  const std::u32string alphabet = alphabet_of(current.single, dialects) + U'a';
  return offer_replacements(current.single, offer,
                            [&](const Node& node) { return plainer_than(node, alphabet); });
}

bool lift_inline_flags(const DifferingCase& current, const DialectPair& /*dialects*/,
                       const Offer& offer) {
  return any_place(current.single.query, [&](const Place& place) {
    if (!place.node.sets_flags()) return false;
    Query query = place.replaced(place.node.children.empty() ? Node() : place.node.body());
    bool on = true;
    for (const char letter : place.node.text) {
      on = on && letter != '-';
      const auto* found = std::ranges::find(kInlineFlags, letter, &InlineFlag::letter);
      if (found != kInlineFlags.end())
        on ? query.flags.add(found->flag) : query.flags.remove(found->flag);
    }
    if (place.node.text.substr(0, place.node.text.find('-')).find("xx") != std::string::npos) {
      query.flags.remove("extended");
      query.flags.add("extended-more");
    }
    return offer({std::move(query), current.single.own_texts});
  });
}

bool spell_out_flags(const DifferingCase& current, const DialectPair& /*dialects*/,
                     const Offer& offer) {
  const Case& single = current.single;
  const auto offer_without = [&](std::string_view flag, const auto& edit) {
    if (!single.query.flags.has(flag) || single.query.flags.has("fixed")) return false;
    Query query = single.query;
    query.flags.remove(flag);
    for (Node& pattern : query.patterns) edit(pattern);
    return offer({std::move(query), single.own_texts});
  };
  const auto between = [](const Node& before, const Node& after) {
    return [=](Node& pattern) { pattern = make(kSequence, before, std::move(pattern), after); };
  };
  const auto swap_greed = [](Node& pattern) {
    walk(pattern, [](Node& node) {
      if (node.is(kRepeat) || node.is(kLazyRepeat))
        node.construct = node.is(kRepeat) ? kLazyRepeat : kRepeat;
    });
  };
  return offer_without("ungreedy", swap_greed) || offer_without("extended", skip_blanks) ||
         offer_without("extended-more", skip_blanks) ||
         offer_without("anchored", between(make(kStart), {})) ||
         offer_without("end-anchored", between({}, make(kEnd)));
}

bool simplify_operation(const DifferingCase& current, const DialectPair& /*dialects*/,
                        const Offer& offer) {
  const auto shrink = current.single.query.operation->shrink;
  return shrink != nullptr && shrink(current.single, offer);
}

// If the bug stays with a construct moved out of its group, the nesting was no part of it.
bool unnest(const DifferingCase& current, const DialectPair& /*dialects*/, const Offer& offer) {
  int visited = 0;
  return any_place(current.single.query, [&](const Place& place) {
    const Node& outer = place.node;
    if (outer.children.empty() || outer.is(Shape::kClass) || outer.is(kSequence) ||
        place.in_class || ++visited > 8)
      return false;
    for (size_t i = 0; i < std::min<size_t>(outer.children.size(), 3); ++i) {
      Node emptied = outer;
      const Node inner = std::exchange(emptied.children[i], {});
      if (offer({place.replaced(make(kSequence, emptied, inner)), current.single.own_texts}) ||
          offer({place.replaced(make(kSequence, inner, emptied)), current.single.own_texts})) {
        return true;
      }
    }
    return false;
  });
}

bool first_law(const DifferingCase& current, const DialectPair& dialects, const Offer& offer) {
  return !current.single.query.law.empty() && std::ranges::any_of(laws(), [&](const Law& law) {
    Case copy = current.single;
    Query rewritten = copy.query;
    copy.query.law = law.name;
    return rewrite(rewritten, law.name, dialects) && offer(std::move(copy));
  });
}

}  // namespace harness
