#include "harness/selftest/selftest.hpp"

#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"

namespace harness {

int selftest_command(const Options& options) {
  std::vector<CheckResult> checks;
  if (options.engine.empty()) {
    checks = quick_checks();
    std::ranges::move(pipeline_checks(), std::back_inserter(checks));
  } else {
    Project project(options);
    checks = adapter_checks(project, options.engine);
  }
  uint64_t failed = 0;
  for (const auto& [what, fault, remark] : checks) {
    failed += fault.empty() ? 0 : 1;
    const std::string detail = fault + remark;
    say(fmt::format("{:4}  {}{}\n",
                    !fault.empty()   ? "FAIL"
                    : remark.empty() ? "ok"
                                     : "note",
                    what, detail.empty() ? "" : ": " + visible(detail)));
  }
  say(fmt::format("{}, {} failed\n", counted(checks.size(), "check"), failed));
  return failed == 0 ? 0 : 1;
}

}  // namespace harness
