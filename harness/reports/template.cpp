#include "harness/reports/template.hpp"

#include "model/pattern/respell.hpp"

namespace harness {
namespace {

constexpr std::string_view kRespell = "as:";

const Strings& value_names() {
  static const Strings kNames{"id",
                              "engine",
                              "reference",
                              "program",
                              "path",
                              "pattern",
                              "subject",
                              "flags",
                              "offset",
                              "before",
                              "file",
                              "query",
                              "globs",
                              "why",
                              "known",
                              "spans",
                              "match",
                              "engine_answer",
                              "reference_answer",
                              "right_answer",
                              "regex",
                              "replacement",
                              "limit",
                              "patterns",
                              "names"};
  return kNames;
}

// "(0,2)(-)" as "[0, 2], []".
std::string as_lists(std::string_view answer) {
  Strings spans;
  for (const std::string_view span : split(answer.substr(1, answer.size() - 2), ")(")) {
    const auto ends = split(span, ",");
    spans.push_back(ends.size() == 2 ? fmt::format("[{}, {}]", ends[0], ends[1]) : "[]");
  }
  return join(spans, ", ");
}

std::string matched_text(std::string_view answer, const std::string& subject) {
  const auto ends = split(answer.substr(1, answer.find(')') - 1), ",");
  const uint64_t start = to_number(ends.front()).value_or(0);
  const uint64_t end = to_number(ends.back()).value_or(0);
  return start <= end && end <= subject.size() ? subject.substr(start, end - start) : "";
}

bool names_a_property(const std::string& pattern, const Syntax& syntax) {
  return any_node(parse(pattern, syntax), [](const Node& node) {
    return node.is(Construct::kCategory) || node.is(Construct::kNotCategory) ||
           node.is(Construct::kProperty) || node.is(Construct::kNotProperty);
  });
}

}  // namespace

Facts::Facts(const Entry& entry, const Engine& side, bool is_reference) : dialect(&side.dialect) {
  const Evidence& evidence = entry.cases.front().evidence;
  const StoredCase& stored = evidence.stored;
  const std::string& right = evidence.right_answer();
  const bool spans = right.starts_with('(');
  for (const std::string& flag : stored.flags.names()) {
    // Where there is no such flag, a fixed string was stored as an escaped pattern.
    const bool escaped = flag == "fixed" && !has(dialect->flags, flag);
    if (!escaped && !has(dialect->always, flag)) essential.push_back(flag);
  }
  const Strings& patterns = stored.patterns_for(is_reference);
  values = {{"id", entry.id},
            {"engine", entry.engine.name},
            {"reference", entry.reference.name},
            {"program", side.command(side.description.command).arguments[0]},
            {"path", side.description.path},
            {"pattern", patterns.empty() ? "" : patterns.front()},
            {"subject", stored.text.content},
            {"flags", join(essential, ",")},
            {"offset", std::to_string(stored.offset)},
            {"before", stored.text.content.substr(0, stored.offset)},
            {"file", stored.text.name},
            {"query", stored.native},
            {"globs", stored.globs.empty() ? "" : toml_strings(stored.globs)},
            {"replacement", stored.replacement_for(is_reference)},
            {"limit", stored.limit > 0 ? std::to_string(stored.limit) : ""},
            {"why", entry.why},
            {"known", entry.known},
            {"spans", spans ? as_lists(right) : ""},
            {"match", spans ? matched_text(right, stored.text.content) : ""},
            {"engine_answer", evidence.engine_answer},
            {"reference_answer", evidence.reference_answer},
            {"right_answer", right}};
  const std::string& pattern = values.at("pattern");
  values["regex"] = has(essential, "fixed") ? print(literals(pattern), dialect->syntax) : pattern;
  lists = {{"patterns", patterns}, {"names", names_of({{parse(pattern, dialect->syntax)}})}};
  conditions = essential;
  conditions.insert(conditions.end(), dialect->always.begin(), dialect->always.end());
  conditions.push_back("is " + side.name);
  if (dialect->search) conditions.emplace_back("search");
  const bool refused = right.starts_with("refused");
  const bool matches = spans || right == "match" || right.starts_with("line");
  for (const auto& [condition, holds] :
       {std::pair("refused", refused),
        {"matches", matches},
        {"answered", refused || matches || right == "nomatch"},
        {"bare-term",
         !pattern.starts_with('-') && pattern.find_first_of(" \t\":") == std::string::npos},
        {"ascii", is_ascii(pattern) && is_ascii(stored.text.content)},
        {"unicode-classes",
         has(conditions, "ucp") || names_a_property(values.at("regex"), dialect->syntax)},
        {"valid-utf8", is_utf8(stored.text.content)}}) {
    if (holds) conditions.emplace_back(condition);
  }
  if (stored.offset > 0) essential.emplace_back("before");
  if (!stored.native.empty()) essential.emplace_back("query");
  if (!stored.globs.empty()) essential.emplace_back("globs");
  if (stored.flags.has(kReplace.name)) essential.emplace_back("replacement");
  if (stored.limit > 0) essential.emplace_back("limit");
  if (!stored.other_files.empty()) essential.emplace_back("other files");
  if (!stored.earlier.empty()) essential.emplace_back("earlier calls");
  if (patterns.size() > 1) essential.emplace_back("patterns");
}

void Template::read(const Path& file, int depth) {
  if (depth > 8) throw Error("{} includes itself", file.string());
  std::string text = with_all_replaced(without_byte_order_mark(read_input(file)), "\r\n", "\n");
  if (!text.ends_with('\n')) text += '\n';
  Strings open;
  size_t at = 0;
  while (const auto found = find_placeholder(text, at, 2)) {
    const auto [start, end, inside] = *found;
    pieces_.push_back({'t', text.substr(at, start - at)});
    try {
      if (end == std::string::npos) throw Error("this {{{{ is never closed");
      if (inside.starts_with('>')) {
        read(file.parent_path() / inside.substr(1), depth + 1);
      } else {
        pieces_.push_back(tag(inside, open));
      }
    } catch (const Error& error) {
      if (depth > 0) throw;
      throw Error("{}:{}: {}", file.string(), std::ranges::count(text.substr(0, start), '\n') + 1,
                  error.what());
    }
    at = end;
  }
  pieces_.push_back({'t', text.substr(at)});
  if (!open.empty()) throw Error("{}: {{{{/{}}}}} is missing", file.string(), open.back());
}

Template::Piece Template::tag(std::string_view text, Strings& open) const {
  if (text.starts_with("needs ")) return {'n', std::string(text.substr(6))};
  if (!text.empty() && holds("#^/", static_cast<unsigned char>(text[0]))) {
    const std::string condition(text.substr(1));
    if (text[0] != '/') {
      open.push_back(condition);
    } else if (open.empty() || open.back() != condition) {
      throw Error("`{}` is not the section that is open here", condition);
    } else {
      open.pop_back();
    }
    return {text[0], condition};
  }
  const auto words = split(text, "|");
  Piece piece{'v', std::string(words[0]), Strings(words.begin() + 1, words.end())};
  if (!has(value_names(), piece.text))
    throw Error("there is no value `{}`; {}", piece.text, suggest(piece.text, value_names()));
  Strings known;
  for (const Escape& filter : export_filters()) known.emplace_back(filter.name);
  for (const std::string& filter : piece.filters) {
    if (filter.starts_with(kRespell)) {
      (void)catalog_.dialect(filter.substr(kRespell.size()));
    } else if (!has(known, filter)) {
      throw Error("there is no filter `{}`; {}", filter, suggest(filter, known));
    }
  }
  return piece;
}

std::string Template::filtered(const Piece& piece, const Facts& facts) const {
  const auto list = facts.lists.find(piece.text);
  if (list == facts.lists.end()) return filtered(facts.values.at(piece.text), piece, facts);
  Strings items;
  for (const std::string& item : list->second)
    items.push_back('"' + filtered(item, piece, facts) + '"');
  return join(items, ", ");
}

std::string Template::filtered(std::string value, const Piece& piece, const Facts& facts) const {
  for (const std::string& filter : piece.filters) {
    if (!filter.starts_with(kRespell)) {
      value = std::ranges::find(export_filters(), filter, &Escape::name)->apply(value);
      continue;
    }
    const std::string dialect = filter.substr(kRespell.size());
    if (dialect == facts.dialect->name) continue;
    const auto spelt =
        respell(value, facts.dialect->syntax, catalog_.dialect(dialect, kNewestVersion).syntax);
    if (!spelt) throw Inexpressible("the dialect `{}` cannot write its pattern", dialect);
    value = *spelt;
  }
  return value;
}

bool Template::could_have_written(std::string_view content) const {
  constexpr size_t kLeastTelling = 12;
  size_t depth = 0;
  size_t at = 0;
  size_t matched = 0;
  bool at_start = true;  // nothing can have been written before this piece
  for (const Piece& piece : pieces_) {
    if (piece.kind == '#' || piece.kind == '^') ++depth;
    if (piece.kind == '/') --depth;
    if (piece.kind == 't' && depth == 0) {
      at = content.find(piece.text, at);
      if (at == std::string_view::npos || (at_start && at > 0)) return false;
      at += piece.text.size();
      matched += piece.text.size();
    }
    if (piece.kind == 'v' || (piece.kind == 't' && !piece.text.empty())) at_start = false;
  }
  return matched >= kLeastTelling;
}

std::string Template::render(const Facts& facts) const {
  const auto holds_for = [&](const std::string& condition) {
    const auto value = facts.values.find(condition);
    return has(facts.conditions, condition) ||
           (value != facts.values.end() && !value->second.empty());
  };
  std::string out;
  size_t hidden = 0;  // nesting depth inside a section whose condition is false
  for (const Piece& piece : pieces_) {
    if (piece.kind == '#' || piece.kind == '^') {
      if (hidden > 0 || holds_for(piece.text) != (piece.kind == '#')) ++hidden;
    } else if (hidden > 0) {
      hidden -= piece.kind == '/' ? 1 : 0;
    } else if (piece.kind == 'n' && !holds_for(piece.text)) {
      throw Inexpressible("the format needs `{}`", piece.text);
    } else if (piece.kind == 't' || piece.kind == 'v') {
      out += piece.kind == 't' ? piece.text : filtered(piece, facts);
    }
  }
  const auto speaks_of = [&](std::string_view word) {
    return std::ranges::any_of(
        pieces_, [&](const Piece& piece) { return piece.kind != 't' && piece.text == word; });
  };
  for (const std::string& word : facts.essential) {
    const bool offset = word == "before";
    if (speaks_of(word) || (offset && speaks_of("offset")) ||
        (has(facts.conditions, word) && speaks_of("flags")))
      continue;
    throw Inexpressible("the format has no way to say `{}`", offset ? "offset" : word);
  }
  return out;
}

}  // namespace harness
