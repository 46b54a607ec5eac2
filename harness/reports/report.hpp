// What a run found. Every format is written from this, and the JSON form holds all of it.
#pragma once

#include <string>
#include <vector>

#include "harness/finding.hpp"
#include "harness/ledger/entry.hpp"
#include "harness/options.hpp"
#include "harness/tally.hpp"

namespace harness {

struct SideReport {
  std::string label;  // NAME or NAME@PATH
  Build build;
  [[nodiscard]] std::string name() const { return label.substr(0, label.find('@')); }
};

struct SuiteReport {
  std::string name;
  SideReport engine;
  SideReport reference;
  std::string corpus_digest{};  // empty if no corpus was read
  std::string replay{};         // the command that replays one of its cases, without --case
  double seconds = 0;
  Tally tally{};
  std::vector<Finding> findings{};
  Strings notes{};
  Strings problems{};  // each means that the suite cannot count as passed
};

struct Report {
  uint64_t seed = 0;
  std::string version = HARNESS_VERSION;
  int generator = 0;
  Shard shard{};
  bool interrupted = false;
  std::vector<SuiteReport> suites{};
  Strings notes{};

  [[nodiscard]] size_t count(Status status) const;
  [[nodiscard]] bool fails() const;
  // As in "5175 patterns, 101 known differences, no new ones".
  [[nodiscard]] std::string summary() const;
};

// The entry that would record a finding. It must agree until it is given a reason.
Entry entry_for(const Report& report, const SuiteReport& suite, const Finding& finding,
                bool pin_versions = false);

// Labelled lines that every format shows for a finding: the case, both answers, the cause and so
// on.
std::vector<std::pair<std::string, std::string>> details_of(const SuiteReport& suite,
                                                            const Finding& finding);
// "pcre2-jit 10.42 (/usr/lib/libpcre2-8.so.0)".
std::string describe(const SideReport& side);
std::string shell_word(std::string_view word);

struct TextStyle {
  bool known = false;               // show known findings too
  bool verbose = false;             // and all that was skipped and exercised
  std::string program = "harness";  // in replay commands
};
std::string to_text(const Report& report, const SuiteReport& suite, const TextStyle& style);
std::string to_markdown(const Report& report);
std::string to_json(const Report& report);
Report read_report(const Path& path);

}  // namespace harness
