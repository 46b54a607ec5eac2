#include "model/find_features.hpp"

#include <functional>
#include <set>
#include <utility>

#include "model/dialect/dialect.hpp"
#include "model/pattern/quirks.hpp"
#include "model/search_traits.hpp"

namespace harness {
namespace {

using enum Construct;
using Sort = Feature::Sort;

// The broad feature for a node, such as "any repeat". Rules use these; causes use exact constructs.
std::string_view kind_of(const Node& node) {
  if (node.is(Shape::kRepeat)) return "any repeat";
  if (node.captures()) return "any capture";
  if (node.is(Shape::kClass)) return "any class";
  if (positive(node.construct) == kLookbehind) return "any lookbehind";
  if (node.calls()) return "any call";
  if (node.refers_to_group()) return "any reference";
  return node.is(Shape::kSet) || node.is(kPosix) || node.is(kNotPosix) ? "any set" : "";
}

std::string word_for(const Node& node) {
  const bool own = node.is(kOwnAtom) || node.is(kOwnGroup);
  if (own || node.is(kRaw) || node.is(kVerb)) return "`" + visible(node.text) + "`";
  return std::string(name(node.construct));
}

bool may_skip(const Node* node) {
  return node->is(kAlternation) || node->is(Shape::kCondition) || node->is(kNotLookahead) ||
         node->is(kNotLookbehind) || (node->is(Shape::kRepeat) && node->value == 0);
}

// The start of the name, as a number that sorts as the name does.
uint64_t first_bytes(const Feature& feature) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < sizeof bytes; ++i)
    bytes = bytes << 8U | (i < feature.name.size() ? static_cast<uint8_t>(feature.name[i]) : 0U);
  return bytes;
}

// Takes each feature once, in the order of their keys and then in their own. A feature is slow to
// move and to compare, so the keys are what is sorted.
template <typename KeyOf>
std::vector<Feature> distinct(std::vector<Feature>& features, KeyOf key_of) {
  std::vector<std::pair<std::invoke_result_t<KeyOf, Feature>, Feature*>> keyed;
  keyed.reserve(features.size());
  for (Feature& feature : features) keyed.emplace_back(std::invoke(key_of, feature), &feature);
  std::ranges::sort(keyed, [](const auto& left, const auto& right) {
    return std::tie(left.first, *left.second) < std::tie(right.first, *right.second);
  });
  std::vector<Feature> sorted;
  sorted.reserve(features.size());
  for (const auto& [key, feature] : keyed) {
    if (sorted.empty() || sorted.back() != *feature) sorted.push_back(std::move(*feature));
  }
  return sorted;
}

class Collector {
 public:
  explicit Collector(const FeatureContext& context) : context_(context) {
    found_.all.reserve(64);
    found_.telling.reserve(16);
  }

  Features run(const Query& query, const Text& text) {
    wide_ = context_.search || query.flags.has("utf") || context_.constant->has("utf");
    surrogates_ = query.flags.has(kSurrogatesFlag);
    folding_ = query.flags.has("ignore-case");
    extended_ = query.flags.has("extended") || query.flags.has("extended-more");
    for (const Node& pattern : query.patterns) root(pattern);
    flags(query.options());
    tell("several patterns", query.patterns.size() > 1 && query.formula.empty());
    tell("start offset", query.offset > 0);
    tell("limit", query.limit > 0);
    for (const ReplacementToken& token : query.replacement)
      tell("template " + std::string(ReplacementToken::kNames[token.type]),
           token.type != ReplacementToken::kText);
    tell("globs", !query.globs.empty());
    for (const std::string_view trait : context_.search ? search_traits(query, text) : Traits())
      tell(trait);
    if (!query.native.empty()) tell("`" + visible(query.native) + "`");
    tell("several repeats", repeats_ > 1);
    tell("long pattern", nodes_ >= 2 * kLongText);
    subject(text);
    // A character with a long fold (ß to "ss") brings in other characters, which tell nothing more.
    if (long_fold_)
      std::erase_if(found_.telling, [](const Feature& feature) {
        return feature.is_about_characters() && feature.name != "long fold";
      });
    return {distinct(found_.all, first_bytes), distinct(found_.telling, &Feature::written)};
  }

 private:
  void note(Feature feature, bool present = true) {
    if (present) found_.all.push_back(std::move(feature));
  }
  void tell(Feature feature, bool present = true) {
    if (present) found_.telling.push_back(feature);
    note(std::move(feature), present);
  }
  // For a feature that is only a name.
  void note(std::string_view name, bool present = true) {
    if (present) note(Feature{std::string(name)});
  }
  void tell(std::string_view name, bool present = true) {
    if (present) tell(Feature{std::string(name)});
  }

  void flags(const Flags& given) {
    for (const Flags* set : {&given, context_.constant}) {
      for (const std::string& flag : set->names()) {
        context_.constant->has(flag) ? note(Feature{flag, Sort::kFlag})
                                     : tell(Feature{flag, Sort::kFlag});
        note(Feature{flag, Sort::kSomewhere});
        note(Feature{flag, Sort::kThroughout}, !has(inline_flags_, flag));
      }
    }
    for (const std::string_view flag : inline_flags_)
      note(Feature{std::string(flag), Sort::kSomewhere});
  }

  void character(char32_t value, Sort place) {
    if (holds("abcdef", value) || !seen_.insert(value).second) return;
    const auto in = [&](std::string_view what) { return Feature{std::string(what), place}; };
    if (!wide_ && value >= 0x80) value = stray(0x80);
    const std::string_view kind = character_class(value, *context_.unicode);
    // When case is ignored, it does not matter which letter is the capital, so that is not telling.
    if (kind == "capital" && folding_) {
      note(in(kind));
      tell(in("`" + encode({&value, 1}) + "`"), value > 'F');
      return;
    }
    value > 0xffff && !is_stray(value) ? note(in(kind)) : tell(in(kind), !kind.empty());
    note(in("non-ASCII letter"), kind == "odd fold");
    if (value == '#') note(in("hash"));
    if (value < 0x80) {
      // The shrinker renames characters to these, so any other that survives is itself needed.
      if (!holds("ABCDEF012- _\n\r\x01", value)) tell(in("`" + visible(encode({&value, 1})) + "`"));
      return;
    }
    note(in("non-ASCII"));
    if (is_stray(value)) return;
    if (value > 0xff && kind != "odd fold") tell(in(value > 0xffff ? "astral" : "beyond Latin-1"));
    const bool expands = !context_.unicode->expansion(value).empty();
    long_fold_ = long_fold_ || expands;
    tell(in("long fold"), expands);
    note(in("shared fold"),
         context_.unicode->fold_group(value).size() > 2 || value == U'ß' || value == U'ẞ');
    note(in("dotless i"), value == U'ı' || value == U'İ');
  }

  void subject(const Text& text) {
    const std::set<char32_t> in_pattern = std::exchange(seen_, {});
    std::string_view rest = text.content;
    const bool final_newline = rest.ends_with('\n');
    note("final newline", final_newline);
    for (size_t at = 0; (at = rest.find('\r', at)) != std::string_view::npos;)
      note("lone carriage return", !rest.substr(++at).starts_with('\n'));
    if (context_.search) {
      tell("unended line", !rest.empty() && !final_newline);
      tell("file name", text.name != kPlainFileName);
      if (final_newline) rest.remove_suffix(1);
    }
    tell("empty text", rest.empty());
    for (size_t size = kLongText; rest.size() >= size * 3 / 4; size *= 2) {
      const Feature feature{.sort = Sort::kBytes, .size = size};
      rest.size() < size * 3 / 2 ? tell(feature) : note(feature);
    }
    size_t length = 0;
    for (char32_t last = 'a'; !rest.empty(); ++length) {
      const char32_t next = surrogates_ ? take_wtf8(rest) : take_character(rest);
      // Most of a long text is one character, over and over.
      if (std::exchange(last, next) != next) character(next, Sort::kInText);
    }
    for (const char32_t own : in_pattern) {
      for (const char32_t other : folding_ ? context_.unicode->fold_group(own) : U"")
        note("other case", (own >= 0x80 || other >= 0x80) && other != own && seen_.contains(other));
    }
    for (const size_t least : {2, 3})
      note(Feature{.sort = Sort::kCharacters, .size = least}, length >= least);
  }

  void root(const Node& pattern) {
    root_ = &pattern;
    tell("empty pattern", pattern.empty());
    const Width whole = extended_ ? width(without_blanks(pattern)) : width(pattern);
    note("can match empty", whole.least == 0 || has_construct(pattern, kAccept));
    visit(pattern);
  }

  void visit(const Node& node) {
    ++nodes_;
    if (!node.is(kSequence)) construct(node);
    if (node.is(Shape::kCharacter)) pattern_character(node);
    if (node.is(Shape::kRepeat)) repetition(node);
    if (node.refers_to_group()) reference(node);
    if (node.sets_flags()) flag_setting(node);
    if (positive(node.construct) == kLookbehind) lookbehind(node.body());
    if (node.is(kAlternation))
      tell("empty branch", std::ranges::any_of(node.children, &Node::empty));
    note("empty group", node.children.size() == 1 && node.body().empty());
    if (node.is(kRange)) range(node.children[0].value, node.children[1].value);
    if (node.is(kNamedCapture)) tell("duplicate name", !names_.insert(node.text).second);
    for (const Quirk& quirk : quirks()) note(quirk.name, quirk.holds(node, *root_));
    ancestors_.push_back(&node);
    for (const Node& child : node.children) visit(child);
    ancestors_.pop_back();
    if (node.captures()) closed_.emplace_back(&node, std::ranges::any_of(ancestors_, may_skip));
  }

  void construct(const Node& node) {
    if (node.is(kLiteral)) return;
    const std::string word = word_for(node);
    const std::string_view kind = kind_of(node);
    // A non-capturing group is telling only where precedence does not call for it.
    const bool plain = node.is(kGroup) && !node.body().empty() && !ancestors_.empty() &&
                       (node.body().is(Shape::kList) || node.body().is(Shape::kRepeat));
    plain ? note(word) : tell(word);
    if (word[0] == '`') note(name(node.construct));
    note(kind, !kind.empty());
    note("any lookaround", node.is(Shape::kLook));
    bool nearest = !plain;
    for (auto outer = ancestors_.rbegin(); outer != ancestors_.rend(); ++outer) {
      if ((*outer)->is(kSequence) || (*outer)->is(kGroup) || (*outer)->is(kRange)) continue;
      const Feature nested{word, Sort::kNested, word_for(**outer)};
      std::exchange(nearest, false) ? tell(nested) : note(nested);
      const std::string outer_kind((*outer)->is(Shape::kLook) ? "any lookaround"
                                                              : kind_of(**outer));
      if (outer_kind.empty()) continue;
      note(Feature{word, Sort::kNested, outer_kind});
      if (kind.empty()) continue;
      note(Feature{std::string(kind), Sort::kNested, outer_kind});
      note(Feature{std::string(kind), Sort::kNested, "any lookbehind"},
           kind_of(**outer) == "any lookbehind");
    }
  }

  void pattern_character(const Node& node) {
    character(node.value, Sort::kInPattern);
    if (ancestors_.empty()) return;
    const Node& parent = *ancestors_.back();
    const bool in_class =
        std::ranges::any_of(ancestors_, [](const Node* outer) { return outer->is(Shape::kClass); });
    note(Feature{"bracket syntax", Sort::kInPattern}, in_class && holds("\\[]^-&|~", node.value));
    const bool blank = node.is(kLiteral) && holds(" \t\n\v\f\r", node.value);
    note("blank as operand", blank && (in_class || parent.is(Shape::kRepeat)));
  }

  void range(char32_t first, char32_t last) {
    const auto letter_case = [](char32_t value) {
      return category(value)[0] == 'L' ? category(value) : "";
    };
    note("range crosses case", letter_case(first) != letter_case(last));
  }

  void repetition(const Node& node) {
    ++repeats_;
    const bool counted = node.is_counted();
    tell("counted repeat", counted);
    tell("zero count", node.limit == 0);
    tell("open count", node.has_open_count());
    note("exact count", node.value == node.limit);
    note("lazy exact count", node.is(kLazyRepeat) && node.value == node.limit);
    note("counted possessive", node.is(kPossessiveRepeat) && counted);
    const uint32_t count = node.largest_count();
    tell("count over 255", count > 255);
    tell("count over 1000", count > 1000);
    tell("empty loop", width(node.body()).least == 0 && node.limit > 0);
    const Node* operand = &node.body();
    while (operand->is(kGroup)) operand = &operand->body();
    note("repeated assertion", width(*operand).most == 0 && !operand->empty());
  }

  void reference(const Node& node) {
    const Node* group = target(*root_, node);
    tell("missing group", group == nullptr);
    if (group == nullptr || node.calls()) return;
    const auto closed = std::ranges::find(closed_, group, &std::pair<const Node*, bool>::first);
    note("forward reference", closed == closed_.end());
    tell("optional reference", closed == closed_.end() || closed->second);
  }

  void flag_setting(const Node& node) {
    for (const auto& [letter, flag] : kInlineFlags) {
      if (node.text.find(letter) == std::string::npos) continue;
      inline_flags_.push_back(flag);
      tell(Feature{std::string(flag), Sort::kInline});
    }
    note("flag turned off", node.text.find('-') != std::string::npos);
    const Node* first = root_;
    while (first->is(Shape::kList) && !first->empty()) first = &first->body();
    note("late flag-setting", node.is(kFlagSetting) && &node != first);
  }

  void lookbehind(const Node& body) {
    const auto varies = [](const Node& node) { return width(node).least != width(node).most; };
    const bool each_fixed = body.is(kAlternation) && std::ranges::none_of(body.children, varies);
    if (varies(body)) tell(each_fixed ? "uneven lookbehind" : "variable lookbehind");
  }

  const FeatureContext& context_;
  Features found_;
  const Node* root_ = nullptr;
  std::vector<const Node*> ancestors_;
  std::vector<std::pair<const Node*, bool>> closed_;  // each capture, and whether it may be skipped
  std::vector<std::string_view> inline_flags_;
  std::set<std::string> names_;
  std::set<char32_t> seen_;
  size_t nodes_ = 0;
  size_t repeats_ = 0;
  bool wide_ = false;
  bool surrogates_ = false;
  bool folding_ = false;
  bool extended_ = false;
  bool long_fold_ = false;
};

}  // namespace

Features features_of(const Query& query, const Text& text, const FeatureContext& context) {
  return Collector(context).run(query, text);
}

std::string_view character_class(char32_t character, const Unicode& unicode) {
  if (is_stray(character)) return "invalid byte";
  const std::string_view general = category(character);
  if (character < 0x80) {
    if (general[0] == 'L') return general == "Lu" ? "capital" : "";
    if (general[0] == 'N') return "digit";
    if (character == '_') return "underscore";
    if (character == ' ') return "blank";
    if (general[0] != 'C') return "punctuation";
    if (holds("\n\r", character)) return character == '\n' ? "newline" : "carriage return";
    return character == 0 ? "NUL" : "control";
  }
  if (character == 0xfeff) return "BOM";
  if (is_surrogate(character)) return "surrogate";
  if (unicode.folds_oddly(character)) return "odd fold";
  switch (general[0]) {
    case 'L': return "non-ASCII letter";
    case 'M': return "mark";
    case 'N': return "non-ASCII digit";
    default: return general[0] == 'Z' || character == 0x85 ? "non-ASCII blank" : "non-ASCII symbol";
  }
}

}  // namespace harness
