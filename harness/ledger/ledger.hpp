// The ledger: a folder of TOML files that people read, comment on and edit.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/ledger/entry.hpp"
#include "oracles/pair.hpp"

namespace harness {

std::vector<Entry> parse_ledger(std::string_view text, const Path& origin);
// A missing folder is an empty ledger.
std::vector<Entry> read_ledger(const Path& folder);

// The entries for this engine and reference whose version ranges include these builds. Throws Error
// if one was recorded on a build with other offset units, other tables or a newer Unicode.
std::vector<Entry> entries_for(const std::vector<Entry>& ledger, const EntrySide& engine,
                               const EntrySide& reference);

// What running one of an entry's cases gave.
struct Replayed {
  enum class State : uint8_t { kNoAnswer, kAgrees, kDiffers };
  State state = State::kNoAnswer;
  Evidence evidence{};
  std::string why_no_answer{};
  std::optional<Comparison> comparison{};  // for the counts, if it was run
};

// Returns nothing if there is nothing to report: the case agrees as it must, or got no answer.
std::optional<Status> status_of(const Entry& entry, const EntryCase& recorded, const Replayed& now);

// An entry and what became of each of its cases.
struct EntryResult {
  Entry entry;
  std::vector<Replayed> cases;  // empty if it was not run
  uint64_t hits = 0;            // from generated and fixed sources
};

// Gives nothing if there is nothing to say of the entry.
std::optional<Finding> finding_for(const EntryResult& result, bool old_fails = true);

}  // namespace harness
