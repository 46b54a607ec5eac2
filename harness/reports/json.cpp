#include "harness/reports/json.hpp"

#include <fmt/format.h>

#include "harness/operations.hpp"
#include "model/formula.hpp"
#include "model/history.hpp"
#include "model/operations/search.hpp"

namespace harness {
namespace {

// Writes one string, or a list of several. If any is not UTF-8, KEY_hex holds the exact bytes.
void put_bytes(Json& json, const std::string& key, const Strings& values) {
  const auto put = [&](const std::string& place, const auto& convert) {
    Strings converted;
    std::ranges::transform(values, std::back_inserter(converted), convert);
    json[place] = converted.size() == 1 ? Json(converted[0]) : Json(converted);
  };
  put(key, lossy);
  if (!std::ranges::all_of(values, is_utf8)) put(key + "_hex", to_hex);
}

Strings get_bytes(const Json& json, const std::string& key) {
  const bool hex = json.contains(key + "_hex");
  const Json value = json.value(hex ? key + "_hex" : key, Json::array());
  Strings values = value.is_array() ? value.get<Strings>() : Strings{value.get<std::string>()};
  for (std::string& item : values) {
    if (hex) item = from_hex(item).value();
  }
  return values;
}

// A long list of numbers is one string, which an indented report keeps on one line.
template <typename Number>
std::vector<Number> numbers_in(const std::string& text, int base) {
  std::vector<Number> numbers;
  for (const std::string_view number : split(text, " ")) {
    if (!number.empty()) numbers.push_back(static_cast<Number>(to_number(number, base).value()));
  }
  return numbers;
}

void put_search_parts(Json& json, const StoredCase& stored) {
  for (const std::string_view flag : kNumberedFlags) {
    if (stored.flags.has(flag)) json["numbers"][flag] = stored.flags.number(flag);
  }
  put_text(json, "formula", stored.formula);
  if (!stored.folder.empty()) put_bytes(json, "folder", {stored.folder});
  for (const Text& file : stored.other_files) {
    Json other;
    put_bytes(other, "file", {file.name});
    put_bytes(other, "subject", {file.content});
    json["other_files"].push_back(std::move(other));
    json["files"][lossy(file.name)] = lossy(file.content);
    json["files"][lossy(stored.text.name)] = lossy(stored.text.content);
  }
}

Text text_in(const Json& json) {
  return {join(get_bytes(json, "subject"), ""), join(get_bytes(json, "file"), "")};
}

StoredCase with_search_parts(StoredCase stored, const Json& json) {
  for (const std::string_view flag : kNumberedFlags) {
    if (stored.flags.has(flag))
      stored.flags.set_number(flag, json.value("numbers", Json::object()).value(flag, uint64_t{1}));
  }
  stored.formula = json.value("formula", "");
  stored.folder = join(get_bytes(json, "folder"), "");
  for (const Json& other : json.value("other_files", Json::array()))
    stored.other_files.push_back(text_in(other));
  if (!stored.formula.empty()) parse_formula(stored.formula, stored.patterns.size());
  return stored;
}

Json counts_json(const CaseCounts& row) {
  return {{"generated", row.generated}, {"compiled", row.compiled}, {"matched", row.matched}};
}

}  // namespace

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void put_text(Json& json, const char* key, const std::string& value) {
  if (!value.empty()) json[key] = value;
}

static Json step_json(const StoredCase& stored) {
  Json json;
  if (const auto& event = stored.event) {
    json["event"] = event->name();
    put_text(json, "file", event->file);
    put_text(json, "to", event->to);
    if (event->has_content()) put_bytes(json, "content", {event->content});
    return json;
  }
  put_bytes(json, "pattern", stored.patterns);
  const auto [operation, flags] = written_options(stored);
  json["operation"] = operation;
  json["flags"] = flags;
  if (operation == kReplace.name) put_bytes(json, "replacement", {stored.replacement});
  if (!stored.reference_replacement.empty())
    put_bytes(json, "reference_replacement", {stored.reference_replacement});
  if (stored.limit > 0) json["limit"] = stored.limit;
  put_bytes(json, "subject", {stored.text.content});
  if (!stored.reference_patterns.empty())
    put_bytes(json, "reference_pattern", stored.reference_patterns);
  if (!stored.text.name.empty()) put_bytes(json, "file", {stored.text.name});
  if (stored.offset > 0) json["offset"] = stored.offset;
  if (!stored.globs.empty()) json["globs"] = stored.globs;
  put_text(json, "corpus", stored.corpus);
  put_text(json, "law", stored.law);
  put_text(json, "native", stored.native);
  put_search_parts(json, stored);
  return json;
}

static StoredCase step_in(const Json& json) {
  if (const auto type = event_named(json.value("event", ""))) {
    return {.patterns = {},
            .event = Event{*type, json.value("file", ""), join(get_bytes(json, "content"), ""),
                           json.value("to", "")}};
  }
  Strings flags = json.at("flags");
  add_operation(json.value("operation", ""), flags);
  StoredCase stored{get_bytes(json, "pattern"),
                    get_bytes(json, "reference_pattern"),
                    Flags(flags),
                    json.value("offset", uint64_t{0}),
                    json.value("law", ""),
                    json.value("native", ""),
                    json.value("globs", Strings()),
                    text_in(json),
                    json.value("corpus", ""),
                    join(get_bytes(json, "replacement"), ""),
                    join(get_bytes(json, "reference_replacement"), ""),
                    json.value("limit", uint64_t{0})};
  return with_search_parts(std::move(stored), json);
}

void to_json(Json& json, const Evidence& evidence) {
  const StoredCase& stored = evidence.stored;
  json = {{"kind", name(evidence.kind)}};
  json.update(step_json(stored));
  for (const StoredCase& step : stored.earlier) json["steps"].push_back(step_json(step));
  if (!stored.earlier.empty()) json["steps"].push_back(step_json(stored));
  if (evidence.flaky) json["flaky"] = true;
  json["engine_answer"] = evidence.engine_answer;
  json["reference_answer"] = evidence.reference_answer;
  json["wrong"] = name(evidence.wrong);
  put_text(json, "spec_answer", evidence.spec_answer);
  if (evidence.in_base) json["in_base"] = true;
  put_text(json, "engine_message", evidence.engine_message);
  put_text(json, "reference_message", evidence.reference_message);
}

void from_json(const Json& json, Evidence& evidence) {
  evidence = {step_in(json),
              kind_named(json.at("kind").get<std::string>()).value(),
              json.at("engine_answer"),
              json.at("reference_answer"),
              json.value("engine_message", ""),
              json.value("reference_message", "")};
  // The last step is the case itself.
  const Json steps = json.value("steps", Json::array());
  for (size_t i = 0; i + 1 < steps.size(); ++i)
    evidence.stored.earlier.push_back(step_in(steps[i]));
  evidence.flaky = json.value("flaky", evidence.kind == Kind::kFlaky);
  evidence.wrong = wrong_named(json.value("wrong", ""));
  evidence.spec_answer = json.value("spec_answer", "");
  evidence.in_base = json.value("in_base", false);
}

void to_json(Json& json, const Feature& feature) { json = feature.written(); }
void from_json(const Json& json, Feature& feature) {
  feature = Feature::read(json.get<std::string>());
}

void to_json(Json& json, const Cover& cover) {
  json = {
      {"family", name(cover.family)}, {"needs", cover.needs.written()}, {"allows", cover.allows}};
  put_text(json, "avoided_by", cover.avoided_by);
  put_text(json, "acts_as", cover.acts_as);
  if (cover.of_reference) json["of_reference"] = true;
}

void from_json(const Json& json, Cover& cover) {
  cover = {kind_named(json.at("family").get<std::string>()).value(),
           Condition(json.at("needs").get<Strings>()),
           json.at("allows"),
           json.value("avoided_by", ""),
           json.value("acts_as", ""),
           json.value("of_reference", false)};
}

void to_json(Json& json, const Form& form) {
  json = form.evidence;
  Strings features = written(form.features.all);
  std::ranges::sort(features);
  json.update({{"hits", form.hits},
               {"source", form.source},
               {"case", form.number},
               {"shrunk", form.shrunk},
               {"evaluations", form.evaluations},
               {"cover", form.cover},
               {"telling", form.features.telling},
               {"features", features},
               {"size", fmt::format("{:x}", fmt::join(form.size, " "))},
               {"also", form.fixed}});
  put_text(json, "cases", fmt::format("{}", fmt::join(form.cases, " ")));
  put_text(json, "resembles", form.like);
}

void from_json(const Json& json, Form& form) {
  form = {json.get<Evidence>(),
          json.at("cover"),
          {json.at("features"), json.at("telling")},
          {},
          json.at("source"),
          json.at("case"),
          json.at("hits"),
          json.at("evaluations"),
          json.at("shrunk"),
          json.at("also")};
  std::ranges::sort(form.features.all);
  form.size = numbers_in<uint32_t>(json.at("size"), 16);
  form.cases = numbers_in<uint64_t>(json.value("cases", ""), 10);
  form.like = json.value("resembles", "");
}

void to_json(Json& json, const QueryRow& row) {
  json = {{"source", row.source},
          {"case", row.number},
          {"corpus", row.corpus},
          {"query", row.query},
          {"flags", row.flags},
          {"engine_lines", row.engine_lines},
          {"reference_lines", row.reference_lines},
          {"unchecked_lines", row.unchecked_lines},
          {"samples", row.samples}};
  put_text(json, "difference", row.difference);
  put_text(json, "why", row.why);
  put_text(json, "known", row.known);
  put_text(json, "place", row.place);
}

void from_json(const Json& json, QueryRow& row) {
  row = {json.at("source"),
         json.at("case"),
         json.at("corpus"),
         json.at("query"),
         json.at("flags"),
         json.at("engine_lines"),
         json.at("reference_lines"),
         json.at("unchecked_lines"),
         json.value("difference", ""),
         json.at("samples"),
         json.value("why", ""),
         json.value("known", ""),
         json.value("place", "")};
}

void to_json(Json& json, const Tally& tally) {
  json = {{"cases", tally.cases.generated}, {"checks", tally.checks},
          {"skipped", tally.skipped()},     {"compiled", tally.cases.compiled},
          {"matched", tally.cases.matched}, {"sources", Json::object()},
          {"skips", tally.skips},           {"constructs", Json::object()}};
  for (const auto& [key, row] : tally.queries) json["queries"].push_back(row);
  for (const auto& [source, counts] : tally.sources)
    json["sources"][source] = {{"cases", counts.cases}, {"checks", counts.checks}};
  for (const auto& [operation, counts] : tally.operations)
    json["operations"][operation] = {{"cases", counts.cases}, {"checks", counts.checks}};
  for (const auto& [size, counts] : tally.sizes)
    json["sizes"].push_back({{"size", size}, {"run", counts.run}, {"patterns", counts.patterns}});
  if (!tally.sizes.empty()) json["complete_size"] = tally.complete_size();
  for (const ConstructInfo& info : kConstructs) {
    const CaseCounts& row = tally.constructs[index(info.construct)];
    if (row.generated > 0) json["constructs"][std::string(info.name)] = counts_json(row);
  }
}

void from_json(const Json& json, Tally& tally) {
  tally = {{json.at("cases"), json.at("compiled"), json.at("matched")},
           json.at("checks"),
           {},
           json.at("skips")};
  for (const QueryRow& row : json.value("queries", std::vector<QueryRow>()))
    tally.queries[{row.source, row.number}] = row;
  for (const auto& [source, counts] : json.at("sources").items())
    tally.sources[source] = {counts.at("cases"), counts.at("checks")};
  const Json operations = json.value("operations", Json::object());
  for (const auto& [operation, counts] : operations.items())
    tally.operations[operation] = {counts.at("cases"), counts.at("checks")};
  for (const Json& row : json.value("sizes", Json::array()))
    tally.sizes[row.at("size")] = {row.at("run"), row.at("patterns")};
  for (const auto& [construct, row] : json.at("constructs").items()) {
    if (const auto known = construct_named(construct))
      tally.constructs[index(*known)] = {row.at("generated"), row.at("compiled"),
                                         row.at("matched")};
  }
}

}  // namespace harness
