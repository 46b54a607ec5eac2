// Encodes a case as a libFuzzer input. Each field is `SIZE:BYTES` and a line feed: the flags, the
// offset, the law, the number of patterns, the patterns in the engine's spelling, and the texts.
// File names are not kept, so an untrusted corpus cannot choose where files are written.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

// Whether both sides can be given a query that mutation has made.
bool can_ask(const Query& query, const DialectPair& dialects);

std::string serialise(const Case& question, const DialectPair& dialects);

// Accepts any bytes, and returns nothing unless they are a case that both sides can run. A kept
// corpus outlives changes to the dialects, so some of its inputs may no longer be valid.
std::optional<Case> deserialise(std::string_view bytes, const DialectPair& dialects);

}  // namespace harness
