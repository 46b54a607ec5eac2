#include "model/pattern/laws.hpp"
#include "oracles/descriptions/catalog.hpp"

namespace harness {
namespace {

Strings construct_names() {
  Strings names;
  for (const ConstructInfo& info : kConstructs) names.emplace_back(info.name);
  return names;
}

void read_constructs(Fields& table, Syntax& syntax) {
  for (const std::string& key : table.keys()) {
    const auto construct = construct_named(key);
    if (!construct)
      throw table.error(
          key, fmt::format("there is no construct `{}`; {}", key, suggest(key, construct_names())));
    Strings templates;
    table.read(key, templates);
    auto& spellings = syntax.spellings[index(*construct)];
    spellings.clear();
    for (const std::string& text : templates) {
      auto spelling = Spelling::from(text);
      if (!spelling || (spelling->prefix.empty() && *construct != Construct::kRepeat)) {
        throw table.error(
            key,
            fmt::format("`{}` is not a spelling: it needs some text, then at most one known %slot",
                        text));
      }
      spellings.push_back(std::move(*spelling));
    }
  }
}

void read_replacement(Fields& table, ReplacementSyntax& syntax) {
  using Token = ReplacementToken;
  table.read("special", syntax.special);
  table.read("escapes", syntax.escapes);
  for (const auto& [character, spelling] : syntax.escapes) {
    if (decode(character).size() != 1 || spelling.empty())
      throw table.error("escapes", "each escape is one character and its spelling");
  }
  for (size_t type = Token::kWhole; type < Token::kRaw; ++type) {
    Strings templates;
    if (!table.read(Token::kNames[type], templates)) continue;
    const Slot slot = Token{static_cast<Token::Type>(type)}.has_number() ? Slot::kNumber
                      : type == Token::kName                             ? Slot::kName
                                                                         : Slot::kNone;
    syntax.spellings[type].clear();
    for (const std::string& text : templates) {
      auto spelling = Spelling::from(text);
      if (!spelling || spelling->prefix.empty() || spelling->slot != slot)
        throw table.error(Token::kNames[type],
                          fmt::format("`{}` is not a spelling: it needs some text, with %d for a "
                                      "group's number or %s for its name",
                                      text));
      syntax.spellings[type].push_back(std::move(*spelling));
    }
  }
  table.finish();
}

void read_formulas(Fields& table, Dialect& dialect) {
  FormulaSyntax& syntax = dialect.formulas;
  for (const auto& [key, words] : {std::pair("term", &syntax.term),
                                   {"file", &syntax.file},
                                   {"and", &syntax.and_word},
                                   {"or", &syntax.or_word},
                                   {"not", &syntax.not_word},
                                   {"open", &syntax.open},
                                   {"close", &syntax.close}})
    table.read(key, *words);
  if (!join(syntax.term, "").contains("{pattern") || syntax.and_word.empty())
    throw table.error("term", "`boolean` needs a `term` that holds {pattern}, and an `and`");
  if (syntax.open.empty() != syntax.close.empty() ||
      (syntax.open.empty() && !syntax.or_word.empty()))
    throw table.error("open", "`open` and `close` go together, and `or` needs them");
  table.read("or_binds_tighter", syntax.or_binds_tighter);
  table.read("per_file", syntax.per_file);
  table.read("only_filters", syntax.only_filters);
  table.read("forbidden", syntax.forbidden);
  table.finish();
  dialect.offer(std::string(kBoolean.name));
}

void read_own(Fields& fields, std::string_view key, bool group, Syntax& syntax) {
  std::map<std::string, std::string> own;
  fields.read(key, own);
  for (const auto& [own_name, spelling] : own) {
    if (spelling.empty()) throw fields.error(key, fmt::format("`{}` needs a spelling", own_name));
    syntax.own[own_name] = {spelling, group};
  }
}

void read_sets(Fields& fields, std::string_view key, const Syntax& notation,
               std::map<std::string, Node>& sets) {
  std::map<std::string, std::string> written;
  fields.read(key, written);
  Strings names{"dot",    "digit",      "word",     "space",    "hspace",
                "vspace", "line-break", "boundary", "line-end", "posix-word"};
  for (const std::string_view posix : kPosixClasses)
    names.push_back(fmt::format("posix-{}", posix));
  for (const auto& [set_name, text] : written) {
    if (!has(names, set_name))
      throw fields.error(
          key, fmt::format("there is no set `{}`; {}", set_name, suggest(set_name, names)));
    const Node& set = sets[set_name] = parse(text, notation);
    // The notation is still empty while PCRE's own description is first read.
    const bool understood = set.is(Shape::kClass) && !has_construct(set, Construct::kRaw);
    if (!understood && notation.has(Construct::kClass)) {
      throw fields.error(
          key,
          fmt::format("the set `{}` must be one class in PCRE's syntax, such as '[a-z\\p{{Nd}}]'",
                      set_name));
    }
  }
}

void add_to(Fields& fields, std::string_view key, Strings& list) {
  Strings added;
  fields.read(key, added);
  std::ranges::copy_if(added, std::back_inserter(list),
                       [&](const std::string& item) { return !has(list, item); });
}

void read_without(Fields& fields, Dialect& dialect) {
  Strings removed;
  fields.read("without", removed);
  for (const std::string& word : removed) {
    if (const auto construct = construct_named(word)) {
      dialect.syntax.spellings[index(*construct)].clear();
      continue;
    }
    const size_t count = std::erase(dialect.flags, word) + std::erase(dialect.always, word) +
                         std::erase(dialect.properties, word) + dialect.syntax.own.erase(word);
    if (count > 0) continue;
    Strings names = construct_names();
    names.insert(names.end(), dialect.flags.begin(), dialect.flags.end());
    throw fields.error("without",
                       fmt::format("`{}` is not a construct, flag or property of this dialect; {}",
                                   word, suggest(word, names)));
  }
}

}  // namespace

void read_dialect(Fields& fields, const Syntax& notation, const std::string& version,
                  Dialect& dialect, Additions& additions) {
  Syntax& syntax = dialect.syntax;
  read_without(fields, dialect);
  if (auto constructs = fields.table("constructs")) read_constructs(*constructs, syntax);
  if (auto table = fields.table("replacement")) read_replacement(*table, dialect.replacement);
  if (auto table = fields.table("extended_replacement")) {
    if (dialect.extended_replacement == ReplacementSyntax())
      dialect.extended_replacement = dialect.replacement;
    read_replacement(*table, dialect.extended_replacement);
  }
  if (auto table = fields.table("boolean")) read_formulas(*table, dialect);
  fields.read("ignore_files", dialect.ignore_files);
  read_own(fields, "own_groups", true, syntax);
  read_own(fields, "own_atoms", false, syntax);
  if (decltype(syntax.inline_flags) letters; fields.read("inline_flags", letters))
    syntax.inline_flags = letters;
  fields.read("special", syntax.special);
  fields.read("class_special", syntax.class_special);
  fields.read("escapable", syntax.escapable);
  fields.read("forbidden", dialect.forbidden);
  fields.read("search", dialect.search);
  add_to(fields, "flags", dialect.flags);
  add_to(fields, "always", dialect.always);
  add_to(fields, "properties", dialect.properties);
  fields.read("flag_needs", dialect.flag_needs);
  fields.read("topics", dialect.topics);
  read_sets(fields, "sets", notation, dialect.sets);
  read_sets(fields, "ucp_sets", notation, dialect.ucp_sets);
  fields.read("broken_laws", dialect.broken_laws);
  for (const auto& [law, reason] : dialect.broken_laws) {
    try {
      law_named(law);
    } catch (const Error& error) {
      throw fields.error("broken_laws", error.what());
    }
  }
  add_to(fields, "seeds", additions.seeds);
  if (auto axes = fields.table("axes")) {
    for (const std::string& axis : axes->keys()) add_to(*axes, axis, additions.axes[axis]);
  }
  auto versions = fields.table("versions");
  for (const std::string& range : versions ? versions->keys() : Strings()) {
    const auto inside = in_range(version, range);
    if (!inside)
      throw versions->error(range, fmt::format("`{}` is not a range like \">=1.2, <2\"", range));
    // Parse the table even if its range does not apply, so that a mistake shows on every machine.
    Dialect changed = dialect;
    Fields part = *versions->table(range);
    read_dialect(part, notation, version, *inside && !version.empty() ? dialect : changed,
                 additions);
    part.finish();
  }
}

Condition read_condition(Fields& fields, std::string_view key) {
  Strings needs;
  fields.read(key, needs);
  Condition condition(needs);
  if (const std::string word = condition.misspelt(); !word.empty()) {
    throw fields.error(key, fmt::format("`{}` is not a feature; docs/ledger.md lists them", word));
  }
  return condition;
}

Rule read_rule(Fields& fields) {
  const Strings waivers{"captures", "end", "answer", "refusal", "all"};
  Rule rule;
  rule.topic = fields.required("topic");
  rule.reason = fields.required("reason");
  fields.read("stances", rule.stances);
  fields.read("self", rule.self);
  rule.when = read_condition(fields, "when");
  if (std::string waives; fields.read_choice("waives", waivers, waives)) {
    rule.waives = static_cast<Waiver>(std::ranges::find(waivers, waives) - waivers.begin());
  }
  fields.finish();
  return rule;
}

}  // namespace harness
