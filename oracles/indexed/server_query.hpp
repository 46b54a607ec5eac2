// A query in a server's own terms: the values that fill the templates of its requests.
#pragma once

#include "oracles/indexed/searcher.hpp"
#include "oracles/indexed/service.hpp"

namespace harness {

// Adds to `values`. Throws Unanswered if the server cannot be asked this.
Values values_for(const Service& service, const Ask& ask, Values values);

}  // namespace harness
