// `harness ask`: one case, put to every installed regex engine and to the specification of each.
#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "harness/operations.hpp"
#include "oracles/adapters/spec/spec_adapter.hpp"
#include "support/interrupt.hpp"

namespace harness {
namespace {

using AskedRow = std::array<std::string, 5>;

// `[a&&b]` is taken for an intersection, which PCRE lacks, unless that leaves the pattern
// malformed.
Node parse_as_meant(const std::string& pattern, const Catalog& catalog) {
  Node wide = parse(pattern, catalog.wide_notation());
  const bool malformed = has_construct(wide, Construct::kRaw);
  return malformed ? parse(pattern, catalog.notation()) : wide;
}

// Why the query cannot be put to the engine; empty if it can.
std::string obstacle_to(const Query& query, const DialectPair& dialects) {
  if (const std::string_view flag = dialects.missing_flag(query); !flag.empty())
    return fmt::format("it has no {} `{}`", flag == query.operation->name ? "operation" : "flag",
                       flag);
  if (!print(query.replacement, dialects.engine.replacement_for(query.flags)))
    return "it cannot write this template";
  std::string missing;
  walk(query.patterns.front(), [&](const Node& node) {
    if (!node.is(Construct::kRaw) && !dialects.engine.syntax.can_write(node, false))
      missing = fmt::format("it cannot write this {}", name(node.construct));
  });
  return missing;
}

AskedRow ask_engine(Project& project, const Engine& engine, const Case& single) {
  const Sides sides(engine, spec_side(engine, HARNESS_VERSION), project.catalog().rules(),
                    project.unicode(""));
  if (const std::string why = obstacle_to(single.query, sides.dialects); !why.empty())
    return {engine.label, "-", "-", "-", why};
  Pair pair(sides, project.workspace());
  const bool differs = !pair.run(single, Patience::kLong).differences.empty();
  const Answer& answer = pair.engine_reply(0).front();
  const Answer& specified = pair.reference_reply(0).front();
  const bool abstains = specified.is(Reason::kUnsupported);
  return {engine.label, print(single.query.patterns.front(), engine.dialect.syntax), show(answer),
          abstains ? "abstains" : show(specified),
          differs    ? "WRONG"
          : abstains ? specified.message
                     : answer.message};
}

std::string aligned(std::vector<AskedRow> rows) {
  std::array<size_t, std::tuple_size_v<AskedRow>> widths{};
  for (AskedRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      row[i] = visible(row[i]);
      widths[i] = std::max(widths[i], decode(row[i]).size());
    }
  }
  std::string table;
  for (const AskedRow& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] - decode(row[i]).size() + 2, ' ');
    table += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  }
  return table;
}

}  // namespace

int ask_command(const Options& options) {
  const StoredCase typed = typed_case(options, "ask");
  if (typed.patterns.size() != 1 && !typed.flags.has(kPatternSet.name))
    throw Error("ask takes one --pattern, or several with --operation set");
  Project project(options);
  const Catalog& catalog = project.catalog();
  Case single{query_with(typed.flags.names()), {typed.text}};
  Query& query = single.query;
  for (const std::string& pattern : typed.patterns)
    query.patterns.push_back(parse_as_meant(pattern, catalog));
  query.replacement =
      parse(typed.replacement, catalog.dialect("pcre2").replacement_for(query.flags));
  query.limit = typed.limit;
  query.offset = typed.offset;

  std::vector<AskedRow> rows{{"ENGINE", "PATTERN", "ANSWER", "SPECIFICATION", ""}};
  const bool named = !options.engine.empty();
  for (const std::string& label : named ? Strings{options.engine} : catalog.engine_names()) {
    throw_if_interrupted();
    if (catalog.engine(label).dialect.search) {
      if (named) throw Error("`{}` searches files, and ask is for regex engines", label);
      continue;
    }
    std::optional<Engine> engine;
    try {
      // Only an engine that was asked for by name is worth building.
      engine = named ? project.engine(label)
                     : prepare_engine(catalog, label, project.workspace(), Building::kNever);
    } catch (const Error&) {
      if (named) throw;
    }
    if (engine) rows.push_back(ask_engine(project, *engine, single));
  }
  say(aligned(std::move(rows)));
  return 0;
}

}  // namespace harness
