#include "harness/run/fingerprint.hpp"

#include "harness/builds/engine_files.hpp"

namespace harness {
namespace {

constexpr uint64_t kRegexSample = 256;
// Search tools get a smaller sample, since each search may start a process or build an index.
constexpr uint64_t kSearchSample = kIndexedBatch;

std::string hex_digest(std::string_view bytes) { return fmt::format("{:016x}", digest(bytes)); }

std::vector<Case> sample_cases(const Suite& suite, uint64_t seed) {
  const uint64_t size = suite.dialects().search() ? kSearchSample : kRegexSample;
  std::vector<Case> sample;
  for (uint64_t i = 0; suite.generator && i < size; ++i)
    sample.push_back(suite.generator->at(seed, i));
  for (const FixedSource& source : suite.fixed) {
    const size_t step = 1 + source.cases.size() / size;
    for (size_t i = 0; i < source.cases.size(); i += step) sample.push_back(source.cases[i]);
  }
  return sample;
}

// Empty if the reply may depend on machine load: a hang, a limit or a truncated answer.
std::string reply_digest(const Reply& reply) {
  std::string text;
  for (const Answer& answer : reply) {
    if (answer.is(Reason::kHang) || answer.is(Reason::kLimit) || answer.through() != kWholeFile)
      return "";
    text += show(answer) + '\n';
  }
  return hex_digest(text);
}

Strings ask_sample(Side& side, const DialectPair& dialects, bool is_reference,
                   std::span<const Case> sample) {
  Strings digests;
  while (!sample.empty()) {
    const auto batch = sample.first(std::min(sample.size(), side.batch_size()));
    for (Request& request : side.prepare(batch)) {
      const Query& query = request.question->query;
      dialects.spell_for_engine(query, request.patterns);
      if (is_reference)
        dialects.spell_for_reference(query, Strings(request.patterns), request.patterns);
    }
    side.start();
    side.finish(Patience::kShort);
    for (size_t i = 0; i < batch.size(); ++i) digests.push_back(reply_digest(side.reply(i)));
    sample = sample.subspan(batch.size());
  }
  return digests;
}

// Empty for a file that is gone or cannot be read.
std::string file_digest(const Path& file) {
  try {
    return hex_digest(read_file(file));
  } catch (const Error&) {
    return "";
  }
}

auto write_stamp(const Path& file) {
  std::error_code gone;
  return std::pair(std::filesystem::last_write_time(file, gone),
                   std::filesystem::file_size(file, gone));
}

Fingerprint fingerprint_of(const Project& project, const Suite& suite, const Engine& engine,
                           std::span<const Case> sample) {
  std::map<Path, decltype(write_stamp({}))> stamps;
  for (const Path& file : files_of(engine)) stamps[file] = write_stamp(file);

  const Description& description = engine.description;
  // A PATH that is no file is an argument, which can choose the engine's behaviour.
  const bool is_file = stamps.contains(description.path);
  Fingerprint fingerprint{
      hex_digest(project.descriptions() + description.url + (is_file ? "" : description.path))};

  // An answer that does not repeat says nothing of the build.
  Side side(engine, project.workspace());
  const bool is_reference = &engine == &suite.sides.reference;
  fingerprint.answers = ask_sample(side, suite.dialects(), is_reference, sample);
  const Strings again = ask_sample(side, suite.dialects(), is_reference, sample);
  for (size_t i = 0; i < again.size(); ++i) {
    if (again[i] != fingerprint.answers[i]) fingerprint.answers[i].clear();
  }

  // A file that was written meanwhile is the engine's log, and no part of its build.
  for (const auto& [file, stamp] : stamps) {
    if (write_stamp(file) == stamp) fingerprint.files[lossy(file.string())] = file_digest(file);
  }
  return fingerprint;
}

// Returns a file of `one` whose content `other` lacks. Paths are ignored, as a checkout may move.
std::string file_missing_from(const Fingerprint& other, const Fingerprint& one) {
  for (const auto& [file, content] : one.files) {
    if (std::ranges::none_of(
            other.files, [&wanted = content](const auto& item) { return item.second == wanted; }))
      return file;
  }
  return "";
}

std::string side_change(const std::string& side, const Fingerprint& then, const Fingerprint& now) {
  for (const std::string& file : {file_missing_from(then, now), file_missing_from(now, then)}) {
    if (!file.empty()) return fmt::format("the {}'s file {} has changed", side, file);
  }
  if (then.description != now.description)
    return fmt::format("the {}'s description has changed", side);
  const auto alike = [](const std::string& one, const std::string& other) {
    return one.empty() || other.empty() || one == other;
  };
  if (!std::ranges::equal(then.answers, now.answers, alike))
    return fmt::format("the {} gives other answers than it did", side);
  return "";
}

}  // namespace

Fingerprints take_fingerprints(const Project& project, const Suite& suite, uint64_t seed) {
  const std::vector<Case> sample = sample_cases(suite, seed);
  const Sides& sides = suite.sides;
  Fingerprints builds{{"engine", fingerprint_of(project, suite, sides.engine, sample)}};
  if (!suite.dialects().self)
    builds["reference"] = fingerprint_of(project, suite, sides.reference, sample);
  if (sides.base) builds["base"] = fingerprint_of(project, suite, *sides.base, sample);
  return builds;
}

std::string build_change(const Fingerprints& then, const Fingerprints& now) {
  for (const auto& [side, build] : now) {
    if (!then.contains(side)) return fmt::format("it was made with no {}", side);
    if (std::string change = side_change(side, then.at(side), build); !change.empty())
      return change;
  }
  return "";
}

}  // namespace harness
