// How much a suite looked at, so that a quiet run can be told from one that stopped looking.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "harness/search/query_row.hpp"
#include "oracles/pair.hpp"

namespace harness {

struct CaseCounts {
  uint64_t generated = 0;
  uint64_t compiled = 0;
  uint64_t matched = 0;

  void add(const CaseCounts& other) {
    generated += other.generated;
    compiled += other.compiled;
    matched += other.matched;
  }
};

struct SourceCount {
  uint64_t cases = 0;
  uint64_t checks = 0;
};

// The patterns of one size in the source `exhaustive`.
struct SizeCount {
  uint64_t run = 0;
  uint64_t patterns = 0;  // how many there are
};

struct Tally {
  CaseCounts cases;
  uint64_t checks = 0;
  std::map<std::string, SourceCount> sources;

  std::map<std::string, uint64_t> skips;  // by reason
  std::array<CaseCounts, kConstructs.size()> constructs{};
  std::map<std::pair<std::string, uint64_t>, QueryRow> queries{};  // by source and number
  std::map<std::string, SourceCount, std::less<>> operations{};
  std::map<uint64_t, SizeCount> sizes{};

  void count(const Query& query, const Comparison& comparison);
  void add(const Tally& other);
  [[nodiscard]] uint64_t skipped() const;
  // The size up to which the source `exhaustive` has run every pattern; 0 if there is none.
  [[nodiscard]] uint64_t complete_size() const;
};

}  // namespace harness
