// Operations as users name them: on the command line, in suites, in ledgers and in reports.
#pragma once

#include "harness/options.hpp"
#include "oracles/pair.hpp"

namespace harness {

// What `match` is called for a search tool.
constexpr std::string_view kLinesOperation = "lines";

const Strings& operation_names();
// What is wrong with the first name that is no operation's; empty if all are.
std::string fault_in_operations(const Strings& names);

// The named operations, or with none named all that both sides have. Throws Error if a side lacks
// one that is named.
Operations chosen_operations(const Strings& names, const Sides& sides);
// Says which operations only one side has.
Strings notes_on_operations(const Sides& sides);

// A stored case holds its operation among its flags, but is written with a field for each. `all` is
// written in both.
struct WrittenOptions {
  std::string operation;
  Strings flags;
};
WrittenOptions written_options(const StoredCase& stored);
// Whether the operation goes without saying, given the flags.
bool is_implied(std::string_view operation);
void add_operation(const std::string& operation, Strings& flags);

// What is wrong if the options, limit or offset do not suit the operation; empty if they do.
std::string fault_in_arguments(const StoredCase& stored, bool has_replacement);

// The case that the options of `shrink` or `ask` describe.
StoredCase typed_case(const Options& options, std::string_view command);

// What is wrong with giving the flag this number; empty if nothing is.
std::string fault_in_number(std::string_view flag, uint64_t number);

}  // namespace harness
