// What a run found. Every format is written from this, and the JSON form holds all of it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "causes/finding.hpp"
#include "harness/ledger/entry.hpp"
#include "harness/options.hpp"
#include "harness/run/ranges.hpp"
#include "harness/run/tally.hpp"
#include "oracles/descriptions/description.hpp"
#include "support/escapes.hpp"

namespace harness {

struct SideReport {
  std::string label;  // NAME or NAME@PATH
  Build build;
  [[nodiscard]] std::string name() const { return name_in(label); }
};

// What tells one build of an engine from another that has the same version.
struct Fingerprint {
  std::string description;                   // a digest
  std::map<std::string, std::string> files;  // the digest of each, by its path
  Strings answers;  // a digest for each sample case; empty where the answer may depend on timing
};
using Fingerprints = std::map<std::string, Fingerprint>;  // keys: "engine", "reference", "base"

// What a checkpoint holds besides findings and counts.
struct Progress {
  std::map<std::string, Ranges> done;  // the cases that have been counted, by source
  std::vector<uint64_t> entry_hits;
  Fingerprints builds{};  // none in a checkpoint of version 0.1.0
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

  std::string seeded_replay{};  // like `replay`, but for a generated case
  Strings corpora{};            // folders; none for the bundled one
  std::string selection{};      // the options that chose its cases
  std::string cases_digest{};
  std::string ledger_digest{};
  // The covers of each must-agree entry that now differs, by entry id.
  std::map<std::string, std::vector<Cover>> failing_entries{};
  std::optional<Progress> progress{};
  std::string commit{};   // that the engine was built from, if it is known
  bool old_fails = true;  // whether a difference that the base build shares fails the run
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
  // The last line of a run, such as "5175 patterns, 101 known differences, no new ones".
  [[nodiscard]] std::string summary() const;
};

// Whether a source draws its cases at random, and does not list them.
inline bool is_drawn(std::string_view source) { return source == "generated" || source == "fuzz"; }

// The command that reruns a form's first case by number; empty if its source has no numbers.
std::string numbered_replay(const SuiteReport& suite, const Form& form);

// Why the counts show that too little was tested, as when every check was skipped; empty if they do
// not. This tells a suite that tested nothing from one whose engines agree.
std::string why_inconclusive(const SuiteReport& suite);

// A sentence on what goes wrong and when, as far as that is known.
std::string describe_cause(const Finding& finding);

// The entry that would record a finding. It must agree until it is given a reason.
Entry entry_for(const Report& report, const SuiteReport& suite, const Finding& finding,
                bool pin_versions = false);

// For two builds of one engine, what the engine's build did to the reference's answer: "fixed" or
// "broke". Empty for other pairs, and where the specification does not say.
std::string_view change_between_builds(const SuiteReport& suite, const Evidence& evidence);

// False if the ledger has the finding, or if its case has so many steps, or copies of one token,
// that a count is shown in their place.
bool has_entry_to_paste(const Finding& finding);
// For a finding that does not fail the run.
inline std::string why_it_passes(const Finding& finding) {
  return finding.tolerated ? "the base build gives the same answer" : finding.reason;
}

// The labelled lines that every format shows for a finding: case, answers, cause and so on.
std::vector<std::pair<std::string, std::string>> details_of(const SuiteReport& suite,
                                                            const Finding& finding);
// "pcre2-jit 10.42 (/usr/lib/libpcre2-8.so.0)".
std::string describe(const SideReport& side);
// Names both sides, and says how much was compared.
std::string describe(const SuiteReport& suite);
// "checks by operation: match 9000, all 600"; empty if it only asked for matches.
std::string describe_operations(const Tally& tally);
// "exhaustive: complete up to size 3, ..."; empty if that source was not run.
std::string describe_completeness(const Tally& tally);
// The case on one line: pattern, flags and subject.
std::string show_case(const StoredCase& stored);
// The steps that come before it, on one line.
std::string show_steps(const StoredCase& stored);
// The opinions in words, such as "with pcre2: boost, perl; with neither: tre".
std::string show_opinions(const SuiteReport& suite, const std::vector<Opinion>& opinions);
// A row for each construct that came up: its name, and the cases generated, compiled and matched.
std::string construct_rows(const Tally& tally, std::string_view format);

struct TextStyle {
  bool known = false;               // show known findings too
  bool verbose = false;             // show all skips and constructs
  std::string program = "harness";  // in replay commands
};
std::string to_text(const Report& report, const SuiteReport& suite, const TextStyle& style);
std::string to_text(const Report& report, const SuiteReport& suite, const Finding& finding,
                    const TextStyle& style);
std::string to_junit(const Report& report);
std::string to_html(const Report& report);
std::string to_markdown(const Report& report);
std::string to_json(const Report& report);
Report read_report(const Path& path);

}  // namespace harness
