#include "oracles/detection/draft.hpp"

#include "oracles/detection/departures.hpp"

namespace harness {
namespace {

constexpr size_t kWholeDeparture = 4;

struct NearDialect {
  std::string name;
  std::vector<Departure> departures;
  size_t distance = 0;
};

// Flags depend on the adapter as much as on the engine, and a dialect often lists fewer spellings
// and properties than work. So those count for a quarter of the rest.
size_t distance_of(const std::vector<Departure>& departures) {
  using enum Departure::Of;
  size_t distance = 0;
  for (const Departure& departure : departures)
    distance += departure.of == kConstruct || departure.of == kSet || departure.of == kTopic
                    ? kWholeDeparture
                    : 1;
  return distance;
}

// The dialect that the description names, and otherwise the nearest, if that is near.
std::optional<NearDialect> near_dialect(const Catalog& catalog, const Engine& engine,
                                        const DetectedDialect& found) {
  const CapabilityTests tests(catalog);
  // A dialect of the project's with the engine's own name is an earlier draft, which this replaces.
  const bool replaces = !has(Catalog(catalog.home()).dialect_names(), engine.name);
  std::optional<NearDialect> nearest;
  for (const std::string& candidate : catalog.dialect_names()) {
    const Dialect known = catalog.dialect(candidate);
    if (known.search != found.dialect.search || (replaces && candidate == engine.name)) continue;
    NearDialect near{candidate, departures_from(known, found, tests, catalog.notation())};
    if (candidate == engine.dialect.name) return near;
    near.distance = distance_of(near.departures);
    // A dialect is near with up to one departure for every two of its constructs and stances.
    size_t size = known.topics.size();
    for (const ConstructInfo& info : kConstructs) size += known.syntax.has(info.construct) ? 1 : 0;
    if (2 * near.distance > kWholeDeparture * size) continue;
    if (!nearest || near.distance < nearest->distance) nearest = std::move(near);
  }
  return nearest;
}

// Writes each departure as one commented line, such that uncommenting any of them gives valid TOML.
// So a list's brackets are written uncommented, and only its items are commented out.
std::string near_draft(const NearDialect& near, const DetectedDialect& found) {
  std::string text = fmt::format("[dialect.{}]\nextends = {}\n", toml_string(found.dialect.name),
                                 toml_string(near.name));
  if (near.departures.empty()) return text + "# No test showed a departure from that dialect.\n";
  text +=
      "# It departs from that dialect as follows. Each is a bug unless you intend it.\n"
      "# Uncomment only those that you intend: what is declared is never reported.\n";
  std::map<std::string, std::string> lists{
      {"without", ""}, {"flags", ""}, {"always", ""}, {"properties", ""}};
  for (const Departure& departure : near.departures) {
    const std::string evidence = visible(departure.evidence);
    // Leave this line uncommented: no run could start with a flag that the adapter refuses.
    const bool required = departure.key == "without" &&
                          std::ranges::find(found.refused_flags, departure.value, toml_string) !=
                              found.refused_flags.end();
    if (required) {
      lists[departure.key] +=
          fmt::format("  {},  # the adapter does not take this flag\n", departure.value);
    } else if (lists.contains(departure.key)) {
      lists[departure.key] += fmt::format("  # {},  # {}\n", departure.value, evidence);
    } else {
      text += fmt::format("# {} = {}  # {}\n", departure.key, departure.value, evidence);
    }
  }
  for (const auto& [key, items] : lists) {
    if (!items.empty()) text += fmt::format("{} = [\n{}]\n", key, items);
  }
  return text;
}

std::string full_draft(const Catalog& catalog, const DetectedDialect& found) {
  const Dialect minimal = catalog.dialect("minimal");
  const Dialect dialect = found.consistent_with(minimal);
  const Syntax& syntax = dialect.syntax;
  const std::string table = "dialect." + toml_string(dialect.name);
  Strings without;
  std::string constructs;
  for (const ConstructInfo& info : kConstructs) {
    const auto& spellings = syntax.of(info.construct);
    if (spellings == minimal.syntax.of(info.construct)) continue;
    if (spellings.empty()) {
      without.emplace_back(info.name);
    } else {
      constructs += fmt::format("{} = {}\n", info.name, toml_spellings(spellings));
    }
  }
  std::string text = fmt::format(
      "# It is near no known dialect, so this declares all that it does, bugs included.\n"
      "# Take out what you did not intend: whatever stands here is never reported.\n"
      "[{}]\nextends = \"minimal\"\n",
      table);
  for (const auto& [key, list] : {std::pair<std::string, Strings>("without", without),
                                  {"flags", dialect.flags},
                                  {"always", dialect.always},
                                  {"properties", dialect.properties}}) {
    if (!list.empty()) text += fmt::format("{} = {}\n", key, toml_strings(list));
  }
  if (dialect.search) text += "search = true\nforbidden = " + toml_string(dialect.forbidden) + "\n";
  text += fmt::format("class_special = {}\nescapable = {}\n", toml_string(syntax.class_special),
                      toml_string(syntax.escapable));
  const auto section = [&](std::string_view key, const std::string& lines) {
    if (!lines.empty()) text += fmt::format("\n[{}.{}]\n{}", table, key, lines);
  };
  const auto lines_for = [](const std::map<std::string, std::string>& pairs) {
    std::string lines;
    for (const auto& [key, value] : pairs) lines += key + " = " + toml_string(value) + "\n";
    return lines;
  };
  std::map<std::string, std::string> sets;
  for (const auto& [set, members] : dialect.sets) {
    if (!(members == minimal.sets.at(set))) sets[set] = print(members, catalog.notation());
  }
  section("constructs", constructs);
  section("inline_flags", lines_for(syntax.inline_flags));
  section("sets", lines_for(sets));
  section("topics", lines_for(dialect.topics));
  return text;
}

}  // namespace

std::string draft_dialect(const Catalog& catalog, const Engine& engine,
                          const DetectedDialect& found) {
  const auto near = near_dialect(catalog, engine, found);
  return near ? near_draft(*near, found) : full_draft(catalog, found);
}

}  // namespace harness
