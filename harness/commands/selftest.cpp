#include "harness/selftest/selftest.hpp"

#include "harness/commands/commands.hpp"
#include "harness/commands/results.hpp"

namespace harness {

int selftest_command(const Options& options) {
  uint64_t checks = 0;
  uint64_t failed = 0;
  const OnCheck print = [&](const CheckResult& check) {
    const auto& [what, fault, remark] = check;
    ++checks;
    failed += fault.empty() ? 0 : 1;
    const std::string detail = fault + remark;
    say(fmt::format("{:4}  {}{}\n",
                    !fault.empty()   ? "FAIL"
                    : remark.empty() ? "ok"
                                     : "note",
                    what, detail.empty() ? "" : ": " + visible(detail)));
  };
  if (options.engine.empty()) {
    std::ranges::for_each(quick_checks(), print);
    pipeline_checks(print);
  } else {
    Project project(options);
    adapter_checks(project, options.engine, print);
  }
  say(fmt::format("{}, {} failed\n", counted(checks, "check"), failed));
  return failed == 0 ? 0 : 1;
}

}  // namespace harness
