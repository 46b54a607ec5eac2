// Reads an entry from its TOML, strictly.
#include "causes/proof.hpp"
#include "harness/corpus.hpp"
#include "harness/ledger/entry.hpp"
#include "harness/operations.hpp"
#include "model/history.hpp"
#include "model/pattern/laws.hpp"
#include "oracles/descriptions/catalog.hpp"
#include "support/runs.hpp"

namespace harness {
namespace {

std::optional<Event> read_event(Fields& fields) {
  std::string type;
  if (!fields.read_choice("event", {Event::kNames.begin(), Event::kNames.end()}, type))
    return std::nullopt;
  Event event{event_named(type).value_or(Event::kUpdate)};
  if (event.is_edit()) event.file = fields.required("file");
  if (event.type == Event::kRename) event.to = fields.required("to");
  if (event.has_content() && !fields.read_bytes("content", event.content))
    fields.required("content");
  return event;
}

void check_history(const Fields& fields, const StoredCase& history) {
  std::vector<Text> texts;
  try {
    texts = tree_after(history).texts();
  } catch (const Error& error) {
    throw fields.error("earlier", error.what());
  }
  if (!has(texts, history.text))
    throw fields.error("subject",
                       "`file` must be one of the history's files, and `subject` what the steps "
                       "leave in it: \"\" if it has gone");
}

bool read_subject(Fields& fields, std::string& subject) {
  if (fields.read_bytes("subject", subject)) return true;
  for (Fields& part : fields.tables("subject_runs")) {
    Run run;
    if (!part.read_bytes("text", run.text) || run.text.empty())
      throw part.error("text", "a run needs some `text`");
    part.read("times", run.times);
    part.finish();
    if (run.times > (kLargestCorpusFile - subject.size()) / run.text.size())
      throw part.error("times", "a subject is at most 64 MiB");
    for (; run.times > 0; --run.times) subject += run.text;
  }
  return !subject.empty();
}

void read_search_parts(Fields& fields, StoredCase& stored) {
  std::map<std::string, uint64_t> numbers;
  fields.read("numbers", numbers);
  for (const auto& [flag, number] : numbers) {
    if (const std::string fault = fault_in_number(flag, number); !fault.empty())
      throw fields.error("numbers", fault);
    stored.flags.set_number(flag, number);
  }
  for (Fields& other : fields.tables("other_files")) {
    Text& file = stored.other_files.emplace_back();
    if (!other.read_bytes("file", file.name)) other.required("file");
    read_subject(other, file.content);
    other.finish();
  }
  fields.read_bytes("folder", stored.folder);
  fields.read("formula", stored.formula);
}

StoredCase read_step(Fields& fields) {
  StoredCase stored;
  const bool has_pattern =
      fields.read_bytes("pattern", stored.patterns) && !stored.patterns.empty();
  const bool on_corpus = fields.read("corpus", stored.corpus);
  if (on_corpus) stored.text.name = kPlainFileName;
  const bool has_subject = read_subject(fields, stored.text.content) || on_corpus;
  if (!has_pattern) fields.required("pattern");
  if (!has_subject) fields.required("subject");
  fields.read_bytes("reference_pattern", stored.reference_patterns);
  Strings flags;
  fields.read("flags", flags);
  if (std::string operation; fields.read_choice("operation", operation_names(), operation))
    add_operation(operation, flags);
  stored.flags = Flags(flags);
  read_search_parts(fields, stored);
  const bool has_replacement = fields.read_bytes("replacement", stored.replacement);
  fields.read_bytes("reference_replacement", stored.reference_replacement);
  fields.read("limit", stored.limit);
  fields.read("offset", stored.offset);
  if (stored.offset > stored.text.content.size())
    throw fields.error("offset", "`offset` lies past the end of the subject");
  if (const std::string fault = fault_in_arguments(stored, has_replacement); !fault.empty())
    throw fields.error("operation", fault);
  fields.read_choice("law", law_names(), stored.law);
  fields.read("native", stored.native);
  fields.read("globs", stored.globs);
  fields.read_bytes("file", stored.text.name);
  return stored;
}

EntryCase read_case(Fields& fields) {
  EntryCase read{{read_step(fields)}};
  Evidence& evidence = read.evidence;
  for (Fields& step : fields.tables("earlier")) {
    const auto event = read_event(step);
    evidence.stored.earlier.push_back(event ? StoredCase{.patterns = {}, .event = event}
                                            : read_step(step));
    step.finish();
  }
  if (is_history(evidence.stored)) check_history(fields, evidence.stored);
  if (std::string kind; fields.read_choice("kind", {kKindNames.begin(), kKindNames.end()}, kind))
    evidence.kind = kind_named(kind).value_or(Kind::kMiss);
  fields.read("flaky", evidence.flaky);
  evidence.flaky |= evidence.kind == Kind::kFlaky;
  fields.read("engine_answer", evidence.engine_answer);
  fields.read("reference_answer", evidence.reference_answer);
  if (std::string wrong;
      fields.read_choice("wrong", {kWrongNames.begin(), kWrongNames.end()}, wrong))
    evidence.wrong = wrong_named(wrong);
  fields.read("spec_answer", evidence.spec_answer);
  fields.read("agrees", read.agrees);
  return read;
}

EntrySide read_side(Fields& fields, const std::string& key) {
  EntrySide side{fields.required(key)};
  if (has(side.name, '@'))
    throw fields.error(
        key, "an entry belongs to an engine's name, whatever its @PATH: take the path out");
  fields.read(key + "_versions", side.versions);
  if (!in_range("0", side.versions))
    throw fields.error(key + "_versions",
                       fmt::format("`{}` is not a range like \">=1.2, <2\"", side.versions));
  if (auto build = fields.table(key + "_build")) {
    side.build.version = build->required("version");
    build->read("unicode", side.build.unicode);
    build->read("offsets", side.build.offsets);
    build->read("tables", side.build.tables);
    build->finish();
  }
  return side;
}

Cover read_cover(Fields& fields, Kind kind) {
  if (std::string other; fields.read_choice("kind", {kKindNames.begin(), kKindNames.end()}, other))
    kind = kind_named(other).value_or(kind);
  Cover cover{family(kind), read_condition(fields, "needs")};
  fields.read("allows", cover.allows);
  for (const Feature& feature : read_features(cover.allows)) {
    if ((!feature.is_known() && feature.name != "*" && feature.name != "scaffolding") ||
        feature.absent)
      throw fields.error("allows", fmt::format("`{}` is not a feature; docs/ledger.md lists them",
                                               feature.written()));
  }
  fields.read_choice("avoided_by", law_names(), cover.avoided_by);
  if (fields.read("acts_as", cover.acts_as) && !is_mistake(cover.acts_as))
    throw fields.error(
        "acts_as",
        fmt::format(
            "`{}` is not a mistake like \"end as text-end\"; docs/ledger.md says how to write one",
            cover.acts_as));
  fields.finish();
  return cover;
}

}  // namespace

Entry read_entry(Fields& fields) {
  Entry entry;
  entry.engine = read_side(fields, "engine");
  entry.reference = read_side(fields, "reference");
  entry.cases.push_back(read_case(fields));
  for (Fields& also : fields.tables("also")) {
    Evidence& listed = entry.cases.emplace_back(read_case(also)).evidence;
    also.finish();
    if (const Evidence& first = entry.cases.front().evidence; !also.source().contains("kind")) {
      listed.kind = first.kind;
      listed.flaky = first.flaky;
    }
  }
  const Evidence& evidence = entry.cases.front().evidence;
  for (Fields& cover : fields.tables("covers"))
    entry.covers.push_back(read_cover(cover, evidence.kind));
  for (Cover& cover : entry.covers) cover.of_reference = evidence.wrong == Wrong::kReference;
  if (!fields.read("id", entry.id))
    entry.id = finding_id(entry.engine.name, entry.reference.name, evidence);
  fields.read("why", entry.why);
  fields.read("commit", entry.commit);
  if (uint64_t seed = 0; fields.source()["seed"].is_integer() && fields.read("seed", seed)) {
    entry.seed = std::to_string(seed);
  } else {
    fields.read("seed", entry.seed);
  }
  if (fields.read("known", entry.known) && entry.known.empty())
    throw fields.error("known", "`known` must give the reason");
  fields.finish();
  entry.file = fields.file();
  entry.line = fields.source().source().begin.line;
  return entry;
}

}  // namespace harness
