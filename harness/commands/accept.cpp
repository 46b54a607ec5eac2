#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"
#include "harness/commands/stored.hpp"
#include "harness/ledger/writer.hpp"

namespace harness {

int accept_command(const Options& options) {
  const Report report = read_selected(options);
  LedgerWriter writer(Project(options).ledger_folder());
  for (const SuiteReport& suite : report.suites) {
    for (const Finding& finding : suite.findings) {
      if (finding.status == Status::kGone)
        throw Error("{} no longer differs, so there is nothing to accept; run with --update",
                    finding.id);
      Entry entry = entry_for(report, suite, finding, options.pin_versions);
      entry.known = options.accept;
      if (!options.accept.empty()) {
        writer.add(entry, true);
      } else if (!writer.extend(finding.form().like, entry)) {
        throw Error("{} resembles no known entry of this ledger, so it needs a --reason",
                    finding.id);
      }
    }
  }
  for (const Path& file : writer.commit()) say(fmt::format("wrote {}\n", visible(file.string())));
  return 0;
}

}  // namespace harness
