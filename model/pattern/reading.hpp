// Where an engine reads a pattern otherwise than its tree shows. No law may be trusted there.
#pragma once

#include "model/dialect/dialect_pair.hpp"

namespace harness {

// Whether a side may, by design, refuse the node or take it for something else.
bool is_misread(const Node& node, const DialectPair& dialects);

// Whether extended mode, which skips blanks, is set by the query or anywhere in the pattern.
bool may_be_extended(const Query& query, const Node& pattern);
bool is_blank(const Node& node);
// Whether both sides skip all the pattern's blanks: those in classes if `in_class`, else the rest.
bool skips_blanks(const Query& query, const Node& pattern, bool in_class,
                  const DialectPair& dialects);

}  // namespace harness
