#include "harness/commands/run.hpp"

#include <list>
#include <map>

#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "harness/run/fingerprint.hpp"

namespace harness {
namespace {

// Notes the ledger entries that no suite runs, or a misspelt engine name would go unnoticed.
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

int run_suites(const Options& options,
               const std::function<void(const Project&, Suite&, uint64_t seed)>& prepare) {
  Project project(options);
  const std::vector<Entry> ledger = project.ledger();
  Checkpoint checkpoint(options);
  const uint64_t seed = checkpoint.seed();
  Results results(project, seed);
  const std::vector<SuiteSpec> specs = project.selected_suites();
  say(fmt::format("seed {}\n", seed));

  // Every suite is prepared first, so that a mistake in the last one shows at once.
  std::list<Suite> suites;
  std::list<std::vector<Entry>> entries;
  Strings names;
  for (const SuiteSpec& spec : specs) {
    names.push_back(spec.name);
    Suite& suite = suites.emplace_back(project, spec);
    entries.push_back(entries_for(ledger, suite));
    suite.load_base(project, entries.back());
    suite.load_sources(project);
    if (!options.checkpoint.empty())
      checkpoint.set_builds(spec.name, take_fingerprints(project, suite, seed));
    if (prepare) prepare(project, suite, seed);
  }
  checkpoint.require_suites(names);
  if (options.engine.empty() && options.suites.empty()) note_unclaimed(ledger, suites, results);
  for (const Suite& suite : suites) {
    if (interrupted()) break;
    results.add(run_suite(project, suite, std::move(entries.front()), seed,
                          options.checkpoint.empty() ? nullptr : &checkpoint));
    entries.pop_front();
  }
  return results.finish([&] { checkpoint.remove(); });
}

int run_command(const Options& options) {
  if (options.one_case && !options.seed && options.sources.size() != 1)
    throw Error("--case needs the --seed that it was found with");
  return run_suites(options, {});
}

}  // namespace harness
