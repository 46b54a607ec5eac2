// How to run an engine. A built-in engine is a TOML table in the same schema that users write in
// harness.toml, which docs/configuration.md describes.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "model/case.hpp"
#include "model/dialect/dialect.hpp"
#include "oracles/adapters/file_filter.hpp"
#include "support/placeholders.hpp"
#include "support/process.hpp"

namespace harness {

struct Service;
namespace spec {
class Specification;
}

// How to run a search tool. An engine with an index has only `version`, `index` and
// `refusal_messages`.
struct CommandLine {
  Strings version;                  // arguments that print it
  Strings pattern = {"{pattern}"};  // arguments for each pattern
  Strings glob;                     // and for each glob
  bool packs = false;  // as a reference, it can be given a corpus as one file of its lines
  std::map<std::string, Strings> options;      // arguments for each flag that is on
  std::map<std::string, Strings> options_off;  // and for each that is off
  Strings index;                               // a command that indexes {root} into {index}
  std::string separator = ":";                 // between a file's name and the line number
  std::string binary_notice;                   // printed in place of the lines of a binary file
  Strings refusal_messages;                    // for a tool that exits with 1 on a bad pattern
  uint64_t refusal_status = 0;  // for one whose status on a bad pattern looks like a crash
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
  Strings needs;           // programs that `build` runs in its turn
  std::string reproducer;  // a template for `harness export shell`
  std::map<std::string, std::string> environment;
  Path folder;          // where it is built and run
  double timeout = 3;   // seconds without an answer that make a hang
  std::string unicode;  // for an engine that cannot say
  Strings limit_messages;
  FileFilter file_filter;
  CommandLine command_line;
  std::string url;                   // of a server that is already running
  std::shared_ptr<Service> service;  // of an engine that answers from an index
  Additions additions;
};

// Which of an engine's pages are checked, besides that the first one is always the same.
struct PagingChecks {
  bool growing = false;
  bool defaults = false;
  uint64_t most_hits = 20'000;  // for a walk under the default limits
};

// The NAME of a label, which is NAME or NAME@PATH.
inline std::string name_in(const std::string& label) { return label.substr(0, label.find('@')); }

// An engine that has been found, built and asked about itself.
struct Engine {
  std::string name;   // which the ledger goes by
  std::string label;  // with any @PATH
  Description description;
  Values values;  // for the placeholders of its commands
  Build build;
  Dialect dialect;
  std::shared_ptr<const spec::Specification> specification;  // once it is one of a pair
  PagingChecks paging_checks;
  Seconds trivial_time{};          // that it took over a trivial search; zero if it was not asked
  const Corpus* served = nullptr;  // what the server at `url` has indexed

  // `arguments` with the placeholders filled, in the engine's folder and environment.
  [[nodiscard]] Command command(const Strings& arguments, Values more = {}) const;
};

}  // namespace harness
