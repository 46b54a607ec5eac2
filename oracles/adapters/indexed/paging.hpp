// Checks of what a user sees page by page. They are made against the engine's own whole answer, so
// that a bug in matching does not show a second time as a bug in paging.
#pragma once

#include <functional>
#include <span>

#include "oracles/adapters/indexed/searcher.hpp"
#include "oracles/adapters/indexed/service.hpp"

namespace harness {

struct PagedQuery {
  const Case& question;
  const Reply& whole;
  std::function<Page(uint64_t size, uint64_t offset, const std::string& mode)> fetch;
};

PagingResult check_pages(const PagedQuery& query, const Paging& paging, const PagingChecks& checks);

}  // namespace harness
