// How to talk to a search engine that keeps an index: a server over HTTP, or a search probe.
// docs/search-servers.md describes each key.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "oracles/descriptions/description.hpp"
#include "support/fields.hpp"

namespace harness {

// A test on a JSON reply, as in "/has_more", "/status == done" and "/searched < /candidates".
struct ReplyTest {
  std::string pointer;
  std::string relation{};  // empty to ask whether the value is there and is not false, 0 or ""
  std::string operand{};   // a number, a word or another pointer
};
using ReplyTests = std::vector<ReplyTest>;

// One HTTP request. Every string in it is a template.
struct Call {
  std::string path;  // empty if the engine has no such request
  std::map<std::string, std::string> params;
  std::optional<toml::table> json;  // makes it a POST
  std::string files;                // a JSON pointer to the reply's list of files, if it has one
  ReplyTests when;                  // the server is ready when all of these pass,
  ReplyTests unless;                // and none of these

  explicit operator bool() const { return !path.empty(); }
};

// JSON pointers to the parts of a reply. A `*` stands for every item of an array or an object.
struct ReplyShape {
  std::string path;
  std::string line;
  // Where a match lies in its line, from 0. These start at the hit, and may go through one list.
  std::string start;
  std::string end;
  std::string length;
  std::string path_prefix;  // what stands before a name that is relative to the root
  uint64_t first_line = 1;
  std::string error;
  std::string total;   // absent or null unless it is exact
  ReplyTests more;     // hits were left off if any of these passes
  ReplyTests crashed;  // the server caught a crash of its own if any passes
  ReplyTests partial;  // files were left unsearched if any passes
};

// Limits that the engine applies without saying so. Zero for none.
struct Caps {
  uint64_t hits = 0;
  uint64_t lines_per_file = 0;      // it gives only a file's first hits
  uint64_t files = 0;               // the most that it searches at once
  uint64_t unchecked_percent = 10;  // the share of matching lines that a run may leave unchecked
};

// How a list of paths or globs is written into a query.
struct Listing {
  std::string file;
  std::string folder;
  std::string separator;
  std::string all = "{list}";
};

struct Paging {
  uint64_t size = 0;  // zero if the engine has no pages
  uint64_t grow_to = 1000;
  bool offset = false;
  uint64_t repeats = 3;
  Strings modes = {""};
  std::string all_files_mode;
};

struct Service {
  std::string syntax;                         // the query language that it takes as `native`
  std::map<std::string, std::string> config;  // files to write before it starts
  Values values;
  std::map<std::string, Values> values_with;  // keyed by the space-separated flags that must be on
  std::string trimmed;                        // the value whose outer blanks the engine ignores
  Strings operators;  // such as "file:"; a fixed string cannot hold one as a word with an argument
  std::map<std::string, std::string> stands_for;  // a native query's word, and a "parameter=value"
  std::string glob_separator;  // between the globs of {include}, and of {exclude}
  bool takes_globs = false;
  Call ready, search, page, indexed, not_indexed, has_file, imports, refresh, caught_up;
  ReplyShape reply;
  Caps caps;
  Listing narrow;
  Paging paging;
};

// Adds the keys of one table to the description's service, and the flags they name to the dialect.
void read_service(Fields& fields, Description& description, Dialect& dialect);
// What is missing from a whole description; empty if nothing is.
std::string service_problem(const Description& description);

}  // namespace harness
