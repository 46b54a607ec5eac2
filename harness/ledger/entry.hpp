// A ledger entry, and its TOML. docs/ledger.md describes the format.
#pragma once

#include <string>
#include <vector>

#include "causes/finding.hpp"
#include "support/fields.hpp"

namespace harness {

struct EntryCase {
  Evidence evidence;    // the answers are empty if a person left them out
  bool agrees = false;  // this case is fixed, while others in the entry still differ
};

struct EntrySide {
  std::string name;
  std::string versions{};  // a range; empty for all
  Build build{};  // the build that gave the recorded answers; `version` is empty if unrecorded

  // Whether the other is the same engine, at a version in this one's range.
  [[nodiscard]] bool takes_in(const EntrySide& now) const {
    return name == now.name && in_range(now.build.version, versions).value_or(false);
  }
};

struct Entry {
  std::string id;
  EntrySide engine;
  EntrySide reference;
  std::vector<EntryCase> cases{};  // the smallest form, then the other forms and fixed cases
  std::vector<Cover> covers{};
  std::string why{};
  std::string seed{};
  std::string known{};   // the reason; without one, the entry must agree
  std::string commit{};  // of the engine's repository, when --accept last added to the entry

  Path file{};
  size_t line = 0;
  [[nodiscard]] std::string place() const { return fmt::format("{}:{}", file.string(), line); }
};

Entry read_entry(Fields& fields);

// The entry as TOML. Past `most_cases`, a comment says how many cases were left out.
std::string write_entry(const Entry& entry, size_t most_cases = SIZE_MAX);
// Single TOML values of an entry, for editing it in place.
std::string write_inline_case(const EntryCase& entry_case);
std::string write_inline_cover(const Cover& cover, Kind of_entry);
std::string write_build(const Build& build);

}  // namespace harness
