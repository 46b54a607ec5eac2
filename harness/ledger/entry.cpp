#include "harness/ledger/entry.hpp"

#include "causes/proof.hpp"
#include "harness/corpus.hpp"
#include "harness/operations.hpp"
#include "model/history.hpp"
#include "model/operations/search.hpp"
#include "model/pattern/laws.hpp"
#include "oracles/descriptions/catalog.hpp"
#include "support/runs.hpp"

namespace harness {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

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

// A subject of more bytes is written as runs, if it has any.
constexpr size_t kLongestWrittenOut = 1024;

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

// TOML strings cannot hold invalid UTF-8.
void add_bytes(const std::string& key, Strings values, Pairs& pairs) {
  const bool hex = !std::ranges::all_of(values, is_utf8);
  if (hex) std::ranges::transform(values, values.begin(), to_hex);
  pairs.emplace_back(hex ? key + "_hex" : key,
                     values.size() == 1 ? toml_string(values[0]) : toml_strings(values));
}

void add_text(const std::string& key, const std::string& value, Pairs& pairs) {
  if (!value.empty()) pairs.emplace_back(key, toml_string(lossy(value)));
}

std::string inline_table(const Pairs& pairs) {
  Strings parts;
  for (const auto& [key, value] : pairs) parts.push_back(key + " = " + value);
  return "{ " + join(parts, ", ") + " }";
}

std::string one_a_line(const Strings& items) { return "[\n  " + join(items, ",\n  ") + ",\n]"; }

Pairs pairs_of(const Event& event) {
  Pairs pairs;
  add_text("event", std::string(event.name()), pairs);
  add_text("file", event.file, pairs);
  add_text("to", event.to, pairs);
  if (event.has_content()) add_bytes("content", {event.content}, pairs);
  return pairs;
}

void add_subject(const std::string& subject, Pairs& pairs) {
  const auto runs = subject.size() > kLongestWrittenOut ? runs_of(subject) : std::vector<Run>();
  if (std::ranges::all_of(runs, [](const Run& run) { return run.times == 1; }))
    return add_bytes("subject", {subject}, pairs);
  Strings tables;
  for (const auto& [text, times] : runs) {
    Pairs run;
    add_bytes("text", {text}, run);
    if (times > 1) run.emplace_back("times", std::to_string(times));
    tables.push_back(inline_table(run));
  }
  pairs.emplace_back("subject_runs", "[" + join(tables, ", ") + "]");
}

void add_search_parts(const StoredCase& stored, Pairs& pairs) {
  Pairs numbers;
  for (const std::string_view flag : kNumberedFlags) {
    if (stored.flags.has(flag))
      numbers.emplace_back(flag, std::to_string(stored.flags.number(flag)));
  }
  if (!numbers.empty()) pairs.emplace_back("numbers", inline_table(numbers));
  add_text("formula", stored.formula, pairs);
  if (!stored.folder.empty()) add_bytes("folder", {stored.folder}, pairs);
  Strings files;
  for (const Text& file : stored.other_files) {
    Pairs other;
    add_bytes("file", {file.name}, other);
    add_subject(file.content, other);
    files.push_back(inline_table(other));
  }
  if (!files.empty()) pairs.emplace_back("other_files", "[" + join(files, ", ") + "]");
}

Pairs pairs_of(const EntryCase& entry_case, bool whole) {
  const Evidence& evidence = entry_case.evidence;
  const StoredCase& stored = evidence.stored;
  Pairs pairs;
  if (whole || evidence.flaky) add_text("kind", std::string(name(evidence.kind)), pairs);
  if (evidence.flaky && evidence.kind != Kind::kFlaky) pairs.emplace_back("flaky", "true");
  Strings earlier;
  for (const StoredCase& step : stored.earlier)
    earlier.push_back(inline_table(step.event ? pairs_of(*step.event) : pairs_of({{step}}, false)));
  if (!earlier.empty())
    pairs.emplace_back("earlier", whole ? one_a_line(earlier) : "[" + join(earlier, ", ") + "]");
  add_bytes("pattern", stored.patterns, pairs);
  if (!stored.reference_patterns.empty())
    add_bytes("reference_pattern", stored.reference_patterns, pairs);
  add_text("law", stored.law, pairs);
  add_text("native", stored.native, pairs);
  const auto [operation, flags] = written_options(stored);
  if (!is_implied(operation)) add_text("operation", operation, pairs);
  if (whole || !flags.empty()) pairs.emplace_back("flags", toml_strings(flags));
  add_search_parts(stored, pairs);
  if (operation == kReplace.name) add_bytes("replacement", {stored.replacement}, pairs);
  if (!stored.reference_replacement.empty())
    add_bytes("reference_replacement", {stored.reference_replacement}, pairs);
  if (stored.limit > 0) pairs.emplace_back("limit", std::to_string(stored.limit));
  if (!stored.globs.empty()) pairs.emplace_back("globs", toml_strings(stored.globs));
  if (stored.offset > 0) pairs.emplace_back("offset", std::to_string(stored.offset));
  add_text("corpus", stored.corpus, pairs);
  if (stored.corpus.empty()) {
    if (!stored.text.name.empty()) add_bytes("file", {stored.text.name}, pairs);
    add_subject(stored.text.content, pairs);
  }
  add_text("engine_answer", evidence.engine_answer, pairs);
  add_text("reference_answer", evidence.reference_answer, pairs);
  if (whole && evidence.wrong != Wrong::kUnknown)
    add_text("wrong", std::string(name(evidence.wrong)), pairs);
  if (whole && evidence.spec_answer != evidence.reference_answer)
    add_text("spec_answer", evidence.spec_answer, pairs);
  if (entry_case.agrees) pairs.emplace_back("agrees", "true");
  return pairs;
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

std::string write_inline_case(const EntryCase& entry_case) {
  return inline_table(pairs_of(entry_case, false));
}

std::string write_inline_cover(const Cover& cover, Kind of_entry) {
  Pairs pairs{{"needs", toml_strings(cover.needs.written())}};
  if (cover.family != family(of_entry)) add_text("kind", std::string(name(cover.family)), pairs);
  if (!cover.allows.empty()) pairs.emplace_back("allows", toml_strings(cover.allows));
  add_text("avoided_by", cover.avoided_by, pairs);
  add_text("acts_as", cover.acts_as, pairs);
  return inline_table(pairs);
}

std::string write_build(const Build& build) {
  const Build usual;
  Pairs pairs;
  add_text("version", build.version, pairs);
  add_text("unicode", build.unicode, pairs);
  if (build.offsets != usual.offsets) add_text("offsets", build.offsets, pairs);
  if (build.tables != usual.tables) add_text("tables", build.tables, pairs);
  return inline_table(pairs);
}

std::string write_entry(const Entry& entry, size_t most_cases) {
  Pairs pairs;
  add_text("id", entry.id, pairs);
  add_text("engine", entry.engine.name, pairs);
  add_text("reference", entry.reference.name, pairs);
  add_text("engine_versions", entry.engine.versions, pairs);
  add_text("reference_versions", entry.reference.versions, pairs);
  std::ranges::move(pairs_of(entry.cases.front(), true), std::back_inserter(pairs));
  add_text("why", entry.why, pairs);
  add_text("known", entry.known, pairs);
  add_text("seed", entry.seed, pairs);
  add_text("commit", entry.commit, pairs);
  if (!entry.engine.build.version.empty())
    pairs.emplace_back("engine_build", write_build(entry.engine.build));
  if (!entry.reference.build.version.empty())
    pairs.emplace_back("reference_build", write_build(entry.reference.build));
  Strings covers;
  for (const Cover& cover : entry.covers)
    covers.push_back(write_inline_cover(cover, entry.cases.front().evidence.kind));
  if (!covers.empty())
    pairs.emplace_back("covers", covers.size() == 1 ? "[" + covers[0] + "]" : one_a_line(covers));
  const size_t shown = std::min(entry.cases.size(), most_cases);
  Strings also;
  std::ranges::transform(std::span(entry.cases).subspan(1, shown - 1), std::back_inserter(also),
                         write_inline_case);
  if (!also.empty()) pairs.emplace_back("also", one_a_line(also));

  std::string text = "[[entry]]\n";
  for (const auto& [key, value] : pairs) text += fmt::format("{} = {}\n", key, value);
  if (shown < entry.cases.size())
    text += fmt::format("# {} more, which --save and --accept write in full\n",
                        entry.cases.size() - shown);
  return text;
}

}  // namespace harness
