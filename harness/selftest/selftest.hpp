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

// Is given each result as soon as it is known.
using OnCheck = std::function<void(const CheckResult&)>;

// Checks on made-up answers and lines, which need no engine.
std::vector<CheckResult> quick_checks();
// Throws Error if one of them fails. Every run starts with this.
void require_quick_checks();

// A planted wrong answer goes through the whole pipeline and the ledger.
void pipeline_checks(const OnCheck& on_check);

// Checks that an adapter passes questions and answers on unchanged, and that its description holds.
void adapter_checks(Project& project, const std::string& label, const OnCheck& on_check);

// One check for each operation that the engine offers.
void operation_checks(Project& project, const Engine& engine, const OnCheck& on_check);

}  // namespace harness
