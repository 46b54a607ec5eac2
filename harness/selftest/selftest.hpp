// A differential test that has stopped looking reads exactly like one that passes. These checks
// tell the two apart.
#pragma once

#include <string>
#include <vector>

#include "harness/project.hpp"

namespace harness {

struct CheckResult {
  std::string what;
  std::string fault{};  // empty if it passed
  std::string remark{};
};

// Checks on made-up answers and lines, which need no engine.
std::vector<CheckResult> quick_checks();
// Throws Error if one of them fails. Every run starts with this.
void require_quick_checks();

// A planted wrong answer goes through the whole pipeline and the ledger.
std::vector<CheckResult> pipeline_checks();

// Checks that an adapter passes questions and answers on unchanged, and that its description holds.
std::vector<CheckResult> adapter_checks(Project& project, const std::string& label);

// One check for each operation that the engine offers.
std::vector<CheckResult> operation_checks(Project& project, const Engine& engine);

}  // namespace harness
