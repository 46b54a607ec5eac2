// Reads what a grep-like tool prints for any operation but plain lines. A record is a file's name,
// then its numbers, each after one separating character, and then a text.
#pragma once

#include "oracles/adapters/hits.hpp"

namespace harness {

// `texts` lie under `root`, and `reply` gets one answer for each.
Outcome read_printout(std::string_view output, const Query& query, const CommandLine& format,
                      std::span<const Text> texts, const Path& root, Reply& reply);

}  // namespace harness
