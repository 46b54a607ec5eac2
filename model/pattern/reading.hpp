// Where an engine reads a pattern otherwise than its tree shows. No law may be trusted there.
#pragma once

#include "model/dialect/dialect_pair.hpp"

namespace harness {

// Whether a side may, by design, refuse the node or take it for something else.
bool is_misread(const Node& node, const DialectPair& dialects);

// Whether a flag, of the query or in the pattern, has blanks skipped anywhere.
bool may_be_extended(const Query& query, const Node& pattern);
bool is_blank(const Node& node);
// Whether both sides skip every blank of the pattern's sequences, or with `in_class` of its
// classes.
bool skips_blanks(const Query& query, const Node& pattern, bool in_class,
                  const DialectPair& dialects);

}  // namespace harness
