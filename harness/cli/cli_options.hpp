// The groups of options that several commands share, and the kinds of value that they take.
#pragma once

#include <CLI/CLI.hpp>

#include "harness/options.hpp"
#include "support/error.hpp"

namespace harness {

// CLI11 would take "-1" for a huge number and "010" for eight.
template <typename Target>
CLI::Option* add_number(CLI::App& app, const std::string& flag, Target& target, uint64_t least,
                        uint64_t most, const std::string& help) {
  const auto read = [flag, least, most, &target](const std::string& text) {
    const auto number = to_number(text);
    if (!number || *number < least || *number > most)
      throw Error("{} takes a whole number from {} to {}, not {}", flag, least, most,
                  in_quotes(text));
    target = *number;  // NOLINT(bugprone-optional-value-conversion): only some targets are optional
  };
  return app.add_option_function<std::string>(flag, read, help)->type_name("N");
}

// Adds a repeatable option that takes one value each time, and does not split it at commas.
CLI::Option* add_list(CLI::App& app, const std::string& flag, Strings& target,
                      const std::string& help);
CLI::Validator not_blank();

void add_project(CLI::App& app, Options& options);
void add_sides(CLI::App& app, Options& options);
void add_exploration(CLI::App& app, Options& options);
void add_paging(CLI::App& app, Options& options);
// Adds the exploration and paging options, and --query-file, --case, --found-with and --shard.
void add_sources(CLI::App& app, Options& options);
void add_pin(CLI::App& app, Options& options);
void add_ledger_edits(CLI::App& app, Options& options);
void add_reports(CLI::App& app, Options& options);

}  // namespace harness
