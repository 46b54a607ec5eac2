#include "harness/search/query_set.hpp"

#include "oracles/adapters/indexed/service.hpp"

namespace harness {
namespace {

// The syntax of a query that is given as `q`.
constexpr std::string_view kTypedSyntax = "fcs";

struct WrittenQuery {
  std::string pattern;
  Flags flags;
  Strings globs;
  std::map<std::string, std::string> native;  // by syntax
  bool verbatim = false;  // the regex is in the sides' own spelling, and not in PCRE's
  bool scoped = false;    // limited by `deps` or `rdeps` to files that only the engine can name
  Annotation annotation;
};

void set_flag(Flags& flags, std::string_view flag, bool on) {
  on ? flags.add(flag) : flags.remove(flag);
}

// Takes operators such as `case:yes` out of a query, unless quoted. The rest is literal text.
void take_operators(Fields& fields, std::string_view typed, WrittenQuery& query) {
  Strings kept;
  bool quoted = false;
  for (const std::string_view word : split(typed, " ")) {
    const size_t colon = word.find(':');
    const bool shaped = !quoted && colon != std::string_view::npos && colon + 1 < word.size();
    std::string_view key = shaped ? word.substr(0, colon) : "";
    if (key.starts_with('-')) key.remove_prefix(1);
    if (key == "case" || key == "word") {
      set_flag(query.flags, key == "word" ? "word" : "ignore-case",
               (word.substr(colon + 1) == "yes") == (key == "word"));
    } else if (key == "deps" || key == "rdeps") {
      query.scoped = true;
    } else if (key != "file" && key != "lang") {
      kept.emplace_back(word);
      quoted ^= std::ranges::count(word, '"') % 2 == 1;
    } else if (query.globs.empty()) {
      throw fields.error("q", fmt::format("say in `globs` what {} means", in_quotes(word)));
    }
  }
  query.pattern = join(kept, " ");
}

void read_typed(Fields& fields, const std::string& typed, WrittenQuery& query) {
  std::string mode = "text";
  fields.read_choice("mode", {"text", "regex"}, mode);
  query.native[std::string(kTypedSyntax)] = query.pattern = typed;
  query.verbatim = mode == "regex";
  if (!query.verbatim) {
    query.flags = Flags({"fixed", "ignore-case"});
    take_operators(fields, typed, query);
  }
  // These say what the operators in `q` mean, in place of our reading of them.
  if (fields.read("rg_text", query.pattern) && !query.verbatim)
    query.flags = Flags({"fixed", "ignore-case"});
  if (bool on = false; fields.read("rg_case", on)) set_flag(query.flags, "ignore-case", !on);
  if (bool on = false; fields.read("rg_word", on)) set_flag(query.flags, "word", on);
  if (bool on = false; fields.read("case", on)) set_flag(query.flags, "ignore-case", !on);
  if (bool on = false; fields.read("word", on)) set_flag(query.flags, "word", on);
  for (const char* key : {"deps", "rdeps"}) {
    if (Strings scope; fields.read(key, scope)) query.scoped |= !scope.empty();
  }
}

WrittenQuery read_query(Fields& fields) {
  WrittenQuery query;
  fields.read("globs", query.globs);
  std::string typed;
  const bool is_typed = fields.read("q", typed);
  const bool is_text = fields.read("text", query.pattern);
  const bool is_regex = fields.read("regex", query.pattern);
  if (std::ranges::count(std::array{is_typed, is_text, is_regex}, true) != 1)
    throw fields.error("", "a query needs exactly one of `text`, `regex` and `q`");
  if (is_typed) {
    read_typed(fields, typed, query);
  } else {
    Strings flags;
    fields.read("flags", flags);
    query.flags = Flags(flags);
    set_flag(query.flags, "fixed", is_text);
    fields.read("native", query.native);
  }
  fields.read("why", query.annotation.why);
  if (fields.read("known", query.annotation.known) && query.annotation.known.empty())
    throw fields.error("known", "`known` needs a reason");
  query.annotation.place =
      fmt::format("{}:{}", fields.file().string(), fields.source().source().begin.line);
  fields.finish();
  return query;
}

bool takes_globs(const Engine& engine) {
  const Description& description = engine.description;
  return description.service ? description.service->takes_globs
                             : !description.command_line.glob.empty();
}

// Fills in `query`. Returns why the sides cannot run it, or an empty string if they can.
std::string to_query(const WrittenQuery& written, const Syntax& notation, const Sides& sides,
                     Query& query) {
  const DialectPair& dialects = sides.dialects;
  const bool fixed = written.flags.has("fixed");
  if (written.scoped) return "the reference has no import graph";
  if (written.pattern.empty()) return "they have nothing to search for";
  query = {{fixed ? literals(written.pattern) : parse(written.pattern, notation)}, written.flags};
  query.globs = written.globs;
  for (const std::string& flag : dialects.forced.names()) query.flags.add(flag);
  const Service* service = sides.engine.description.service.get();
  if (service != nullptr && written.native.contains(service->syntax))
    query.native = written.native.at(service->syntax);
  if (!query.globs.empty() &&
      (!takes_globs(sides.reference) || (query.native.empty() && !takes_globs(sides.engine))))
    return "a side takes no globs";

  const Strings& own = dialects.engine.flags;
  const std::string_view several_lines =
      has(own, kFirstLineFlag) && !has(own, kAcrossLinesFlag) ? kFirstLineFlag : kAcrossLinesFlag;
  // Search dialects forbid line feeds only in generated queries, so hide them from that check.
  Query on_one_line = query;
  walk(on_one_line.patterns[0], [&](Node& node) {
    const bool line_feed = node.is(Shape::kCharacter) && node.value == '\n';
    if (line_feed || (node.sets_flags() && holds(node.text.substr(0, node.text.find('-')), 's')))
      query.flags.add(several_lines);
    if (line_feed) node = literal('\t');
  });
  if (const std::string_view flag = dialects.missing_flag(query); !flag.empty())
    return fmt::format("a side lacks the flag `{}`", flag);
  if (dialects.admits(on_one_line)) return {};
  if (!written.verbatim) return "a side lacks a construct";
  query.patterns = {parse(written.pattern, dialects.engine.syntax)};
  query.reference_patterns = {written.pattern};
  return {};
}

}  // namespace

FixedSource load_queries(const std::vector<Path>& files, const Syntax& notation, Suite& suite) {
  FixedSource source{"queries", {}, false};
  std::map<std::string, uint64_t> left_out;
  for (const Path& path : files) {
    const toml::table table = read_toml(path);
    Fields file(table);
    std::string description;
    file.read("description", description);
    std::vector<Fields> queries = file.tables("query");
    file.finish();
    if (queries.empty()) throw Error("{} has no [[query]]", path.string());
    for (Fields& fields : queries) {
      const WrittenQuery written = read_query(fields);
      Query query;
      if (const std::string why = to_query(written, notation, suite.sides, query); !why.empty()) {
        ++left_out[why];
        continue;
      }
      for (const Corpus* corpus : suite.corpora) {
        source.cases.push_back({query, {}, corpus});
        source.annotations.push_back(written.annotation);
      }
    }
  }
  Strings reasons;
  for (const auto& [why, count] : left_out) reasons.push_back(fmt::format("{} as {}", count, why));
  if (!reasons.empty()) suite.notes.push_back("written queries left out: " + join(reasons, ", "));
  return source;
}

}  // namespace harness
