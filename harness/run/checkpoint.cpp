#include "harness/run/checkpoint.hpp"

#include <random>

#include "generators/generator.hpp"
#include "harness/reports/merge.hpp"
#include "harness/run/fingerprint.hpp"

namespace harness {
namespace {

Error cannot_resume(const Path& file, const std::string& why) {
  return Error("cannot resume from {}: {}; run the command that made it, or name another file",
               file.string(), why);
}

}  // namespace

Checkpoint::Checkpoint(const Options& options)
    : file_(options.checkpoint),
      report_{.seed = options.seed ? *options.seed : std::random_device()(),
              .generator = kGeneratorVersion,
              .shard = options.shard,
              .interrupted = true} {
  if (file_.empty() || !std::filesystem::exists(file_)) return;
  Report stored = read_report(file_);
  if (stored.suites.empty() || !std::ranges::all_of(stored.suites, [](const SuiteReport& suite) {
        return suite.progress.has_value();
      }))
    throw cannot_resume(file_, "it is a report, not a checkpoint");
  if (!options.seed) report_.seed = stored.seed;
  if (const std::string why = mismatch(report_, stored); !why.empty())
    throw cannot_resume(file_, why);
  if (stored.shard != options.shard)
    throw cannot_resume(file_, fmt::format("it is of shard {}", stored.shard.number));
  report_ = std::move(stored);
}

std::optional<SuiteReport> Checkpoint::earlier(const SuiteReport& suite) const {
  const auto found = std::ranges::find(report_.suites, suite.name, &SuiteReport::name);
  if (found == report_.suites.end()) return std::nullopt;
  if (const std::string why = mismatch(suite, *found); !why.empty())
    throw cannot_resume(file_, why);
  const Fingerprints& then = found->progress->builds;

  if (const std::string why = build_change(then, builds_.at(suite.name)); !why.empty()) {
    throw Error(
        "cannot resume from {0}: {1}, so its cases were answered by another build; remove it or "
        "name another file to start again. `harness replay {0}` runs the findings that it holds",
        file_.string(), why);
  }
  return *found;
}

void Checkpoint::require_suites(const Strings& names) const {
  for (const SuiteReport& suite : report_.suites) {
    if (!has(names, suite.name))
      throw cannot_resume(
          file_, fmt::format("it holds the suite `{}`, which this run does not", suite.name));
  }
}

void Checkpoint::save(const std::function<SuiteReport()>& snapshot) {
  const auto started = Clock::now();
  SuiteReport suite = snapshot();
  suite.progress->builds = builds_.at(suite.name);
  const auto place = std::ranges::find(report_.suites, suite.name, &SuiteReport::name);
  (place == report_.suites.end() ? report_.suites.emplace_back() : *place) = std::move(suite);
  replace_file(file_, to_json(report_));
  // Workers wait meanwhile, so with many findings or a slow disk it is saved less often.
  next_ = after(std::clamp<Seconds>(20 * (Clock::now() - started), Seconds(1), Seconds(30)));
}

void Checkpoint::remove() const {
  if (!file_.empty()) std::filesystem::remove(file_);
}

}  // namespace harness
