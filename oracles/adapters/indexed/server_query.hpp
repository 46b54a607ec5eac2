// A query in a server's own terms: the values that fill the templates of its requests.
#pragma once

#include "oracles/adapters/indexed/searcher.hpp"
#include "oracles/adapters/indexed/service.hpp"

namespace harness {

// Adds to `values`. Throws UnansweredError if the server cannot be asked this.
Values values_for(const Service& service, const SearchRequest& ask, Values values);

// The request without the parameters that the query's own words stand for, which might override
// them.
Call as_typed(const Service& service, Call call, const Query& query, const Values& values);

}  // namespace harness
