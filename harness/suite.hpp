// A suite that is ready to run: its two sides, and the sources of its cases.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generators/generator.hpp"
#include "harness/project.hpp"
#include "harness/search/query_row.hpp"
#include "oracles/pair.hpp"

namespace harness {

class Guide;
struct Tally;

// The reference that stands for the engine itself, on equivalent patterns.
constexpr std::string_view kSelf = "self";

// The one source that is off unless it is named.
constexpr std::string_view kExhaustive = "exhaustive";

const Strings& source_names();

// The suite's own corpora, or else the bundled one.
std::vector<const Corpus*> corpora_of(Project& project, const Strings& folders);

// Cases that are listed, not generated, and so run whole.
struct FixedSource {
  std::string name;
  std::vector<Case> cases;
  bool exact = true;  // the ledger must list each differing case; covers do not apply
  std::vector<Annotation> annotations{};  // one for each case, if people wrote them
};

// Workers and generators point into a Suite, so it cannot be copied or moved.
struct Suite {
  // Builds and starts both sides, and throws Error unless each answers a trivial question.
  Suite(Project& project, SuiteSpec suite_spec);
  Suite(const Suite&) = delete;
  Suite& operator=(const Suite&) = delete;
  ~Suite() = default;

  // Builds and starts the base, before the sources are loaded. One that was named has to work. The
  // default is the newest commit that `entries` were accepted at, and if it fails there is a note.
  void load_base(Project& project, const std::vector<Entry>& entries);
  void load_sources(Project& project);
  [[nodiscard]] bool uses(std::string_view source) const {
    return spec.sources.empty() ? source != kExhaustive : has(spec.sources, source);
  }
  // If cases are enumerated, counts this generated one among the patterns of its size.
  void count_size(uint64_t number, Tally& tally) const;
  [[nodiscard]] const DialectPair& dialects() const { return sides.dialects; }
  // The name that the ledger knows the reference by.
  [[nodiscard]] std::string reference_name() const {
    return dialects().self ? std::string(kSelf) : sides.reference.name;
  }

  SuiteSpec spec;  // with each git:REV as a full commit
  Sides sides;
  std::string commit;  // that the engine was built from; empty unless it is built from a repository
  std::vector<const Corpus*> corpora;
  std::vector<std::unique_ptr<Adapter>> hosts;  // serve the corpora to the workers
  std::vector<FixedSource> fixed;
  std::optional<Generator> generator;
  std::shared_ptr<Guide> guide;  // if set, it chooses the cases in the generator's place
  Strings notes;                 // what a reader of the report should know about the sources
};

}  // namespace harness
