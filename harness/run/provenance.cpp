#include "harness/run/provenance.hpp"

#include "harness/corpus.hpp"

namespace harness {
namespace {

constexpr uint64_t kSampledCases = 128;

std::string short_digest(uint64_t whole) { return fmt::format("{:06x}", whole >> 40U); }

std::string corpus_digest_of(const std::vector<const Corpus*>& corpora) {
  std::string text;
  for (const Corpus* corpus : corpora) text += fmt::format("{:016x}", digest_of(*corpus));
  return text;
}

// Dialects, seed patterns and the Unicode table all shape the cases, so the cases themselves are
// the surest sign of a change in any of them.
std::string cases_digest_of(const Suite& suite) {
  uint64_t state = digest("");
  Strings patterns;
  for (uint64_t number = 0; suite.generator && number < kSampledCases; ++number) {
    const Case drawn = suite.generator->at(0, number * 33);
    suite.dialects().spell_for_engine(drawn.query, patterns);
    state = digest(join(patterns, "\n") + join(drawn.query.options().names(), ","), state);
    for (const Text& text : drawn.own_texts) state = digest(text.content, state);
  }
  return short_digest(state);
}

std::string ledger_digest_of(const std::vector<Entry>& entries) {
  uint64_t state = digest("");
  for (const Entry& entry : entries) state = digest(write_entry(entry), state);
  return short_digest(state);
}

std::string option_words(const std::string& option, const std::string& value) {
  return value.empty() ? ""
                       : " " + option + (value.starts_with('-') ? "=" : " ") + shell_word(value);
}

// A replay names the base that was used, since the default moves with the ledger. That changes the
// default of --fail-on, so it may need saying too.
std::string base_words(const Options& options, const Suite& suite) {
  if (!suite.sides.base) return option_words("--base", options.base == kNoBase ? options.base : "");
  return option_words("--base", suite.sides.base->label) +
         option_words("--fail-on", options.fails_on_old() ? "unlisted" : "");
}

// Shards may keep a build at different paths, but must agree on a commit.
std::string base_identity(const Suite& suite) {
  const std::optional<Engine>& base = suite.sides.base;
  return !base ? "" : revision_in(base->label) ? base->label : base->name;
}

std::string replay_command_for(const Options& options, const Suite& suite) {
  const SuiteSpec& spec = suite.spec;
  std::string command = "harness" + option_words("--engine", spec.engine) +
                        option_words("--reference", spec.reference) +
                        option_words("--suite", spec.declared ? spec.name : "") +
                        option_words("--config", options.config) +
                        option_words("--regressions", options.regressions) +
                        base_words(options, suite);
  for (const std::string& corpus : options.corpora) command += option_words("--corpus", corpus);
  for (const std::string& file : options.query_files) command += option_words("--query-file", file);
  for (const std::string& file : options.seed_files) command += option_words("--seed-file", file);
  if (options.check_paging) command += " --check-paging";
  if (options.check_defaults) command += " --check-defaults";
  if (options.defaults_max_hits)
    command += fmt::format(" --defaults-max-hits {}", *options.defaults_max_hits);
  return command;
}

std::string selection_of(const Options& options, const Suite& suite) {
  const SuiteSpec& spec = suite.spec;
  const auto number = [](const auto& value) { return value ? fmt::format("{}", *value) : ""; };
  std::string words = option_words("--generate", number(spec.generate)) +
                      option_words("--time", number(spec.time)) +
                      option_words("--source", join(spec.sources, ",")) +
                      option_words("--operation", join(spec.operations, ",")) +
                      option_words("--only", options.only) +
                      option_words("--case", number(options.one_case)) +
                      option_words("--base", base_identity(suite));
  for (const FixedSource& source : suite.fixed)
    words += fmt::format(" ({} {})", source.cases.size(), source.name);
  return words.substr(words.empty() ? 0 : 1);
}

// The generator's version, both sides' versions, and digests of the corpus and of sample cases.
Strings stamp_of(const SuiteReport& report) {
  Strings parts{std::to_string(kGeneratorVersion), report.engine.build.version,
                report.reference.build.version, short_digest(digest(report.corpus_digest)),
                report.cases_digest};
  for (std::string& part : parts) std::ranges::replace(part, ',', '_');
  return parts;
}

void note_version(const std::string& side, std::string_view then, const std::string& now,
                  Strings& notes) {
  if (then != now)
    notes.push_back(fmt::format("it was found with {} {}, and this is {}", side, then, now));
}

std::string corpus_change(const SuiteReport& then, Project& project) {
  if (then.corpus_digest.empty()) return "";
  std::vector<const Corpus*> corpora;
  try {
    const Strings& given = project.options().corpora;
    corpora = corpora_of(project, given.empty() ? then.corpora : given);
  } catch (const Error&) {
    return "the report's corpus is not here";
  }
  return corpus_digest_of(corpora) == then.corpus_digest
             ? ""
             : "the corpus has changed since the report was made";
}

}  // namespace

SuiteReport opening_report(const Options& options, const Suite& suite,
                           const std::vector<Entry>& entries, uint64_t seed) {
  SuiteReport report{suite.spec.name,
                     {suite.spec.engine, suite.sides.engine.build},
                     {suite.spec.reference, suite.sides.reference.build}};
  report.notes = suite.notes;
  report.corpora = suite.spec.corpora;
  report.corpus_digest = corpus_digest_of(suite.corpora);
  report.cases_digest = cases_digest_of(suite);
  report.ledger_digest = ledger_digest_of(entries);
  report.selection = selection_of(options, suite);
  report.replay = replay_command_for(options, suite);
  report.seeded_replay = report.replay + option_words("--source", join(options.sources, ",")) +
                         option_words("--operation", join(options.operations, ",")) +
                         option_words("--found-with", join(stamp_of(report), ",")) +
                         fmt::format(" --seed {}", seed);
  return report;
}

Strings check_found_with(const std::string& stamp, const SuiteReport& now) {
  const auto then = split(stamp, ",");
  const Strings parts = stamp_of(now);
  std::string change;
  if (then[0] != parts[0]) {
    change =
        fmt::format("it was found with generator version {}, and this is {}", then[0], parts[0]);
  } else if (then.size() != parts.size()) {
    throw Error("--found-with takes the value that a finding printed, not {}", in_quotes(stamp));
  } else if (then[3] != parts[3]) {
    change = "the corpus has changed";
  } else if (then[4] != parts[4]) {
    change = "a dialect or the seed patterns have changed";
  }
  if (!change.empty()) {
    throw Error(
        "this seed and number no longer give the case that was found: {}\n"
        "run its stored case with `harness replay REPORT.json`, or put its entry in the ledger",
        change);
  }
  Strings notes;
  note_version(now.engine.name(), then[1], parts[1], notes);
  note_version(now.reference.name(), then[2], parts[2], notes);
  return notes;
}

Strings changes_since(const Report& stored, const SuiteReport& then, Project& project,
                      const Suite& now) {
  Strings notes;
  note_version(then.engine.name(), then.engine.build.version, now.sides.engine.build.version,
               notes);
  note_version(then.reference.name(), then.reference.build.version,
               now.sides.reference.build.version, notes);
  const std::string fallback = ", so its seed gives other cases; its stored cases are run";
  if (stored.generator != kGeneratorVersion) {
    notes.push_back(fmt::format("the report was made with generator version {}, and this is {}{}",
                                stored.generator, kGeneratorVersion, fallback));
  }
  if (const std::string change = corpus_change(then, project); !change.empty())
    notes.push_back(change + fallback);
  return notes;
}

}  // namespace harness
