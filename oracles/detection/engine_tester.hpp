// Single questions to one engine, written in PCRE's syntax and respelt for it. The tests come from
// seeds/capabilities.toml. A search tool gets a subject as the first line of a file.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "oracles/descriptions/catalog.hpp"
#include "oracles/pair.hpp"

namespace harness {

struct CapabilityTests {
  explicit CapabilityTests(const Catalog& catalog);

  struct Row {
    std::string key;
    Strings values;
    [[nodiscard]] std::string first_word() const { return key.substr(0, key.find(' ')); }
  };
  Syntax notation;  // PCRE's syntax, in which the tests are written
  // Each in the order of the file.
  std::vector<Row> constructs;
  std::vector<Row> flags;
  std::vector<Row> search_flags;
  std::vector<Row> properties;
  std::vector<Row> topics;
};

// `expected` is "match", "refused", or an answer as it is shown.
bool is_answer(const Answer& answer, std::string_view expected);

class EngineTester {
 public:
  // The adapter is sent the flags of `engine.dialect`, and `utf` always if that is one of them.
  EngineTester(const CapabilityTests& tests, Engine engine, const Workspace& workspace);

  [[nodiscard]] const Engine& engine() const { return engine_; }
  [[nodiscard]] bool has_flag(std::string_view flag) const {
    return has(engine_.dialect.flags, flag) || has(engine_.dialect.always, flag);
  }

  // Whether the engine reads a multi-byte UTF-8 sequence as one character.
  [[nodiscard]] bool is_wide() const;

  // Declares subjects in advance, so that an engine with an index builds one index for them all.
  void announce(const Strings& subjects);
  // Asks a search tool. The files are sorted by name.
  Reply search(const Strings& patterns, std::vector<Text> files, const Strings& flags = {},
               const Strings& globs = {});
  // `pattern` goes as it is, and with exactly these flags.
  Answer ask_exactly(const std::string& pattern, const std::string& subject, const Strings& flags,
                     uint64_t offset = 0);
  // Gives nothing if the syntax cannot write the pattern, or the engine lacks the flag.
  std::optional<Answer> ask(const Syntax& syntax, const std::string& pattern,
                            const std::string& subject, const std::string& flag = {});

  // What is wrong with this spelling of the construct: empty if it passes its tests, and nothing
  // if none of them can be written.
  std::optional<std::string> fault_of(Syntax syntax, Construct construct, const Spelling& spelling);

 private:
  Answer ask_of_a_line(const std::string& pattern, const std::string& line, const Strings& flags);

  const CapabilityTests& tests_;
  Engine engine_;
  Side side_;
  std::set<std::string> announced_;
};

}  // namespace harness
