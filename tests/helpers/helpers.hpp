// What the tests share: grammars and engines to call directly, and a folder to run the program in.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>

#include "harness/reports/json.hpp"
#include "oracles/descriptions/catalog.hpp"
#include "oracles/pair.hpp"

namespace harness::test {

const Catalog& catalog();
std::shared_ptr<const Unicode> unicode();
// Of two built-in engines, without running either.
DialectPair dialects_of(const std::string& engine, const std::string& reference);

// Two real engines, running.
struct Live {
  Live(const std::string& engine, const std::string& reference);
  Scratch scratch;
  Sides sides;
  Pair pair;
};

struct Ran {
  int status = -1;
  std::string out;
  std::string errors;
  Json report;  // from Folder::report

  [[nodiscard]] const Json& suite() const { return report.at("suites").at(0); }
  // Of the first suite. Without a status, all of them.
  [[nodiscard]] Json findings(const std::string& with_status = "") const;
};
std::ostream& operator<<(std::ostream& stream, const Ran& run);

// An empty folder, as a user's project would be.
class Folder {
 public:
  [[nodiscard]] const Path& path() const { return scratch_.path(); }
  void write(const std::string& file, const std::string& content) const;
  [[nodiscard]] std::string read(const std::string& file) const { return read_file(path() / file); }

  [[nodiscard]] Command command(Strings arguments) const;
  Ran harness(Strings arguments) const;  // NOLINT(modernize-use-nodiscard)
  // Also has it write report.json, and reads that. No other engine is asked for its opinion.
  Ran report(Strings arguments) const;  // NOLINT(modernize-use-nodiscard)
  // Runs a printed command through a shell, as a user would.
  [[nodiscard]] Ran shell(const std::string& line) const;

 private:
  Scratch scratch_;
};

Strings operator+(Strings left, const Strings& right);

::testing::AssertionResult says(const std::string& text, const std::string& part);

}  // namespace harness::test
