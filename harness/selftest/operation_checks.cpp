// Checks that an adapter relays each operation that it offers. The cases are so plain that no
// dialect's stances bear on them.
#include "harness/selftest/selftest.hpp"
#include "model/pattern/respell.hpp"
#include "oracles/pair.hpp"

namespace harness {
namespace {

// Patterns and templates are in PCRE's spelling.
struct OperationCheck {
  Strings options;  // the operation first
  Strings patterns;
  std::string subject;
  std::string expected;
  std::string replacement{};
  uint64_t limit = 0;
};

const std::vector<OperationCheck>& checks_of_operations() {
  static const std::vector<OperationCheck> kChecks{
      {{"all", "with-groups"}, {"a(b)?"}, "éaba", "(2,4)(3,4) (4,5)(-)"},
      {{"test"}, {"b"}, "abc", "match"},
      {{"test"}, {"b"}, "ac", "nomatch"},
      {{"whole"}, {"a|ab"}, "ab", "(0,2)"},
      {{"whole"}, {"a"}, "ab", "nomatch"},
      {{"prefix"}, {"a"}, "ab", "(0,1)"},
      {{"prefix"}, {"b"}, "ab", "nomatch"},
      {{"region"}, {"a+"}, "éaaa", "(2,4)", "", 1},
      {{"last"}, {"a"}, "aéab", "(3,4)"},
      {{"names"}, {"(?<x>a)(?<y>b)?(c)"}, "ac", "(0,2)(0,1)(-)"},
      {{"replace"}, {"a"}, "éaba", "\"é-ba\"", "-"},
      {{"replace"}, {"c"}, "ab", "\"ab\"", "-"},
      {{"replace"}, {"a"}, "a", "\"\"", ""},
      {{"replace", "all"}, {"a"}, "aba", "\"-b-\"", "-"},
      {{"replace", "all"}, {"a(b)"}, "abab", "\"b-b-\"", "$1-"},
      {{"replace", "substitute-extended"}, {"(a)"}, "a", "\"A\"", "\\U$1"},
      {{"split"}, {","}, "é,,b,", R"(["é", "", "b", ""])"},
      {{"split"}, {","}, "a,b", R"(["a", "b"])", "", 2},
      {{"partial"}, {"ab"}, "ca", "partial"},
      {{"partial"}, {"ab"}, "abc", "(0,2)"},
      {{"partial", "prefix"}, {"ab"}, "ca", "nomatch"},
      {{"partial", "partial-hard"}, {"a+"}, "aa", "partial"},
      {{"set"}, {"a", "b", "c"}, "ca", "patterns 1, 3"},
      {{"set"}, {"a", "b"}, "c", "nomatch"},
      {{"ends"}, {"a+"}, "baa", "ends 2, 3"},
      {{"ends", "streamed"}, {"ab"}, "abab", "ends 2, 4", "", 1},
      {{"prefilter"}, {"ab"}, "ab", "match"},
  };
  return kChecks;
}

// Each flag that takes a number has 1.
const std::vector<OperationCheck>& checks_of_searches() {
  static const std::vector<OperationCheck> kChecks{
      {{"spans", "column"}, {"b"}, "x\né\tb\n", "line 2 column 4"},
      {{"spans", "column", "only-matching"}, {"b+"}, "abb\n", R"(line 1 column 2 "bb")"},
      {{"spans", "byte-offset"}, {"b"}, "é\nb\n", "line 2 byte 3"},
      {{"spans", "only-matching"}, {"b"}, "abcb\n", R"(line 1 "b", line 1 "b")"},
      {{"count"}, {"b"}, "b\nx\nb\n", "count 2"},
      {{"count", "files-with-matches"}, {"b"}, "abc\n", "match"},
      {{"count", "files-without-match"}, {"b"}, "xyz\n", "nomatch"},
      {{"context", "after-context"},
       {"b"},
       "abc\nx\ny\nabc\nz\n",
       "line 1, context 2, --, line 4, context 5"},
      {{"context", "before-context"}, {"b"}, "x\ny\nabc\n", "context 2, line 3"},
      {{"replace"}, {"b"}, "abcb\n", R"("a-c-\n")", "-"},
      {{"files"}, {"b"}, "abc\n", "match"},
      {{"max-count"}, {"b"}, "abc\nabc\n", "line 1"},
      {{"pattern-file"}, {"b"}, "x\nabc\n", "line 2"},
      {{"stdin"}, {"b"}, "x\nabc\n", "line 2"},
  };
  return kChecks;
}

}  // namespace

void operation_checks(Project& project, const Engine& engine, const OnCheck& on_check) {
  const Dialect& dialect = engine.dialect;
  const Dialect notation = project.catalog().dialect("pcre2");
  Side side(engine, project.workspace());
  const DialectPair alone(dialect, dialect, {}, nullptr, {});
  CheckResult checked;  // rows with the same options make one check
  for (const OperationCheck& check :
       dialect.search ? checks_of_searches() : checks_of_operations()) {
    if (!std::ranges::all_of(
            check.options, [&](const std::string& option) { return has(dialect.flags, option); }) ||
        (dialect.search && !alone.admits(query_with(check.options))))
      continue;
    const std::string what =
        (operation_named(check.options[0]) != nullptr ? "the operation " : "the flag ") +
        join(check.options, ", ");
    if (checked.what != what) {
      if (!checked.what.empty()) on_check(checked);
      checked = {what};
    }
    Case question{query_with(check.options),
                  {{check.subject, std::string(dialect.search ? kPlainFileName : "")}}};
    Query& query = question.query;
    query.limit = check.limit;
    query.replacement = parse(check.replacement, notation.replacement_for(query.flags));
    Strings patterns;
    for (const std::string& pattern : check.patterns) {
      query.patterns.push_back(parse(pattern, notation.syntax));
      if (auto spelt = respell(pattern, notation.syntax, dialect.syntax))
        patterns.push_back(std::move(*spelt));
    }
    const auto replacement = print(query.replacement, dialect.replacement_for(query.flags));
    if (!replacement)
      checked.remark =
          "its dialect has no `replacement` table, so no template will refer to a group";
    const bool needs_groups = check.expected.contains(")(");
    if (patterns.size() != check.patterns.size() || !replacement ||
        (needs_groups && !engine.build.gives_captures()))
      continue;
    const Answer& given = side.ask(question, patterns, Patience::kLong).front();
    const std::string answer = show(given);
    if (answer != check.expected && (answer != "match" || !check.expected.starts_with('(')))
      checked.fault = fmt::format(
          "`{}` on {} answers {}, not {}; see docs/{}operations.md, or stop offering it",
          join(patterns, "`, `"), in_quotes(check.subject),
          given.message.empty() ? answer : answer + " (" + visible(given.message) + ")",
          check.expected, dialect.search ? "search-" : "");
  }
  if (!checked.what.empty()) on_check(checked);
}

}  // namespace harness
