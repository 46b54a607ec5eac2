#include "harness/commands/stored.hpp"

namespace harness {

Report read_selected(const Options& options) {
  Report report = read_report(options.report);
  Strings names;
  for (const SuiteReport& suite : report.suites) names.push_back(suite.name);
  for (const std::string& name : options.suites) {
    if (!has(names, name))
      throw Error("{} has no suite `{}`; {}", options.report, name, suggest(name, names));
  }
  if (!options.suites.empty())
    std::erase_if(report.suites,
                  [&](const SuiteReport& suite) { return !has(options.suites, suite.name); });
  Strings ids;
  for (SuiteReport& suite : report.suites) {
    for (const Finding& finding : suite.findings) ids.push_back(finding.id);
    if (!options.ids.empty())
      std::erase_if(suite.findings,
                    [&](const Finding& finding) { return !has(options.ids, finding.id); });
  }
  for (const std::string& id : options.ids) {
    if (!has(ids, id))
      throw Error("{} has no finding `{}`; {}", options.report, id, suggest(id, ids));
  }
  std::erase_if(report.suites, [](const SuiteReport& suite) { return suite.findings.empty(); });
  return report;
}

}  // namespace harness
