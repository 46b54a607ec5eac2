// A case is a query and the text that it runs on: a few subjects, a few named files, or a corpus.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/event.hpp"
#include "model/operations/operation.hpp"
#include "model/pattern/pattern.hpp"
#include "model/replacement.hpp"
#include "support/files.hpp"

namespace harness {

// A sorted set of flag names. Engines declare their own, so the names are open-ended.
class Flags {
 public:
  Flags() = default;
  explicit Flags(const Strings& names) {
    for (const std::string& flag : names) add(flag);
  }
  [[nodiscard]] bool has(std::string_view flag) const { return harness::has(names_, flag); }
  void add(std::string_view flag) {
    if (!has(flag)) names_.emplace(std::ranges::upper_bound(names_, flag), flag);
  }
  void remove(std::string_view flag) {
    std::erase(names_, flag);
    std::erase_if(numbers_, [&](const Numbered& item) { return item.first == flag; });
  }

  // A flag such as `max-count` has a number, which is 1 until it is set.
  [[nodiscard]] uint64_t number(std::string_view flag) const;
  void set_number(std::string_view flag, uint64_t number);
  // The name, with its number if it takes one: "max-count=2".
  [[nodiscard]] std::string written(const std::string& flag) const;
  [[nodiscard]] Strings written() const;

  [[nodiscard]] const Strings& names() const { return names_; }
  bool operator==(const Flags&) const = default;

 private:
  using Numbered = std::pair<std::string, uint64_t>;
  Strings names_;
  std::vector<Numbered> numbers_;  // sorted, and none is 1
};

// A subject, or a file if it has a name.
struct Text {
  std::string content;
  std::string name{};
  bool operator==(const Text&) const = default;
};

// What a file is called unless its name matters.
constexpr std::string_view kPlainFileName = "a.txt";

// Real files under one folder, named relative to it and sorted by name.
struct Corpus {
  Path root;
  std::vector<Text> files;
  uint64_t left_out = 0;  // unreadable, or over the size limit
};

struct Query {
  std::vector<Node> patterns;  // several match where any one does, or are a set
  Flags flags{};
  uint64_t offset = 0;           // where the search starts, in bytes
  std::string law{};             // the reference gets the patterns rewritten by this law
  Strings reference_patterns{};  // or, in a stored case, exactly these bytes
  std::string native{};          // the engine's own query text, sent in place of patterns and flags
  Strings globs{};               // the files that the query is limited to; `!` excludes

  const Operation* operation = &kFirstMatch;
  Replacement replacement{};
  uint64_t limit = 0;  // each operation that has one says what it counts
  // Ignore files for `files`. For any other operation, files that are searched before the text.
  std::vector<Text> other_files{};
  std::string folder{};   // where `files` starts; empty for the top of the tree
  std::string formula{};  // of `boolean`

  // Changes the operation, and drops what belonged to the old one.
  void ask(const Operation& other);

  // A query's options are the names of its flags and, unless it is `match`, of its operation.
  [[nodiscard]] Flags options() const;
  void turn_on(std::string_view option);
  void turn_off(std::string_view option);

  bool operator==(const Query&) const = default;
};

// A query with these options, and no pattern yet.
Query query_with(const Strings& options);

// The names of its groups, in order and once each.
Strings names_of(const Query& query);
// Where a search stops, in bytes. Nothing if that would be before its start.
std::optional<size_t> region_end(std::string_view subject, const Query& query, bool wide);

struct Case {
  Query query;
  std::vector<Text> own_texts{};
  const Corpus* corpus = nullptr;  // if set, searched instead of `own_texts`
  bool checks_all_pages = false;   // check all pages, whatever the run asks for
  bool must_answer = false;        // the engine may not give up on it, however costly it is
  // If there are any, the case is asked after these, in a fresh process.
  std::vector<Case> earlier{};
  std::optional<Event> event{};  // set only in a step of a history, which then has no query
  // If a search tool answers as the specification does, the reference need not be started.
  bool spares_reference = false;

  bool operator==(const Case&) const = default;
  [[nodiscard]] std::span<const Text> texts() const {
    return corpus != nullptr ? corpus->files : own_texts;
  }
  // The text of a case that has been cut down to one.
  [[nodiscard]] const Text& text() const { return own_texts.front(); }
  Text& text() { return own_texts.front(); }
  [[nodiscard]] Case only(size_t number) const { return {query, {texts()[number]}}; }
};

// One query on one text as the exact bytes that each side is given. This is what reports and
// ledgers hold, so it replays whatever later becomes of the generators and the parser.
struct StoredCase {
  Strings patterns;
  Strings reference_patterns{};  // empty if they are the same
  Flags flags{};
  uint64_t offset = 0;
  std::string law{};
  std::string native{};
  Strings globs{};
  Text text{};
  // The name of the corpus's folder, for a paging fault, which no one text shows. Not in the key.
  std::string corpus{};
  std::string replacement{};
  // Empty if it is the same. It follows from the dialects, so it is not in the key.
  std::string reference_replacement{};
  uint64_t limit = 0;
  std::vector<StoredCase> earlier{};
  std::optional<Event> event{};
  std::vector<Text> other_files{};
  std::string folder{};
  std::string formula{};

  bool operator==(const StoredCase&) const = default;
  // What the engine, or else the reference, is given.
  [[nodiscard]] const Strings& patterns_for(bool is_reference) const {
    return is_reference && !reference_patterns.empty() ? reference_patterns : patterns;
  }
  [[nodiscard]] const std::string& replacement_for(bool is_reference) const {
    return is_reference && !reference_replacement.empty() ? reference_replacement : replacement;
  }
  // A key that identifies the case: its query and its text.
  [[nodiscard]] std::string key() const;
  // A key that identifies the query alone, without its text.
  [[nodiscard]] std::string query_key() const;
};

// The stored query, without its patterns and its template, which a dialect must read.
Query query_of(const StoredCase& stored);

}  // namespace harness
