#include <random>

#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "harness/commands/run.hpp"
#include "harness/fuzz/fuzz_guide.hpp"

namespace harness {

int fuzz_command(const Options& options) {
  constexpr double kUsualSeconds = 60;
  const Path folder = options.fuzz_folder;
  Options settled = options;
  if (!options.time && !options.generate) settled.time = kUsualSeconds;
  // A seed cannot reproduce a fuzzed finding, so always write a report to replay it from.
  if (options.json.empty())
    settled.json = folder / fmt::format("report-{:08x}.json", std::random_device()());
  return run_suites(settled, [&](const Project& project, Suite& suite, uint64_t seed) {
    if (!suite.generator)
      throw Error("suite `{}` has no source that generates cases, so it cannot be fuzzed",
                  suite.spec.name);
    if (suite.generator->enumeration())
      throw Error("the source `exhaustive` has a fixed order, so it cannot be fuzzed");
    std::string place = suite.spec.name;
    std::ranges::replace(place, '/', '_');
    const Path corpus = folder / ("corpus-" + place);
    require_writable(corpus / "case");
    // The axes take a moment, but written queries would need a whole corpus.
    if (suite.dialects().search()) suite.fixed.clear();
    suite.guide = make_fuzz_guide(suite, corpus, project.workspace().scratch, seed);
  });
}

}  // namespace harness
