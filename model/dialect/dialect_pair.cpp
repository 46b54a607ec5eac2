#include "model/dialect/dialect_pair.hpp"

#include <utility>

#include "model/operations/search.hpp"
#include "model/pattern/class_algebra.hpp"
#include "model/pattern/laws.hpp"
#include "model/pattern/quirks.hpp"
#include "model/pattern/reading.hpp"

namespace harness {
namespace {

// A flag's name is a topic too, on which the stance is "always" if the flag is always on.
std::string_view stance(const Dialect& dialect, const std::string& topic, const Flags& constant) {
  return has(dialect.always, topic) || constant.has(topic) ? "always" : dialect.stance_on(topic);
}

bool applies(const Rule& rule, const DialectPair& dialects) {
  const std::string_view ours = stance(dialects.engine, rule.topic, dialects.constant);
  const std::string_view theirs = stance(dialects.reference, rule.topic, dialects.constant);
  const bool named = rule.stances.empty() || has(rule.stances, ours) || has(rule.stances, theirs);
  return named && (ours != theirs || (dialects.self && rule.self && !ours.empty()));
}

bool knows(const Dialect& dialect, std::string_view flag) {
  // A fixed string can always be sent as an escaped pattern, and a formula term by term.
  return has(dialect.flags, flag) || has(dialect.always, flag) ||
         (dialect.search && (flag == "fixed" || flag == kBoolean.name || flag == kPerFile));
}

// A search tool's dialect may extend a regex engine's, whose operations it cannot be asked.
bool suits(const Dialect& dialect, std::string_view flag) {
  const Operation* operation = operation_named(flag);
  if (operation == nullptr || operation == &kReplace) return !dialect.search || flag != kOffsetFlag;
  return has(kSearchOperations, operation) == dialect.search;
}

bool has_what_flags_need(const Query& query, const Dialect& dialect, const DialectPair& dialects) {
  const auto is_on = [&](std::string_view flag) {
    return dialects.on(query, flag) || flag == query.operation->name;
  };
  const auto is_met = [&](std::string_view need) {
    return need.starts_with(kWithout) ? !is_on(need.substr(kWithout.size())) : is_on(need);
  };
  return std::ranges::all_of(dialect.flag_needs, [&](const auto& item) {
    return !query.flags.has(item.first) || std::ranges::all_of(item.second, is_met);
  });
}

void spell(const std::vector<Node>& patterns, bool fixed, const Dialect& dialect, Strings& out) {
  out.resize(patterns.size());
  for (size_t i = 0; i < patterns.size(); ++i) {
    out[i].clear();
    if (!fixed || !has(dialect.flags, "fixed")) {
      print(patterns[i], dialect.syntax, out[i]);
      continue;
    }
    walk(patterns[i], [&](const Node& node) {
      if (node.is(Shape::kCharacter)) append(out[i], node.value);
    });
  }
}

// Whether inline flags are well formed: no letter twice, as in `(?ii)`, and no trailing minus.
bool is_plain_setting(std::string letters) {
  if (letters.ends_with('-')) return false;
  std::ranges::sort(letters);
  return std::ranges::adjacent_find(letters) == letters.end();
}

// Whether a quantifier follows a blank, and no character or class precedes that, as in `(a) *`. In
// extended mode it skips the blank, and dialects agree on the result only after such an atom.
bool strands_quantifier(const Node& node) {
  const auto skipped = [](const Node& item) {
    return item.is(Construct::kLiteral) &&
           (holds("# \t\n\f\r", item.value) || has_quirk(item, "unusual blank"));
  };
  const Node* before = nullptr;
  for (const Node& item : node.children) {
    const bool atom = before != nullptr && !skipped(*before) && node.is(Construct::kSequence) &&
                      (before->is(Shape::kCharacter) || before->is(Shape::kClass));
    if (item.is(Shape::kRepeat) && skipped(item.body()) && !atom) return true;
    before = &item;
  }
  return false;
}

bool admits_node(const DialectPair& dialects, const Node& node, bool in_class, bool across_lines) {
  using enum Construct;
  if (!dialects.has(node.construct)) return false;
  if ((node.is(Shape::kMember) && !in_class) || !has_fitting_parts(node)) return false;
  if (node.is(kRaw)) return node.text.find_first_of(dialects.engine.forbidden) == std::string::npos;
  for (const Dialect* side : {&dialects.engine, &dialects.reference}) {
    if (!side->syntax.can_write(node, in_class)) return false;
    if (node.is(Shape::kCharacter) && holds(side->forbidden, node.value) &&
        !(across_lines && node.value == '\n'))
      return false;
  }
  // Between dialects, what is malformed in one may mean something in the other.
  if (!dialects.same_dialect) {
    if (is_bracket(node.construct) && node.children.empty()) return false;
    if (node.is(kRange) && node.children[0].value > node.children[1].value) return false;
    if (node.is(Shape::kRepeat) && node.body().is(Shape::kDirective)) return false;
    if (node.is(Shape::kCondition) && node.body().is(kAlternation) &&
        node.body().children.size() > 2)
      return false;
    if (node.is(Shape::kCharacter) && is_stray(node.value)) return false;
    if (positive(node.construct) == kProperty && !has(dialects.properties, node.text)) return false;
    if (node.sets_flags() && !is_plain_setting(node.text)) return false;
    if (reads_as_posix_name(node)) return false;
    if (positive(node.construct) == kPosix && !has(kPosixClasses, node.text)) return false;
  }
  if (node.is(kIfLook)) {
    const Node* first = &node.body();
    while (first->is(Shape::kList) && !first->empty()) first = &first->body();
    if (!first->is(Shape::kLook)) return false;
  }
  return std::ranges::all_of(node.children, [&](const Node& child) {
    return admits_node(dialects, child, in_class || node.is(Shape::kClass), across_lines);
  });
}

}  // namespace

DialectPair::DialectPair(Dialect engine_dialect, Dialect reference_dialect,
                         const std::vector<Rule>& all_rules, std::shared_ptr<const Unicode> table,
                         Version oldest_unicode, bool with_itself)
    : engine(std::move(engine_dialect)),
      reference(std::move(reference_dialect)),
      unicode(std::move(table)),
      unicode_limit(std::move(oldest_unicode)),
      self(with_itself),
      same_dialect(engine.name == reference.name),
      same_spelling(engine.syntax == reference.syntax &&
                    harness::has(engine.flags, "fixed") == harness::has(reference.flags, "fixed")) {
  for (const ConstructInfo& info : kConstructs) {
    constructs[index(info.construct)] =
        engine.syntax.has(info.construct) && reference.syntax.has(info.construct);
  }
  constructs[index(Construct::kRaw)] = same_dialect;
  wrapper = has(Construct::kGroup) ? Construct::kGroup : Construct::kCapture;

  Flags named(engine.flags);
  for (const std::string& flag : engine.always) named.add(flag);
  if (search()) named.add("fixed");
  for (const std::string& flag : named.names()) {
    if (!knows(reference, flag) || !suits(engine, flag)) continue;
    const bool ours = harness::has(engine.always, flag);
    const bool theirs = harness::has(reference.always, flag);
    if (ours || theirs) {
      constant.add(flag);
    } else {
      flags.push_back(flag);
    }
    if (ours != theirs) forced.add(flag);
  }
  std::ranges::copy_if(kOperations, std::back_inserter(operations),
                       [&](const Operation* operation) {
                         return operation == &kFirstMatch || harness::has(flags, operation->name);
                       });
  std::erase(flags, kFirstLineFlag);
  offsets = std::erase(flags, kOffsetFlag) > 0;
  several_patterns = std::erase(flags, kSeveralPatternsFlag) > 0;

  std::ranges::copy_if(
      engine.properties, std::back_inserter(properties),
      [&](const std::string& property) { return harness::has(reference.properties, property); });
  for (const auto& [letter, spelt] : engine.syntax.inline_flags) {
    if (reference.syntax.inline_flags.contains(letter)) inline_flags += letter;
  }
  std::ranges::copy_if(all_rules, std::back_inserter(rules),
                       [&](const Rule& rule) { return applies(rule, *this); });
}

bool DialectPair::admits(const Node& pattern, bool across_lines) const {
  if (!admits_node(*this, pattern, false, across_lines)) return false;
  return same_dialect || !any_node(pattern, [&](const Node& node) {
           return node.refers_to_group() && target(pattern, node) == nullptr;
         });
}

bool DialectPair::admits(const Query& query) const {
  if (!has_what_flags_need(query, engine, *this) ||
      (search() && !has_what_flags_need(query, reference, *this)))
    return false;
  const bool fixed = query.flags.has("fixed");
  const bool bytes = !wide(query) && !same_dialect;
  const auto unfit = [&](const Node& node) {
    if (fixed) return !node.is(Construct::kSequence) && !node.is(Construct::kLiteral);
    // Without `utf`, a dialect may read a non-ASCII character whole, as bytes, or not at all.
    return bytes && node.is(Shape::kCharacter) &&
           node.value > (node.is(Construct::kHexEscape) ? 0xff : 0x7f);
  };
  // In a file of patterns, a line feed ends one.
  const bool across_lines = on(query, kAcrossLinesFlag) && !query.flags.has(kPatternFile);
  return missing_flag(query).empty() && admits_template(query) &&

         std::ranges::all_of(query.patterns, [&](const Node& pattern) {
           if (!same_dialect && any_node(pattern, strands_quantifier) &&
               may_be_extended(query, pattern))
             return false;
           return !any_node(pattern, unfit) && admits(pattern, across_lines);
         });
}

bool DialectPair::admits_template(const Query& query) const {
  if (query.operation != &kReplace) return true;
  const ReplacementSyntax& ours = engine.replacement_for(query.flags);
  const ReplacementSyntax& theirs = reference.replacement_for(query.flags);
  if (same_dialect && ours == theirs) return print(query.replacement, ours).has_value();
  return is_unambiguous(query.replacement, ours) && is_unambiguous(query.replacement, theirs) &&
         has_its_groups(query.replacement, query.patterns.front());
}

std::string_view DialectPair::missing_flag(const Query& query) const {
  if (query.offset > 0 && !(offsets && query.operation->takes_offset)) return kOffsetFlag;
  if (query.patterns.size() > 1 && !several_patterns && !query.operation->takes_several)
    return kSeveralPatternsFlag;
  if (query.operation != &kFirstMatch && !harness::has(flags, query.operation->name))
    return query.operation->name;
  for (const std::string& flag : query.flags.names()) {
    const bool misplaced =
        belongs_to_an_operation(flag) && !harness::has(query.operation->options, flag);
    if (misplaced || !knows(engine, flag) || !knows(reference, flag)) return flag;
  }
  const auto fits = query.operation->admits;
  return fits == nullptr || fits(query, *this) ? std::string_view() : query.operation->name;
}

void DialectPair::add_flag(Query& query, const std::string& flag) const {
  query.turn_on(flag);
  for (const std::string& other : engine.needed_by(flag)) query.flags.add(other);
}

void DialectPair::spell_for_engine(const Query& query, Strings& out) const {
  spell(query.patterns, query.flags.has("fixed"), engine, out);
}

void DialectPair::spell_for_reference(const Query& query, const Strings& for_engine,
                                      Strings& out) const {
  const bool fixed = query.flags.has("fixed");
  if (!query.reference_patterns.empty()) {
    out = query.reference_patterns;
  } else if (!query.law.empty() && !fixed) {
    Query rewritten = query;
    rewrite(rewritten, query.law, *this);
    spell(rewritten.patterns, false, reference, out);
  } else if (same_spelling) {
    out = for_engine;
  } else {
    spell(query.patterns, fixed, reference, out);
  }
}

Strings spelt_in(const Dialect& dialect, const Query& query) {
  Strings patterns;
  spell(query.patterns, query.flags.has("fixed"), dialect, patterns);
  return patterns;
}

StoredCase DialectPair::store(const Case& single) const {
  const Query& query = single.query;
  StoredCase stored{{},        {},           query.options(), query.offset,
                    query.law, query.native, query.globs,     single.text()};
  spell_for_engine(query, stored.patterns);
  spell_for_reference(query, stored.patterns, stored.reference_patterns);
  if (stored.reference_patterns == stored.patterns) stored.reference_patterns.clear();
  stored.limit = query.limit;
  stored.other_files = query.other_files;
  stored.folder = query.folder;
  stored.formula = query.formula;
  stored.replacement = engine.replacement_of(query);
  if (std::string theirs = reference.replacement_of(query); theirs != stored.replacement)
    stored.reference_replacement = std::move(theirs);
  for (const Case& step : single.earlier) {
    if (step.event) stored.earlier.push_back({.patterns = {}, .event = step.event});
    for (size_t text = 0; text < step.own_texts.size(); ++text)
      stored.earlier.push_back(store(step.only(text)));
  }
  return stored;
}

Case DialectPair::restore(const StoredCase& stored) const {
  if (stored.event) return {.query = {}, .event = stored.event};
  Query query = query_of(stored);
  for (const std::string& flag : forced.names()) query.flags.add(flag);
  if (query.operation == &kBoolean && engine.formulas.per_file) query.flags.add(kPerFile);
  query.replacement = parse(stored.replacement, engine.replacement_for(query.flags));
  const bool fixed = stored.flags.has("fixed") && harness::has(engine.flags, "fixed");
  for (const std::string& pattern : stored.patterns) {
    query.patterns.push_back(fixed ? literals(pattern) : parse(pattern, engine.syntax));
  }
  Text text = stored.text;
  if (search() && text.name.empty()) text.name = kPlainFileName;
  Case single{std::move(query), {std::move(text)}};
  for (const StoredCase& step : stored.earlier) single.earlier.push_back(restore(step));
  return single;
}

}  // namespace harness
