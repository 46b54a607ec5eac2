// Everything that the command line can say.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "support/text.hpp"

namespace harness {

// As a base: use none, not even the default one.
constexpr std::string_view kNoBase = "none";

struct Shard {
  uint64_t number = 1;  // from 1
  uint64_t count = 1;
  [[nodiscard]] bool owns(uint64_t item) const { return item % count == number - 1; }
  bool operator==(const Shard&) const = default;
};

struct Options {
  std::string program = "harness";  // as it was typed

  std::string config;
  Strings suites;
  std::string engine;
  std::string reference;
  std::string base;
  std::string fail_on;  // "regression" or "unlisted"; empty for the default
  // Whether a difference that the base build shares, and the ledger lacks, fails the run.
  [[nodiscard]] bool fails_on_old() const {
    return fail_on.empty() ? base.empty() || base == kNoBase : fail_on == "unlisted";
  }
  Strings corpora;
  Strings query_files;
  Strings seed_files;
  Strings sources;
  Strings operations;
  std::string only;

  std::optional<uint64_t> generate;
  std::optional<double> time;
  std::optional<uint64_t> seed;
  std::optional<uint64_t> one_case;
  std::string found_with;
  std::string checkpoint;
  unsigned jobs = 0;  // 0 for every core
  Shard shard;

  bool check_paging = false;
  bool check_defaults = false;
  std::optional<uint64_t> defaults_max_hits;

  std::string regressions;
  bool save = false;
  std::string accept;  // the reason
  bool update = false;
  bool pin_versions = false;
  [[nodiscard]] bool adds_entries() const { return save || !accept.empty(); }

  std::string json;
  std::string markdown;
  std::string junit;
  std::string html;
  bool no_opinions = false;
  bool verbose = false;

  // Options of `replay`, `accept` and `bisect`.
  std::string report;
  Strings ids;

  // Options of `bisect`.
  std::string good;
  std::string bad;

  // Options of `export`.
  std::string format;
  std::string output;
  bool check_output = false;

  // Options of `merge`.
  Strings shard_reports;

  // Options of `fuzz`.
  std::string fuzz_folder = ".harness-fuzz";

  // Options of `init`.
  std::string kind;
  std::string name = "mine";
  std::string origin;

  // Options of `check`.
  bool no_search = false;
  bool no_graph = false;
  std::string typescript;

  // Options of `shrink`.
  Strings patterns;
  Strings flags;
  std::optional<std::string> replacement;
  uint64_t limit = 0;
  uint64_t offset = 0;
  std::optional<std::string> subject;
  std::string subject_file;
  std::string tree;
  std::string folder;
  std::string formula;
};

}  // namespace harness
