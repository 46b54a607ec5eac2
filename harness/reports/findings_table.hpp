// The table of findings that each report starts with. Every format lays out these same rows.
#pragma once

#include <span>

#include "harness/reports/report.hpp"

namespace harness {

// The text is ready for a terminal. Markdown and HTML still have to escape it.
struct FindingRow {
  std::string suite;
  std::string status;
  std::string id;
  std::string wrong;
  std::string kind;
  uint64_t hits;
  std::string pattern;  // with its flags and subject, and cut short if it is long
};

struct FindingsTable {
  std::vector<FindingRow> rows;
  std::string omitted;  // a sentence on the findings that have no row; empty if all have one
};

// The findings that fail the run come first, and all of them have a row. Of the others, only those
// with the most hits have one, unless `whole` is set.
FindingsTable findings_table(std::span<const SuiteReport> suites, bool whole = false);

// The status, in capitals if the finding fails the run.
std::string shown_status(const Finding& finding);

}  // namespace harness
