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

// The entries for this pair of names whose version ranges take in these builds. Throws Error if one
// of them was recorded on a build that answers by other rules.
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

// Whether an answer is the recorded one. Any is, if none was recorded.
bool is_as_recorded(const std::string& recorded, const std::string& now);

// Gives nothing for the two quiet outcomes: agreeing as it must, and getting no answer.
std::optional<Status> status_of(const Entry& entry, const EntryCase& recorded, const Replayed& now);

// An entry and what became of each of its cases.
struct EntryResult {
  Entry entry;
  std::vector<Replayed> cases;  // empty if it was not run
  uint64_t hits = 0;            // from generated and fixed sources
  // False if the base build has the entry's bug too. What the base does not share is then a
  // regression, however like that bug it looks.
  bool covers = true;
};

// Whether a known entry takes in a form that could not be shrunk. It does if they fail alike, and
// it lists the form's query or has a cover that rules out most others. No cover takes in a written
// query.
bool takes_in(const EntryResult& result, const Form& form);

// Gives nothing if there is nothing to say of the entry.
std::optional<Finding> finding_for(const EntryResult& result);

}  // namespace harness
