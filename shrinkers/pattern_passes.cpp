#include <tuple>
#include <utility>

#include "model/operations/search.hpp"
#include "model/pattern/class_algebra.hpp"
#include "model/pattern/quirks.hpp"
#include "model/pattern/reading.hpp"
#include "shrinkers/edits.hpp"
#include "shrinkers/order.hpp"

namespace harness {
namespace {

using enum Construct;

bool offer_without_runs(const Place& place, const std::vector<Text>& texts, const Offer& offer) {
  const size_t count = place.node.children.size();
  for (size_t run = count / 2; run > 0; run /= 2) {
    const size_t step = count <= 32 ? (run > 2 ? run : 1) : std::max(run, count / 4);
    for (size_t first = 0; first + run <= count; first += step) {
      Node shorter = place.node;
      const auto begin = shorter.children.begin() + static_cast<ptrdiff_t>(first);
      shorter.children.erase(begin, begin + static_cast<ptrdiff_t>(run));
      if (offer({place.replaced(std::move(shorter)), texts})) return true;
    }
  }
  return false;
}

// What may replace a deleted node: nothing, one of its children, a plain group or a letter.
std::vector<Node> remains_of(const Place& place, std::u32string_view alphabet) {
  const Node& node = place.node;
  if (place.in_class) {
    // An inner bracket leaves all its members, and an operator or a range leaves either side.
    if (is_bracket(node.construct) && !node.children.empty()) return {{.children = node.children}};
    return node.is(Shape::kMember) ? node.children : std::vector<Node>();
  }
  std::vector<Node> remains(1);
  if (positive(node.construct) == kClass && node.children.size() == 1 &&
      node.body().is(kNotNestedClass))
    remains.push_back(
        {.construct = node.is(kClass) ? kNotClass : kClass, .children = node.body().children});
  if (node.children.size() <= 4) {
    for (const Node& child : node.children) {
      if (child.shape() != Shape::kMember) remains.push_back(child);
    }
  }
  if (node.is(kAlternation)) remains.push_back({.children = node.children});
  // What was there only to make the bug show can often be a plain group or a letter instead.
  if (node.children.size() == 1 && !node.is(Shape::kRepeat) && !node.is(Shape::kClass))
    remains.push_back(make(kGroup, node.body()));
  if (node.is(kPossessiveRepeat))
    remains.push_back(make(kAtomic, node.body().is(kGroup) ? node.body().body() : node.body()));
  if (!node.is(Shape::kCharacter)) {
    for (const char32_t character : alphabet.substr(0, 2)) remains.push_back(literal(character));
  }
  return remains;
}

std::u32string with_spare_letter(std::u32string alphabet) {
  alphabet.resize(std::min<size_t>(alphabet.size(), 3));
  if (alphabet.size() < 3) alphabet += has(alphabet, U'a') ? U'b' : U'a';
  return alphabet;
}

bool delete_with(const DifferingCase& current, const DialectPair& dialects,
                 const std::vector<Text>& texts, const Offer& offer) {
  const std::u32string alphabet = with_spare_letter(alphabet_of(current.single, dialects));
  // In a vast pattern, visit only the first nodes: deleting runs of their children cuts the most.
  const bool vast = std::ranges::any_of(current.single.query.patterns, is_vast);
  int visited = 0;
  return any_place(current.single.query, [&](const Place& place) {
    if (vast && ++visited > 24) return false;
    const bool list = place.node.is(Shape::kList) || is_bracket(place.node.construct) ||
                      place.node.is(kClassString);
    if (list && offer_without_runs(place, texts, offer)) return true;
    return std::ranges::any_of(remains_of(place, alphabet), [&](const Node& remain) {
      return offer({place.replaced(remain), texts});
    });
  });
}

// Variants that may no longer need a flag: with "\n" for "\r", without the blanks that `extended`
// skips, or with the text's letters in the other case.
std::vector<Case> with_a_flags_work_done(const Case& single, const DialectPair& dialects) {
  std::vector<Case> cases{renamed(single, dialects, {{'\r', '\n'}})};
  if (may_be_extended(single.query, single.query.patterns.front())) {
    for (Node& pattern : cases.emplace_back(single).query.patterns)
      pattern = without_blanks(std::move(pattern));
  }
  if (single.query.flags.has("ignore-case")) {
    for (char& byte : cases.emplace_back(single).text().content) {
      if (isalpha(static_cast<unsigned char>(byte)) != 0) byte ^= 0x20;
    }
  }
  return cases;
}

// Engines have their own code for `{0}`, `{2}`, `{2,}` and `{2,3}`, and for `?`, `*` and `+`.
auto sort_of_count(const Node& repeat) {
  return std::tuple(repeat.is_counted(), repeat.limit == 0, repeat.limit == repeat.value,
                    repeat.limit == kUnbounded);
}

}  // namespace

bool drop_options(const DifferingCase& current, const DialectPair& dialects, const Offer& offer) {
  const Query& query = current.single.query;
  const auto offer_edit = [&](const auto& edit) {
    Case copy = current.single;
    edit(copy.query);
    return offer(std::move(copy));
  };
  // A native query overrides the patterns and flags, so it must be dropped before they can shrink.
  if (!query.native.empty()) return offer_edit([](Query& copy) { copy.native.clear(); });
  // Without `utf` a character past ASCII would fall apart into bytes, so it is renamed first.
  Flags kept = dialects.forced;
  if (query.flags.has("utf") && std::ranges::any_of(query.patterns, has_wide_character))
    kept.add("utf");
  if (offer_edit([&](Query& copy) {
        copy.flags = kept;
        copy.ask(kFirstMatch);
      }))
    return true;
  const Flags options = query.options();
  for (const std::string& flag : options.names()) {
    if (!kept.has(flag) && offer_edit([&](Query& copy) { copy.turn_off(flag); })) return true;
  }
  for (Case& copy : with_a_flags_work_done(current.single, dialects)) {
    for (const std::string& flag : copy == current.single ? Strings() : options.names()) {
      Case without = copy;
      without.query.turn_off(flag);
      if (!kept.has(flag) && offer(std::move(without))) return true;
    }
  }
  for (ptrdiff_t i = 0; i < std::ssize(query.patterns) && query.patterns.size() > 1; ++i) {
    if (offer_edit([&](Query& copy) { copy.patterns.erase(copy.patterns.begin() + i); }))
      return true;
  }
  if (query.patterns.size() > 1 && !query.operation->takes_several && offer_edit([](Query& copy) {
        copy.patterns = {Node{.construct = kAlternation, .children = copy.patterns}};
      }))
    return true;
  for (const std::string_view flag : kNumberedFlags) {
    for (const uint64_t number : {uint64_t{1}, query.flags.number(flag) - 1}) {
      if (query.flags.number(flag) > 1 &&
          offer_edit([&](Query& copy) { copy.flags.set_number(flag, number); }))
        return true;
    }
  }
  return offer_edit([](Query& copy) { copy.globs.clear(); });
}

bool hoist_subtree(const DifferingCase& current, const DialectPair& dialects, const Offer& offer) {
  if (current.single.query.patterns.size() != 1) return false;
  std::vector<const Node*> subtrees;
  any_place(current.single.query, [&](const Place& place) {
    const bool known =
        std::ranges::any_of(subtrees, [&](const Node* other) { return *other == place.node; });
    if (!known && !place.node.is(Shape::kMember) && !place.node.is(kLiteral) && !place.node.empty())
      subtrees.push_back(&place.node);
    return subtrees.size() >= 16;
  });
  std::ranges::stable_sort(subtrees, {}, [](const Node* node) { return weight_of(*node); });
  const std::vector<Text> texts = Body(current.single, dialects).with_parts();
  // A bug that needs only a long text shows with any pattern that reaches the far end.
  const std::array far_reaching{make(kEnd), repeat(kRepeat, make(kDot), 0, kUnbounded)};
  for (size_t i = 0; i < far_reaching.size() && texts.front().content.size() >= kLongText; ++i)
    subtrees.push_back(&far_reaching[i]);
  return std::ranges::any_of(subtrees, [&](const Node* subtree) {
    Query query = current.single.query;
    query.patterns = {*subtree};
    return offer({std::move(query), texts});
  });
}

bool delete_nodes(const DifferingCase& current, const DialectPair& dialects, const Offer& offer) {
  return delete_with(current, dialects, Body(current.single, dialects).with_parts(), offer);
}

// A smaller pattern often shows the same bug only on some other text, so try all short ones.
bool delete_nodes_on_any_text(const DifferingCase& current, const DialectPair& dialects,
                              const Offer& offer) {
  const Body body(current.single, dialects);
  if (!is_wrong_answer(current.difference.kind) || body.characters().size() >= kLongText ||
      std::ranges::any_of(current.single.query.patterns, is_vast))
    return false;
  const std::u32string alphabet = with_spare_letter(alphabet_of(current.single, dialects));
  // A much longer text could lead the shrinker to another bug, one that needs length.
  const size_t longest = std::min<size_t>(std::max<size_t>(body.characters().size(), 1) + 1,
                                          alphabet.size() == 3 ? 3 : 4);
  std::vector<std::u32string> words{U""};
  for (size_t i = 0; words[i].size() < longest; ++i) {
    for (const char32_t character : alphabet) words.push_back(words[i] + character);
  }
  std::vector<Text> texts;
  for (const std::u32string& word : std::span(words).subspan(1)) texts.push_back(body.with(word));
  if (offer({current.single.query, texts}) || delete_with(current, dialects, texts, offer))
    return true;
  // Try the parts in reverse order too: a group may be needed only in the original order.
  DifferingCase turned = current;
  Node& root = turned.single.query.patterns.front();
  if (root.is(Shape::kList) && root.children.size() <= 3) {
    std::ranges::reverse(root.children);
    if (delete_with(turned, dialects, texts, offer)) return true;
  }
  const Offer on_any_text = [&](Case candidate) {
    return offer({std::move(candidate.query), texts});
  };
  return lower_counts(current, dialects, on_any_text) || unnest(current, dialects, on_any_text);
}

bool lower_counts(const DifferingCase& current, const DialectPair& dialects, const Offer& offer) {
  const Body body(current.single, dialects);
  return any_place(current.single.query, [&](const Place& place) {
    const Node& node = place.node;
    if (!node.is(Shape::kRepeat) || !node.is_counted()) return false;
    std::vector<std::pair<uint32_t, uint32_t>> counts{
        {0, 2}, {1, 1}, {1, 2}, {2, 2}, {2, kUnbounded}};
    const uint32_t largest = node.largest_count();
    for (uint32_t less = largest / 2; less > 0; less /= 2) {
      if (less <= node.value)
        counts.emplace_back(node.value - less,
                            node.limit == kUnbounded ? kUnbounded : node.limit - less);
      if (less <= node.value) counts.emplace_back(node.value - less, node.limit);
      if (node.limit != kUnbounded && node.limit - less >= node.value)
        counts.emplace_back(node.value, node.limit - less);
    }
    return std::ranges::any_of(counts, [&](const auto& count) {
      Node lower = repeat(node.construct, node.body(), count.first, count.second);
      if (sort_of_count(lower) != sort_of_count(node)) return false;
      std::vector<Text> texts = body.with_parts();
      // A lower count needs that much less text.
      const size_t less =
          largest - std::min(largest, count.second == kUnbounded ? count.first : count.second);
      if (less > 1 && less < body.characters().size())
        texts.push_back(body.with(body.characters().substr(less)));
      if (offer({place.replaced(lower), texts})) return true;
      lower.spelling = node.spelling;
      return node.spelling != kShortCount && offer({place.replaced(lower), texts});
    });
  });
}

// The tree of a malformed pattern, or of one with comments or skipped blanks, is misleading. So
// this pass cuts the printed text, and parses it again.
bool cut_raw_text(const DifferingCase& current, const DialectPair& dialects, const Offer& offer) {
  const Query& query = current.single.query;
  const Syntax& syntax = dialects.engine.syntax;
  for (size_t i = 0; i < query.patterns.size(); ++i) {
    const auto misleads = [&](const Node& node) {
      const bool blank = node.is(Shape::kRepeat) && width(without_blanks(node.body())).most == 0;
      return node.is(kRaw) || node.is(kComment) || (blank && node.body().is(kLiteral));
    };
    if (!any_node(query.patterns[i], misleads)) continue;
    const std::u32string text = decode(print(query.patterns[i], syntax));
    const std::vector<Text> texts = Body(current.single, dialects).with_parts();
    const auto offer_text = [&](const std::u32string& changed) {
      Query copy = query;
      copy.patterns[i] = parse(encode(changed), syntax);
      return offer({std::move(copy), texts});
    };
    for (size_t run = text.size() / 2; run > 0; run = run > 4 ? run / 2 : run - 1) {
      for (size_t first = 0; first + run <= text.size(); first += run > 4 ? run : 1) {
        if (offer_text(std::u32string(text).erase(first, run))) return true;
      }
    }
    for (size_t at = 0; at < text.size() && text.size() <= 16; ++at) {
      for (const char32_t plain : std::u32string_view(U"a01 ")) {
        if (rank_of(plain) < rank_of(text[at]) &&
            offer_text(std::u32string(text).replace(at, 1, 1, plain)))
          return true;
      }
    }
  }
  return false;
}

}  // namespace harness
