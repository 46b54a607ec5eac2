// Dotted version numbers, and the ranges of them that ledgers and descriptions name.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace harness {

using Version = std::vector<uint64_t>;

// The first run of dotted numbers in a text: "PCRE2 10.42 2022" would give 2, so pass the version
// alone. Trailing zeros are dropped, so that 15.0 equals 15.0.0. Empty if there is no number.
Version parse_version(std::string_view text);

// `range` is like ">=10.40, <10.43". "=10.42" and "<=10.42" take in 10.42.1. An empty range holds
// every version. Gives nothing if the range is malformed.
std::optional<bool> in_range(std::string_view version, std::string_view range);

}  // namespace harness
