// What a supervisor and its workers agree on: the plan of a suite's run, which a worker inherits,
// and the tasks and results that they send each other.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "causes/known_bugs.hpp"
#include "harness/ledger/ledger.hpp"
#include "harness/run/replay.hpp"
#include "harness/run/slow_case_filter.hpp"
#include "harness/run/tally.hpp"
#include "harness/suite.hpp"

namespace harness {

// A numbered run of cases.
struct Phase {
  enum class Role : uint8_t { kLedger, kFixed, kGenerated };
  Role role;
  std::string name;
  uint64_t begin = 0;
  uint64_t end = 0;
  const FixedSource* fixed = nullptr;
  bool timed = role == Role::kGenerated;  // it ends when the plan's time is up
};

struct ListedCase {
  size_t entry;
  std::string engine_answer;
};

struct Plan {
  const Suite& suite;
  const Options& options;
  Workspace workspace;
  uint64_t seed = 0;
  KnownBugs known;
  std::vector<Phase> phases{};
  std::vector<LedgerCase> ledger_cases{};
  std::vector<std::pair<size_t, size_t>> ledger_places{};  // the entry and case of each of those
  std::vector<const Corpus*> ledger_corpora{};             // on which paging faults are replayed
  std::unordered_map<std::string, ListedCase> listed{};    // the ledger's cases, by case key
  // The covers of known hangs and crashes. A case that resembles one may be left out, to save time.
  std::vector<Cover> avoided{};
  bool examines_hangs = true;                               // otherwise they are only counted
  Clock::time_point last_start = Clock::time_point::max();  // when the last case may start
  Clock::time_point last_step = Clock::time_point::max();   // when shrinking must stop

  [[nodiscard]] bool against_the_clock() const { return last_start != Clock::time_point::max(); }
};

struct Task {
  size_t phase = 0;
  uint64_t begin = 0;
  uint64_t end = 0;
  bool again = false;          // rerun after a worker's death, even if the time is up
  bool careful = false;        // a worker died on these very cases, so plugins run in plugin-host
  std::string death{};         // how that worker died, as an answer's type; empty if it was stuck
  uint64_t exploring = 0;      // how many cases that worker was exploring; zero if it was not
  std::vector<Cover> hangs{};  // the covers of those that this run has found
  bool examines_hangs = true;  // otherwise they are only counted
  Odds odds{};
  bool of_other_shards = false;  // run the cases that this shard does not own, and no others
  std::vector<Form> common{};    // the common forms that the worker has not been told of
  bool waits_for_hangs = true;   // otherwise exploring has only the short deadline
};

struct RepeatCount {
  uint64_t hits = 0;
  std::vector<uint64_t> cases;
};

struct TaskResult {
  Tally tally;
  std::vector<Form> forms;
  std::map<size_t, uint64_t> known;  // hits for each entry
  std::vector<Replayed> replayed;
  Seconds on_hangs{};
  Seconds exploring{};  // time spent running cases, not counting triage
  std::vector<SlowCase> slow_cases{};
  std::vector<Form>
      unexplained{};  // the finding for a worker's death, if rerunning its cases showed nothing
  std::map<size_t, RepeatCount> repeats{};  // for each common form
};

std::string write_task(const Task& task);
Task read_task(const std::string& text);
std::string write_result(const TaskResult& result);
TaskResult read_result(const std::string& text);

}  // namespace harness
