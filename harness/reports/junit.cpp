#include "harness/reports/markup.hpp"
#include "harness/reports/report.hpp"

namespace harness {
namespace {

std::string test_case(const SuiteReport& suite, const std::string& title, std::string_view element,
                      const std::string& message, const std::string& body = "") {
  const std::string inner = element.empty()
                                ? ""
                                : fmt::format("<{0} message=\"{1}\">{2}</{0}>", element,
                                              markup_text(visible(message)), markup_text(body));
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                     markup_text(visible(suite.name)), markup_text(visible(title)), inner);
}

// One test says whether the suite did its job, and each finding is another.
std::string test_suite(const Report& report, const SuiteReport& suite) {
  Strings problems = suite.problems;
  if (report.interrupted) problems.emplace_back("the run was interrupted");
  std::string tests =
      test_case(suite, "comparison", problems.empty() ? "" : "error", join(problems, "; "));
  for (const Finding& finding : suite.findings) {
    const Evidence& evidence = finding.form().evidence;
    tests += finding.fails()
                 ? test_case(suite, finding.id, "failure",
                             fmt::format("{} {}: {}", name(finding.status), name(evidence.kind),
                                         in_quotes(join(evidence.stored.patterns, "\n"))),
                             to_text(report, suite, finding, {}))
                 : test_case(suite, finding.id, "skipped",
                             std::string(name(finding.status)) + ": " + why_it_passes(finding));
  }
  const auto failures = static_cast<size_t>(std::ranges::count_if(suite.findings, &Finding::fails));
  return fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" "
      "time=\"{:.3f}\">\n{}    <system-out>seed {}; {}</system-out>\n  </testsuite>\n",
      markup_text(visible(suite.name)), suite.findings.size() + 1, failures,
      problems.empty() ? 0 : 1, suite.findings.size() - failures, suite.seconds, tests, report.seed,
      markup_text(describe(suite)));
}

}  // namespace

std::string to_junit(const Report& report) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"harness\">\n";
  for (const SuiteReport& suite : report.suites) xml += test_suite(report, suite);
  return xml + "</testsuites>\n";
}

}  // namespace harness
