// The format of Rust's regex-test crate: a `[[test]]` table for each test.
#include "harness/seeds/test_file.hpp"
#include "support/fields.hpp"

namespace harness {
namespace {

// `bounds` is `[start, end]`, or a table with those two keys. The search then sees no further than
// the end, and starts at the offset that is returned.
uint64_t apply_bounds(const Fields& test, std::string& haystack) {
  const auto bounds = test.source()["bounds"];
  if (!bounds) return 0;
  const auto start = (bounds.is_array() ? bounds[0] : bounds["start"]).value<uint64_t>();
  const auto end = (bounds.is_array() ? bounds[1] : bounds["end"]).value<uint64_t>();
  if (!start || !end || *start > *end || *end > haystack.size())
    throw test.error("bounds", "`bounds` takes a start and an end within the haystack");
  haystack.resize(*end);
  return *start;
}

}  // namespace

TestFile read_regex_test(std::string_view text, const Path& origin) {
  const toml::table table = parse_toml(text, origin);
  if (!table.contains("test"))
    throw Error("{}: not a regex-test file: it has no [[test]] table", origin.string());
  TestFile file;
  for (Fields& test : Fields(table).tables("test")) {
    const auto is_on = [&](std::string_view key, bool otherwise) {
      test.read(key, otherwise);
      return otherwise;
    };
    WrittenTest query;
    std::string haystack;
    if (!test.read("regex", query.patterns) || !test.read("haystack", haystack))
      throw test.error("regex", "a test needs a `regex` and a `haystack`");
    if (is_on("unescape", false)) haystack = c_unescaped(haystack);
    query.offset = apply_bounds(test, haystack);
    if (is_on("unicode", true)) query.options = Flags({"utf", "ucp"});
    if (is_on("case-insensitive", false)) query.options.add("ignore-case");
    if (is_on("anchored", false)) query.options.add("anchored");
    uint64_t limit = 0;
    test.read("match-limit", limit);
    if (query.patterns.size() > 1) {
      query.options.add(kPatternSet.name);
    } else if (limit != 1) {
      query.options.add(kAllMatches.name);
    }
    if (query.patterns.empty()) {
      ++file.left_out["with no pattern"];
    } else {
      file.add(std::move(query), std::move(haystack));
    }
  }
  return file;
}

}  // namespace harness
