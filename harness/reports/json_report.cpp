// A whole report as JSON, and back.
#include "harness/reports/json.hpp"

namespace harness {
namespace {

Json build_json(const Build& build) {
  return {{"file", build.file},       {"version", build.version}, {"unicode", build.unicode},
          {"offsets", build.offsets}, {"tables", build.tables},   {"answers", build.answers}};
}

SideReport read_side(const Json& suite, const std::string& key) {
  const Json& build = suite.at(key + "_build");
  return {suite.at(key),
          {build.at("file"), build.at("version"), build.at("unicode"), build.at("offsets"),
           build.at("tables"), build.at("answers")}};
}

Json finding_json(const Report& report, const SuiteReport& suite, const Finding& finding) {
  Json json{{"id", finding.id}, {"status", name(finding.status)}};
  json.update(Json(finding.form().evidence));
  json["hits"] = finding.hits();
  json["replay"] = finding.replay;
  json["cause"] = describe_cause(finding);
  json["fails"] = finding.fails();
  put_text(json, "change", std::string(change_between_builds(suite, finding.form().evidence)));
  put_text(json, "resembles", finding.form().like);
  put_text(json, "entry", finding.entry);
  put_text(json, "reason", finding.reason);
  put_text(json, "note", finding.note);
  if (finding.entry.empty()) json["toml"] = write_entry(entry_for(report, suite, finding));
  for (const Opinion& opinion : finding.opinions) {
    json["opinions"].push_back({{"engine", opinion.engine},
                                {"answer", opinion.answer},
                                {"sides_with", opinion.sides_with}});
  }
  json["forms"] = finding.forms;
  return json;
}

Finding read_finding(const Json& json) {
  const auto* status = std::ranges::find(kStatusNames, json.at("status").get<std::string>());
  if (status == kStatusNames.end() || json.at("forms").empty())
    throw Error("a finding has no known status, or no forms");
  Finding finding{json.at("id"),
                  static_cast<Status>(status - kStatusNames.begin()),
                  json.at("forms"),
                  json.value("entry", ""),
                  json.value("reason", ""),
                  json.value("note", "")};
  finding.replay = json.at("replay");
  finding.tolerated = finding.fails() && !json.value("fails", true);
  for (const Json& opinion : json.value("opinions", Json::array())) {
    finding.opinions.push_back(
        {opinion.at("engine"), opinion.at("answer"), opinion.at("sides_with")});
  }
  return finding;
}

Json suite_json(const Report& report, const SuiteReport& suite) {
  Json json{
      {"name", suite.name}, {"engine", suite.engine.label}, {"reference", suite.reference.label}};
  json.update(Json(suite.tally));
  json.update({{"seconds", suite.seconds},
               {"engine_build", build_json(suite.engine.build)},
               {"reference_build", build_json(suite.reference.build)},
               {"corpus_digest", suite.corpus_digest},
               {"replay", suite.replay},
               {"seeded_replay", suite.seeded_replay},
               {"corpora", suite.corpora},
               {"selection", suite.selection},
               {"cases_digest", suite.cases_digest},
               {"ledger_digest", suite.ledger_digest},
               {"failing_entries", suite.failing_entries},
               {"notes", suite.notes},
               {"problems", suite.problems},
               {"findings", Json::array()}});
  put_text(json, "commit", suite.commit);
  json["fail_on"] = suite.old_fails ? "unlisted" : "regression";
  for (const Finding& finding : suite.findings)
    json["findings"].push_back(finding_json(report, suite, finding));
  if (suite.progress) {
    json["progress"] = {{"done", Json::object()}, {"entry_hits", suite.progress->entry_hits}};
    for (const auto& [source, ranges] : suite.progress->done)
      json["progress"]["done"][source] = ranges.ends;
    for (const auto& [side, build] : suite.progress->builds) {
      json["progress"]["builds"][side] = {
          {"description", build.description}, {"files", build.files}, {"answers", build.answers}};
    }
  }
  return json;
}

SuiteReport read_suite_report(const Json& json) {
  SuiteReport suite{
      json.at("name"),          read_side(json, "engine"), read_side(json, "reference"),
      json.at("corpus_digest"), json.at("replay"),         json.at("seconds"),
      json.get<Tally>()};
  for (const Json& finding : json.at("findings")) suite.findings.push_back(read_finding(finding));
  json.at("notes").get_to(suite.notes);
  json.at("problems").get_to(suite.problems);
  json.at("seeded_replay").get_to(suite.seeded_replay);
  json.at("corpora").get_to(suite.corpora);
  json.at("selection").get_to(suite.selection);
  json.at("cases_digest").get_to(suite.cases_digest);
  json.at("ledger_digest").get_to(suite.ledger_digest);
  json.at("failing_entries").get_to(suite.failing_entries);
  suite.commit = json.value("commit", "");
  suite.old_fails = json.value("fail_on", "unlisted") == "unlisted";
  if (json.contains("progress")) {
    Progress& progress = suite.progress.emplace(Progress{{}, json.at("progress").at("entry_hits")});
    for (const auto& [source, ends] : json.at("progress").at("done").items())
      ends.get_to(progress.done[source].ends);
    const Json builds = json.at("progress").value("builds", Json::object());
    for (const auto& [side, build] : builds.items()) {
      Fingerprint& fingerprint = progress.builds[side];
      build.at("description").get_to(fingerprint.description);
      build.at("files").get_to(fingerprint.files);
      build.at("answers").get_to(fingerprint.answers);
    }
  }
  return suite;
}

// Rejects deep nesting, since the JSON library copies and prints by recursion. Parsing with a
// callback is quadratic in the items kept, so the pass that measures depth keeps none.
Json parse_shallow(std::string_view text) {
  static constexpr int kDeepest = 64;
  std::ignore = Json::parse(text, [](int depth, Json::parse_event_t event, Json& /*value*/) {
    if (depth > kDeepest) throw Error("it is nested deeper than the limit of {}", kDeepest);
    return event != Json::parse_event_t::object_end && event != Json::parse_event_t::array_end;
  });
  return Json::parse(text);
}

}  // namespace

std::string to_json(const Report& report) {
  Json json{{"format", 1},
            {"seed", std::to_string(report.seed)},
            {"version", report.version},
            {"generator", report.generator},
            {"shard", {report.shard.number, report.shard.count}},
            {"interrupted", report.interrupted},
            {"summary", report.summary()},
            {"notes", report.notes},
            {"suites", Json::array()}};
  for (const SuiteReport& suite : report.suites)
    json["suites"].push_back(suite_json(report, suite));
  return dump(json, 1) + '\n';
}

Report read_report(const Path& path) {
  const std::string text = read_input(path);
  try {
    const Json json = parse_shallow(text);
    if (json.at("format") != 1)
      throw Error("it has format {}, and this harness reads format 1", dump(json.at("format")));
    Report report{to_number(json.at("seed").get<std::string>()).value(),
                  json.at("version"),
                  json.at("generator"),
                  {json.at("shard").at(0), json.at("shard").at(1)},
                  json.at("interrupted"),
                  {},
                  json.at("notes")};
    for (const Json& suite : json.at("suites")) report.suites.push_back(read_suite_report(suite));
    return report;
  } catch (const std::exception& error) {
    throw Error("{} is not a report as --json writes it: {}", path.string(), error.what());
  }
}

}  // namespace harness
