// How to run an engine. A built-in engine is a TOML table in the same schema that users write in
// harness.toml, which docs/configuration.md describes.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "model/case.hpp"
#include "model/dialect/dialect.hpp"
#include "oracles/adapters/file_filter.hpp"
#include "support/placeholders.hpp"
#include "support/process.hpp"
#include "support/units.hpp"

namespace harness {

struct Service;
namespace spec {
class Specification;
}

// How to run a search tool. A server or search probe uses only `version`, `index`,
// `refusal_messages` and `column_unit`.
struct CommandLine {
  Strings version;                  // arguments that print the tool's version
  Strings pattern = {"{pattern}"};  // arguments for each pattern
  Strings glob;                     // arguments for each glob
  bool packs = false;  // as a reference, it can be given a corpus as one file of its lines
  std::map<std::string, Strings> options;      // arguments for each flag that is on
  std::map<std::string, Strings> options_off;  // arguments for each flag that is off
  Strings index;                               // a command that indexes {root} into {index}
  std::string separator = ":";                 // between a file's name and the line number
  std::string binary_notice;                   // printed in place of the lines of a binary file
  Strings refusal_messages;                    // for a tool that exits with 1 on a bad pattern
  uint64_t refusal_status = 0;  // its exit status on a bad pattern, if that looks like a crash
  Strings unchecked;  // of "text", "order" and "status", what its output need not get right
  Strings files;      // the arguments of the operation `files`, in place of the command's own
  Unit column_unit = Unit::kBytes;
  uint64_t first_column = 1;
  bool prints_lengths = false;                  // of matches, in place of their text
  std::string stdin_name = "(standard input)";  // what it prints in place of a file's name
};

// How an index is kept up with edits to its files. The dialect says which events it follows.
struct Upkeep {
  Strings update;       // a command that is run after edits
  bool marker = false;  // it has caught up once it finds a file that was written after them
  std::string stop = "SIGTERM";
};

// What a dialect adds to the bundled sources, in its own spelling.
struct Additions {
  Strings seeds;
  std::map<std::string, Strings> axes;
};

struct Description {
  std::string adapter;
  std::string about;
  std::string install;    // how to get it
  std::string reference;  // what to compare it with unless told otherwise
  Strings command;
  std::string path;  // the default for {path}
  Strings build;
  Strings needs;                         // other programs that the `build` command needs
  std::optional<Strings> adapter_files;  // what the build of a commit takes from the checkout
  std::string reproducer;                // a template for `harness export shell`
  std::map<std::string, std::string> environment;
  Path folder;          // where it is built and run
  double timeout = 3;   // seconds without an answer that make a hang
  std::string unicode;  // its Unicode version, if the engine cannot report one
  std::string answers;  // "spans" for a plugin that gives no groups
  Strings limit_messages;
  FileFilter file_filter;
  CommandLine command_line;
  Upkeep upkeep;
  std::string url;                   // the address of a server that is already running
  std::shared_ptr<Service> service;  // set only for a server or a search probe
  Additions additions;
};

// The optional paging checks. That the first page is stable is checked regardless.
struct PagingChecks {
  bool growing = false;
  bool defaults = false;
  uint64_t most_hits = 20'000;  // queries with more hits are not walked under the default limits
};

// The NAME of a label, which is NAME, NAME@PATH or NAME@git:REV.
inline std::string name_in(const std::string& label) { return label.substr(0, label.find('@')); }

constexpr std::string_view kRevisionMark = "git:";

// The REV of NAME@git:REV; nothing for any other label.
inline std::optional<std::string> revision_in(const std::string& label) {
  const size_t at = label.find('@');
  if (at == std::string::npos || !label.substr(at + 1).starts_with(kRevisionMark))
    return std::nullopt;
  return label.substr(at + 1 + kRevisionMark.size());
}

inline std::string label_at(const std::string& name, const std::string& revision) {
  return name + "@" + std::string(kRevisionMark) + revision;
}

// An engine that has been found, built and asked about itself.
struct Engine {
  std::string name;   // the name that the ledger uses
  std::string label;  // with any @PATH or @git:COMMIT
  Description description;
  Values values;  // for the placeholders of its commands
  Build build;
  Dialect dialect;
  std::shared_ptr<const spec::Specification> specification;  // once it is one of a pair
  PagingChecks paging_checks;
  Seconds trivial_time{};          // how long a trivial search took; zero if not measured
  Seconds start_time{};            // how much longer the first one took, with start-up and indexing
  const Corpus* served = nullptr;  // what the server at `url` has indexed
  bool needs_own_process = false;  // it is a plugin whose library has the name of another side's

  // `arguments` with the placeholders filled, in the engine's folder and environment.
  [[nodiscard]] Command command(const Strings& arguments, Values more = {}) const;
};

}  // namespace harness
