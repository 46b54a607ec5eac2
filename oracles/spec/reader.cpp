// From a pattern's tree to its terms.
#include <map>
#include <utility>

#include "model/pattern/charset.hpp"
#include "oracles/spec/checks.hpp"
#include "oracles/spec/equivalents.hpp"
#include "oracles/spec/result.hpp"
#include "oracles/spec/term.hpp"

namespace harness::spec {
namespace {

using enum Construct;
using Terms = std::vector<Term>;

std::span<const Node> parts_of(const Node& node, Construct list) {
  return node.is(list) ? std::span(node.children) : std::span(&node, 1);
}

Term term_around(Construct construct, Term body) {
  Term term{.construct = construct};
  term.children.push_back(std::move(body));
  return term;
}

Term list_of(Construct construct, Terms terms) {
  if (terms.size() == 1) return std::move(terms.front());
  return {.construct = construct, .children = std::move(terms)};
}

void set_modes(std::string_view letters, Modes& modes) {
  if (letters.ends_with('-') || std::ranges::count(letters, '-') > 1) abstain(kMalformed);
  bool on = true;
  for (const char letter : letters) {
    switch (letter) {
      case '-': on = false; break;
      case 'i': modes.ignore_case = on; break;
      case 'm': modes.multiline = on; break;
      case 's': modes.dotall = on; break;
      case 'U': modes.ungreedy = on; break;
      case 'J': modes.duplicate_names = on; break;
      case 'n': modes.no_auto_capture = on; break;
      case 'x':
        modes.extended = on;
        modes.extended_more = on && letters.find("xx") != std::string_view::npos;
        break;
      default: abstain("an inline flag is not modelled");
    }
  }
}

class Reader {
 public:
  Reader(const Node& root, const Setting& setting)
      : root_(root), setting_(setting), stances_(setting.stances) {
    only_names_capture_ =
        stances_.named_groups == "stop-plain-captures" && has_construct(root, kNamedCapture);
  }

  Pattern read() {
    const Flags& flags = setting_.flags;
    const bool more = flags.has("extended-more");
    const Modes modes{flags.has("ignore-case"),
                      flags.has("multiline"),
                      flags.has("dotall"),
                      (more || flags.has("extended")) && !flags.has("fixed"),
                      more,
                      flags.has("ungreedy"),
                      flags.has("dupnames"),
                      flags.has("no-auto-capture")};
    if (flags.has("canonical-equivalence")) {
      std::u32string characters;
      walk(root_, [&](const Node& node) {
        if (node.is(Shape::kCharacter)) characters += node.value;
      });
      require_no_equivalents(characters);
    }
    Pattern pattern{list_of(kAlternation, branches(parts_of(root_, kAlternation), modes))};
    pattern.groups = groups_;
    pattern.own_nodes = std::move(own_nodes_);
    walk(pattern.root, [&](Term& term) { resolve(term, pattern); });
    walk(pattern.root, [&](const Term& term) {
      try {
        if (positive(term.construct) == kLookbehind) check_lookbehind(term, pattern, setting_);
        if (term.is(Shape::kReference) && term.node->calls() && !stances_.endless_recursion.empty())
          check_recursion(term, pattern);
      } catch (Abstention& abstention) {
        unsure_ = std::move(abstention.reason);
      }
    });
    if (!unsure_.empty()) abstain(unsure_);
    return pattern;
  }

 private:
  // A flag that is set in one branch stays set in the later ones.
  Terms branches(std::span<const Node> nodes, Modes modes, bool reset_numbers = false) {
    Terms result;
    const uint32_t first = groups_;
    uint32_t most = groups_;
    const size_t outer = in_other_branches_.size();
    while (!nodes.empty()) {
      if (reset_numbers) groups_ = first;
      const auto items = parts_of(nodes.front(), kSequence);
      nodes = nodes.subspan(1);
      result.push_back(sequence(items, nodes, modes));
      begun_ = true;
      for (; most < groups_; ++most) in_other_branches_.push_back(most + 1);
    }
    in_other_branches_.resize(outer);
    groups_ = most;
    return result;
  }

  // It takes the `later` branches too where `a(?i)b|c` means `a(?i:b|c)`.
  Term sequence(std::span<const Node> items, std::span<const Node>& later, Modes& modes) {
    Terms terms;
    terms.reserve(items.size());
    for (size_t i = 0; i < items.size(); ++i) {
      if (modes.extended && items[i].is(kLiteral) && items[i].value == '#') {
        i = end_of_comment(items, i, later);
        continue;
      }
      item(items[i], modes, terms);
      if (items[i].is(kFlagSetting) && stances_.flag_scope == "groups-the-rest") {
        if (in_condition_ && !later.empty()) abstain("a flag is set in a condition's first branch");
        Terms rest;
        rest.push_back(sequence(items.subspan(i + 1), later, modes));
        std::ranges::move(branches(std::exchange(later, {}), modes), std::back_inserter(rest));
        terms.push_back(term_around(kGroup, list_of(kAlternation, std::move(rest))));
        break;
      }
    }
    return list_of(kSequence, std::move(terms));
  }

  // A comment may swallow brackets, as in `(a#)`, and the tree then no longer shows the structure.
  size_t end_of_comment(std::span<const Node> items, size_t at, std::span<const Node>& later) {
    const auto may_end_it = [](const Node& node) {
      return any_node(node, [](const Node& inner) {
        return inner.is(kRaw) || inner.is(kComment) ||
               ((inner.is(kLiteral) || inner.is(kQuoted)) &&
                (inner.value == 0 || contains(make(kVspace), inner.value)));
      });
    };
    while (at < items.size() && !may_end_it(items[at])) ++at;
    if (at == items.size() && depth_ == 0 && std::ranges::none_of(later, may_end_it)) {
      later = {};
    } else if (at == items.size() || !items[at].is(kLiteral) || items[at].value != '\n' ||
               setting_.newline == Newline::kCr || setting_.newline == Newline::kCrLf) {
      abstain("a comment in extended mode runs across the pattern's structure");
    }
    return at;
  }

  // Appends what the node stands for, which may be nothing.
  void item(const Node& node, Modes& modes, Terms& terms) {
    if (node.is(Shape::kRepeat)) return repeat(node, modes, terms);
    if (node.is(Shape::kCharacter) && !setting_.wide && node.value > 0x7f)
      return bytes(node, modes, terms);
    if (node.is(Shape::kCharacter) && setting_.code_units && node.value > 0xffff) {
      for (const char32_t half : {lead_surrogate(node.value), trail_surrogate(node.value)})
        terms.push_back({kLiteral, &node, modes, half});
      return;
    }
    if (is_skipped(node, modes, stances_)) return;
    if (node.is(Shape::kClass) && stances_.brackets == "posix") return bracket(node, modes, terms);
    Term term{.construct = node.construct, .node = &node, .modes = modes, .value = node.value};
    if (node.is(kFlagSetting)) {
      if (stances_.flag_scope == "whole-pattern" && (begun_ || has(node.text, '-')))
        refuse("flags for the whole pattern are turned on, at its start");
      set_modes(node.text, modes);
      return terms.push_back(std::move(term));
    }
    begun_ = true;
    switch (node.shape()) {
      case Shape::kCharacter: term.construct = kLiteral; break;
      case Shape::kSet:
        node.is(kOwnAtom) ? own_atom(term) : check_set(node, modes, setting_);
        break;
      case Shape::kClass:
        check_set(node, modes, setting_);
        term = with_class_strings(std::move(term), setting_);
        break;
      case Shape::kReference: note_reference(term); break;
      case Shape::kDirective:
        check_directive(node, depth_ > 0, looks_ > 0, stances_);
        if (node.is(kKeep) && looks_ > 0)
          unsure_ = "the manual does not say what \\K does in a lookaround";
        break;
      case Shape::kAssertion: break;
      case Shape::kGroup:
      case Shape::kLook:
      case Shape::kCondition: enclose(term); break;
      default: abstain(kMalformed);
    }
    terms.push_back(std::move(term));
  }

  // Without `utf`, `é` is two characters, and `é+` repeats the second.
  void bytes(const Node& node, const Modes& modes, Terms& terms) {
    const bool numeric = node.is(kHexEscape) || node.is(kOctalEscape);
    if ((numeric && node.value > 0xff) ||
        (!numeric && (modes.extended || !stances_.byte_literals.empty())))
      abstain("without `utf`, the pattern has a character that is not one byte");
    begun_ = true;
    const std::string spelt = numeric ? std::string(1, static_cast<char>(node.value))
                                      : encode(std::u32string(1, node.value));
    for (const char byte : spelt)
      terms.push_back({kLiteral, &node, modes, static_cast<unsigned char>(byte)});
  }

  // The class is read again from its bytes. What follows an early `]` is part of the pattern.
  void bracket(const Node& node, Modes& modes, Terms& terms) {
    const Syntax& syntax = setting_.language.dialect.syntax;
    const std::string written = print(node, syntax);
    std::string_view rest = written;
    const Node& set = own_nodes_.emplace_back(take_posix_bracket(rest));
    check_set(set, modes, setting_);
    begun_ = true;
    terms.push_back({set.construct, &set, modes});
    if (rest.empty()) return;
    if (rest.find_first_of("()|") != std::string_view::npos) abstain(kMalformed);
    for (const Node& part : parts_of(own_nodes_.emplace_back(parse(rest, syntax)), kSequence))
      item(part.is(kRaw) && part.text == "]" ? own_nodes_.emplace_back(literal(']')) : part, modes,
           terms);
  }

  void own_atom(Term& term) {
    const std::string& name = term.node->text;
    const bool negated = name.starts_with("not-");
    if (name == "any-character") {
      term.construct = kDot;
      term.modes.dotall = true;
    } else if (name == "segment-boundary" || name == "not-segment-boundary") {
      term.construct = negated ? kNotBoundary : kBoundary;
    } else if (name == "hex-digit" || name == "not-hex-digit") {
      std::string_view digits = "[0-9A-Fa-f]";
      term.construct = negated ? kNotClass : kClass;
      term.node = &own_nodes_.emplace_back(take_posix_bracket(digits));
      own_nodes_.back().construct = term.construct;
    } else {
      abstain("the dialect's own constructs are not modelled");
    }
  }

  void enclose(Term& term) {
    const Node& node = *term.node;
    Modes modes = term.modes;
    if (node.is(kOwnGroup)) check_own_group(node);
    if (node.is(kFlagGroup)) set_modes(node.text, modes);
    if (node.is(kIfGroup) || node.is(kIfName)) note_reference(term);
    if (node.is(kCapture) && (modes.no_auto_capture || only_names_capture_)) {
      term.construct = kGroup;
    } else if (node.captures()) {
      term.construct = kCapture;
      term.value = ++groups_;
      if (node.is(kNamedCapture)) name_group(node.text, modes);
      open_.push_back(term.value);
    }
    const bool outer_condition = std::exchange(in_condition_, node.is(Shape::kCondition));
    ++depth_;
    looks_ += node.is(Shape::kLook) ? 1 : 0;
    Terms inner = branches(parts_of(node.body(), kAlternation), modes, node.is(kBranchReset));
    looks_ -= node.is(Shape::kLook) ? 1 : 0;
    --depth_;
    in_condition_ = outer_condition;
    if (term.is(kCapture)) open_.pop_back();
    if (node.is(Shape::kCondition)) return set_outcomes(term, std::move(inner));
    term.children.push_back(list_of(kAlternation, std::move(inner)));
  }

  static void set_outcomes(Term& condition, Terms outcomes) {
    if (outcomes.size() > (condition.is(kDefine) ? 1 : 2))
      refuse("a condition has too many branches");
    outcomes.resize(2);
    if (condition.is(kIfLook)) {
      Term& first = outcomes[0];
      Term& look = first.is(kSequence) && !first.children.empty() ? first.children[0] : first;
      if (!look.is(Shape::kLook)) abstain("a condition does not start with a plain assertion");
      condition.children.push_back(std::exchange(look, {}));
    }
    std::ranges::move(outcomes, std::back_inserter(condition.children));
  }

  void name_group(const std::string& name, const Modes& modes) {
    if (name.size() > 32 || has(name, '&')) abstain("a group's name may not be allowed");
    if (stances_.group_names == "alphanumeric" && has(name, '_'))
      refuse("a group's name has an underscore");
    for (const auto& [other, numbers] : names_) {
      if (other != name && has(numbers, groups_)) abstain("one group has two names");
    }
    std::vector<uint32_t>& numbers = names_[name];
    if (has(numbers, groups_)) return;
    if (!numbers.empty() && !modes.duplicate_names && stances_.duplicate_names.empty())
      refuse("two groups have one name");
    numbers.push_back(groups_);
  }

  // What can be said of a reference from the groups that come before it.
  void note_reference(Term& term) {
    const Node& node = *term.node;
    if (only_names_capture_ && node.refers_by_number())
      refuse("a pattern with named groups refers to one by number");
    if (only_names_capture_ && node.is(kRecursion))
      unsure_ = "the manual does not say whether \\g<0> is a call by number";
    if (node.calls()) return;
    const auto named = names_.find(node.text);
    const uint32_t number = !node.refers_by_name()  ? node.value
                            : named == names_.end() ? kUnbounded
                                                    : named->second.back();
    term.in_own_group = has(open_, number);
    if (!stances_.preference.empty() && has(in_other_branches_, number))
      abstain("POSIX does not say whether a reference may cross branches, as in `(a)|\\1`");
    if (number <= groups_ && !term.in_own_group) return;
    const std::string_view stance = stances_.forward_references;
    // With fewer than ten groups before it, `\10` may be an octal escape.
    if (node.is(kBackreference) && number > 9) abstain("a reference may be an octal escape");
    if (stance == "refused" && !node.is(Shape::kCondition) && stances_.preference.empty())
      refuse("a reference comes before its group's end");
    const bool unmet_name =
        number == kUnbounded && !(stances_.forward_names.empty() && stance.empty());
    if (unmet_name || !stances_.preference.empty() || (!stance.empty() && stance != "refused"))
      unsure_ = "the manual does not say whether this reference may come before its group's end";
  }

  void resolve(Term& term, Pattern& pattern) const {
    if (term.node == nullptr) return;
    const Node& node = *term.node;
    if (term.is(Shape::kRepeat)) {
      walk(term.body(), [&](const Term& inner) {
        if (inner.is(kCapture)) term.groups.push_back(inner.value);
      });
    } else if (node.is(kRecursion)) {
      term.groups = {0};
    } else if (node.refers_by_number() && node.value <= groups_) {
      term.groups = {node.value};
    } else if (node.refers_by_name() && names_.contains(node.text)) {
      term.groups = names_.at(node.text);
      if (term.groups.size() > 1 && !stances_.duplicate_names.empty())
        abstain("a reference names several groups");
    } else if (node.refers_to_group()) {
      abstain("a reference has no group");
    }
    if (!term.is(Shape::kRepeat) && !term.groups.empty()) pattern.has_references = true;
  }

  void repeat(const Node& node, Modes& modes, Terms& terms) {
    const Node& operand = node.body();
    const bool skipped = is_skipped(operand, modes, stances_);
    if (modes.extended && operand.is(kLiteral) && operand.value == '#')
      abstain("a comment in extended mode runs across the pattern's structure");
    item(operand, modes, terms);
    if (node.has_open_count() && stances_.open_count != "yes")
      return open_count(node, modes, terms);
    // In `a *` under extended mode, the quantifier goes to the `a`.
    if (skipped && (terms.empty() || !terms.back().is_single()))
      abstain("a quantifier follows a blank or a comment");
    if (!terms.back().is_single()) check_operand(node, terms.back(), setting_);
    check_count(node, stances_);
    Term& term = terms.back();
    // On a lookaround, `{3,}` means `{3,4}`.
    const bool capped = stances_.empty_loops.empty() && node.limit == kUnbounded &&
                        (term.is(Shape::kLook) || term.is_own("non-atomic-lookahead"));
    const uint32_t most = capped ? node.value + 1 : node.limit;
    const bool stacks = stances_.counted_suffix == "stacks" && node.is_counted();
    const bool possessive = node.is(kPossessiveRepeat);
    const bool optional =
        stacks && node.is(kLazyRepeat) && node.spelling == kShortCount && node.value == most;
    const bool lazy = !possessive && !optional && node.is(kLazyRepeat) != modes.ungreedy;
    term = repeated(std::move(term), node, lazy, node.value, most);
    if (optional) term = repeated(std::move(term), node, false, 0, 1);
    if (possessive)
      term = stacks ? repeated(std::move(term), node, false, 1, kUnbounded)
                    : term_around(kAtomic, std::move(term));
  }

  static Term repeated(Term body, const Node& node, bool lazy, uint32_t least, uint32_t most) {
    Term term = term_around(lazy ? kLazyRepeat : kRepeat, std::move(body));
    term.node = &node;
    term.value = least;
    term.limit = most;
    return term;
  }

  // Where `{,2}` is no count it is text, and a `?` or `+` after it repeats the brace.
  void open_count(const Node& node, const Modes& modes, Terms& terms) const {
    if (stances_.open_count == "refused") refuse("a count has no lower bound");
    if (node.body().is(kNotNewline)) abstain(kMalformed);  // `\N{` starts a character's name
    for (const char letter : "{," + std::to_string(node.limit) + "}")
      terms.push_back({kLiteral, &node, modes, static_cast<unsigned char>(letter)});
    if (node.is(kRepeat)) return;
    const bool optional = node.is(kLazyRepeat);
    terms.back() = repeated(std::move(terms.back()), node, modes.ungreedy, optional ? 0 : 1,
                            optional ? 1 : kUnbounded);
  }

  const Node& root_;
  const Setting& setting_;
  const Stances& stances_;
  bool only_names_capture_ = false;
  bool begun_ = false;  // something other than a flag or a comment has been read
  bool in_condition_ = false;
  int depth_ = 0;
  int looks_ = 0;
  uint32_t groups_ = 0;
  std::vector<uint32_t> open_;               // the groups around the node that is being read
  std::vector<uint32_t> in_other_branches_;  // the groups in earlier branches around it
  std::list<Node> own_nodes_;
  std::string unsure_;  // why to abstain, unless another part of the pattern is surely refused
  std::map<std::string, std::vector<uint32_t>> names_;
};

}  // namespace

Pattern read_pattern(const Node& root, const Setting& setting) {
  return Reader(root, setting).read();
}

const Term& Pattern::group(uint32_t number) const {
  if (number == 0) return root;
  return *find_term(root,
                    [&](const Term& term) { return term.is(kCapture) && term.value == number; });
}

}  // namespace harness::spec
