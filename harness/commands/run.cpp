#include <list>
#include <map>
#include <random>

#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"

namespace harness {
namespace {

// An entry under a misspelt name would otherwise never be run, and never be missed.
void note_unclaimed(const std::vector<Entry>& ledger, const std::list<Suite>& suites,
                    Results& results) {
  std::map<std::string, uint64_t> unclaimed;
  for (const Entry& entry : ledger) {
    const auto claims = [&](const Suite& suite) {
      return suite.sides.engine.name == entry.engine.name &&
             suite.reference_name() == entry.reference.name;
    };
    if (std::ranges::none_of(suites, claims))
      ++unclaimed[entry.engine.name + " against " + entry.reference.name];
  }
  Strings pairs;
  for (const auto& [pair, count] : unclaimed) pairs.push_back(fmt::format("{} ({})", pair, count));
  if (!pairs.empty()) results.note("no suite claims the ledger's entries for " + join(pairs, ", "));
}

}  // namespace

int run_command(const Options& options) {
  if (options.one_case && !options.seed && options.sources.size() != 1)
    throw Error("--case needs the --seed that it was found with");
  Project project(options);
  const std::vector<Entry> ledger = read_ledger(project.ledger_folder());
  const uint64_t seed = options.seed ? *options.seed : std::random_device()();
  Results results(project, seed);
  const std::vector<SuiteSpec> specs = project.selected_suites();
  say(fmt::format("seed {}\n", seed));

  // All are made ready first, so that a mistake in the last one does not wait for the others to
  // run.
  std::list<Suite> suites;
  std::list<std::vector<Entry>> entries;
  for (const SuiteSpec& spec : specs) {
    suites.emplace_back(project, spec).load_sources(project);
    entries.push_back(entries_for(ledger, suites.back()));
  }
  if (options.engine.empty() && options.suites.empty()) note_unclaimed(ledger, suites, results);
  for (const Suite& suite : suites) {
    if (interrupted()) break;
    results.add(run_suite(project, suite, std::move(entries.front()), seed));
    entries.pop_front();
  }
  return results.finish();
}

}  // namespace harness
