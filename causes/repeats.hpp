// An engine with a common bug gives the same finding thousands of times, and shrinking each hit
// would take most of a run. So a run looks for common findings: among its opening cases, or against
// the clock among all so far. A later difference that resembles one is counted as its hit, and is
// not shrunk.
//
// This excuses nothing. Either the finding fails the run already, or the base build gives the same
// answer on the very case. And since the opening cases are the same for any number of jobs or
// shards, so are the counts.
#pragma once

#include <span>

#include "causes/finding.hpp"

namespace harness {

constexpr uint64_t opening_cases(bool search) { return search ? 512 : 2048; }
// Every shard must run the opening cases. It stops after this many if they show nothing.
constexpr uint64_t kTrialCases = 256;
// Of the differences that the base build shares, those of one case in this many are shrunk.
constexpr uint64_t kSampleOdds = 16;

// The forms that generated cases before `end` gave, as if no other case had been run.
std::vector<Form> forms_before(uint64_t end, const std::map<std::string, Form>& forms);

// Of the forms that this many cases gave, those of the common findings.
std::vector<Form> common_forms(std::vector<Form> forms, uint64_t cases, bool old_fails);

// Which of the common forms a difference, as it was generated, is taken to repeat.
std::optional<size_t> repeated_form(std::span<const Form> common, const Form& unshrunk,
                                    bool search);

}  // namespace harness
