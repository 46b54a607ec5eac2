// Writes an entry, and its parts, as TOML.
#include "harness/ledger/entry.hpp"
#include "harness/operations.hpp"
#include "model/operations/search.hpp"
#include "support/runs.hpp"

namespace harness {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// A subject of more bytes is written as runs, if it has any.
constexpr size_t kLongestWrittenOut = 1024;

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
