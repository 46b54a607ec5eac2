// A case as the bytes that libFuzzer keeps. Each field is `SIZE:BYTES` and a line feed: the flags,
// the offset, the law, the number of patterns, the patterns in the engine's spelling, and the
// texts. Files' names are not kept, so a corpus from elsewhere cannot say where anything is
// written.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

std::string serialise(const Case& question, const DialectPair& dialects);

// Takes any bytes, and gives nothing unless they are a case that both sides can be asked. A corpus
// outlives changes to the dialects, so some of it may no longer be.
std::optional<Case> deserialise(std::string_view bytes, const DialectPair& dialects);

}  // namespace harness
