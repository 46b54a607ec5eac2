#include "oracles/detection/engine_tester.hpp"

#include "model/pattern/respell.hpp"

namespace harness {
namespace {

std::vector<CapabilityTests::Row> rows_of(Fields& file, std::string_view section, size_t least) {
  auto table = file.table(section);
  if (!table) throw file.error(section, fmt::format("there must be a [{}]", section));
  Strings keys = table->keys();
  std::ranges::sort(keys, {}, [&](const std::string& key) {
    return table->source().get(key)->source().begin.line;
  });
  std::vector<CapabilityTests::Row> rows;
  for (const std::string& key : keys) {
    CapabilityTests::Row& row = rows.emplace_back(CapabilityTests::Row{key, {}});
    table->read(key, row.values);
    if (row.values.size() < least) throw table->error(key, "this test is too short");
  }
  return rows;
}

std::string as_latin1(const std::string& text) {
  std::string bytes;
  for (const char32_t character : decode(text)) bytes += static_cast<char>(character);
  return bytes;
}

}  // namespace

CapabilityTests::CapabilityTests(const Catalog& catalog) : notation(catalog.wide_notation()) {
  const toml::table table = read_toml(catalog.home() / "seeds/capabilities.toml");
  Fields file(table);
  constructs = rows_of(file, "constructs", 3);
  flags = rows_of(file, "flags", 3);
  search_flags = rows_of(file, "search_flags", 3);
  properties = rows_of(file, "properties", 1);
  topics = rows_of(file, "topics", 4);
  file.finish();
}

bool is_answer(const Answer& answer, std::string_view expected) {
  if (expected == "match") return answer.matched();
  if (expected == "refused") return answer.is(Reason::kRefused);
  return show(answer) == expected;
}

EngineTester::EngineTester(const CapabilityTests& tests, Engine engine, const Workspace& workspace)
    : tests_(tests), engine_(std::move(engine)), side_(engine_, workspace) {
  if (!engine_.description.url.empty())
    throw Error("engine `{}` is already running, and cannot index the tests", engine_.label);
  if (!engine_.description.service) return;
  for (const CapabilityTests::Row& row : tests.constructs) announce({row.values[1], row.values[2]});
  for (const CapabilityTests::Row& row : tests.flags) announce({row.values[1]});
  for (const CapabilityTests::Row& row : tests.properties) announce(row.values);
  for (const CapabilityTests::Row& row : tests.topics) announce({row.values[2]});
}

bool EngineTester::is_wide() const {
  const Dialect& dialect = engine_.dialect;
  return has_flag("utf") || (dialect.search && !dialect.topics.contains("line-matching"));
}

void EngineTester::announce(const Strings& subjects) {
  announced_.insert(subjects.begin(), subjects.end());
}

Reply EngineTester::search(const Strings& patterns, std::vector<Text> files, const Strings& flags,
                           const Strings& globs) {
  Case question{query_with(flags), std::move(files)};
  question.query.globs = globs;
  return side_.ask(question, patterns, Patience::kLong);
}

Answer EngineTester::ask_of_a_line(const std::string& pattern, const std::string& line,
                                   const Strings& flags) {
  if (line.empty() || has(line, '\n')) return {Reason::kUnsupported};
  const bool indexed = engine_.description.service != nullptr;
  if (!indexed) announced_.clear();
  announced_.insert(line);
  std::vector<Text> files;
  files.reserve(announced_.size());
  // Pad the files for an index, which may skip a file with no trigram. Tools with no index get no
  // line feed, since a character set might match it.
  for (const std::string& subject : announced_)
    files.push_back({indexed ? subject + "\n\n" : subject, fmt::format("{:04}.txt", files.size())});
  const auto place = std::distance(announced_.begin(), announced_.find(line));
  Answer answer = search({pattern}, std::move(files), flags)[static_cast<size_t>(place)];
  return answer.lines().empty() ? answer : Answer(YesOrNo{answer.lines()[0] == 1});
}

Answer EngineTester::ask_exactly(const std::string& pattern, const std::string& subject,
                                 const Strings& flags, uint64_t offset) {
  if (engine_.dialect.search) return ask_of_a_line(pattern, subject, flags);
  Case question{query_with(flags), {{subject}}};
  question.query.offset = offset;
  return side_.ask(question, {pattern}, Patience::kLong).front();
}

std::optional<Answer> EngineTester::ask(const Syntax& syntax, const std::string& pattern,
                                        const std::string& subject, const std::string& flag) {
  const auto spelt = respell(pattern, tests_.notation, syntax);
  if (!spelt || (!flag.empty() && !has_flag(flag))) return std::nullopt;
  Strings flags;
  if (!flag.empty()) flags.push_back(flag);
  if (has_flag("utf")) flags.emplace_back("utf");
  return ask_exactly(*spelt, subject, flags);
}

std::optional<std::string> EngineTester::fault_of(Syntax syntax, Construct construct,
                                                  const Spelling& spelling) {
  syntax.spellings[index(construct)] = {spelling};
  // Where the longest match wins, a declared lazy repeat matches what a greedy one does.
  const bool is_idle = construct == Construct::kLazyRepeat &&
                       engine_.dialect.syntax.has(construct) &&
                       engine_.dialect.stance_on("preference") == "longest";
  std::optional<std::string> fault;
  for (const CapabilityTests::Row& test : tests_.constructs) {
    if (test.first_word() != name(construct)) continue;
    const std::string& pattern = test.values[0];
    for (const bool matches : {true, false}) {
      const std::string& written = test.values[matches ? 1 : 2];
      const std::string subject = is_wide() ? written : as_latin1(written);
      const auto answer = ask(syntax, pattern, subject);
      if (!answer) break;
      if (engine_.dialect.search && answer->is(Reason::kUnsupported)) {
        // A test whose matching subject cannot be asked shows nothing.
        if (matches) break;
        continue;
      }
      const bool placed = !matches || is_idle || test.values.size() < 4 ||
                          answer->is_bare_match() || show(*answer).starts_with(test.values[3]);
      if (!placed || !is_answer(*answer, matches ? "match" : "nomatch")) {
        return fmt::format("`{}` on {} answers {}", *respell(pattern, tests_.notation, syntax),
                           in_quotes(subject), show(*answer));
      }
      fault = "";
    }
  }
  return fault;
}

}  // namespace harness
