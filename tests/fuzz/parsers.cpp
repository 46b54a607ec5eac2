// libFuzzer targets for everything that harness parses. HARNESS_PARSER chooses one, and
// scripts/fuzz-parsers runs them all. A parser may refuse its input by throwing Error; any other
// exception, a sanitizer's report, or a broken round trip is a bug.
#include <cstdlib>
#include <map>

#include "harness/fuzz/codec.hpp"
#include "harness/ledger/ledger.hpp"
#include "model/cost.hpp"
#include "oracles/adapters/hits.hpp"
#include "oracles/adapters/probe/probe_protocol.hpp"
#include "oracles/descriptions/catalog.hpp"

namespace harness {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

const Catalog& catalog() {
  static const Catalog kCatalog(HARNESS_BUILD_DIR);
  return kCatalog;
}

// Every engine with itself, and a few pairs of dialects.
const std::vector<DialectPair>& grammars() {
  static const auto kGrammars = [] {
    const auto unicode = std::make_shared<const Unicode>(catalog().home() / "seeds/unicode.txt");
    std::vector<DialectPair> made;
    const auto add = [&](const std::string& engine, const std::string& reference, bool self) {
      made.emplace_back(catalog().engine(engine).dialect, catalog().engine(reference).dialect,
                        catalog().rules(), unicode, Version(), self);
    };
    add("pcre2", "pcre2", true);
    add("ruby", "pcre2", false);
    add("grep", "rg", false);
    for (const std::string& engine : catalog().engine_names()) add(engine, engine, false);
    return made;
  }();
  return kGrammars;
}

// Each target takes the input's first byte as a choice of dialect or format.
void fuzz_pattern(size_t choice, std::string_view input) {
  const DialectPair& dialects = grammars()[choice % grammars().size()];
  const Node tree = parse(input, dialects.engine.syntax);
  require(print(tree, dialects.engine.syntax) == input);
  // All that looks at a parsed pattern must take any tree.
  (void)dialects.features({{tree}}, {"a"});
  (void)dialects.admits(tree);
  (void)may_explode(tree);
}

void fuzz_case(size_t choice, std::string_view input) {
  const DialectPair& dialects = grammars()[choice % grammars().size()];
  const auto question = deserialise(input, dialects);
  if (!question) return;
  require(deserialise(serialise(*question, dialects), dialects) == question);
  (void)dialects.store(*question);
}

void fuzz_probe(size_t choice, std::string_view input) {
  if (choice % 4 == 3) return void(read_build_line(input));
  static const Engine kEngine = catalog().engine("ruby");
  const Build build{.offsets = std::array{"bytes", "characters", "utf-16"}[choice % 4],
                    .answers = choice / 4 % 2 == 0 ? "captures" : "match"};
  const Case question{{{literal('a')}}, {{"a\u00e9\U0001f600"}, {""}}};
  Reply reply(question.own_texts.size());
  ProbeProtocol(kEngine, build).read_reply(1, input, {&question, {"a"}}, reply);
  for (size_t i = 0; i < reply.size(); ++i) {
    for (const auto& [start, end] : reply[i].spans())
      require(std::min(start, end) >= Span().start &&
              std::max(start, end) <= std::ssize(question.own_texts[i].content));
  }
}

// Where the output happens to be cut into reads must not change what it says.
void fuzz_tool_output(size_t choice, std::string_view input) {
  const CommandLine format{.separator = choice % 2 == 0 ? ":" : std::string(1, '\0'),
                           .binary_notice = "Binary file {file} matches"};
  const std::vector<Text> files{{"a\nb\n", "a.txt"}, {"a\n", "b:1:c"}, {"", "d\ne"}};
  const auto read = [&](size_t piece) {
    Reply reply(files.size());
    Hits hits(files, "/root", reply);
    HitReader reader(format, hits);
    std::string output;
    for (size_t at = 0; at < input.size(); at += piece)
      reader.consume(output.append(input.substr(at, piece)));
    hits.finish();
    return reader.finish().garbage.empty() ? reply : Reply();
  };
  require(read(choice / 2 + 1) == read(input.size()));
}

void fuzz_ledger(size_t /*choice*/, std::string_view input) {
  for (const Entry& entry : parse_ledger(input, "fuzz.toml")) {
    const std::string written = write_entry(entry);
    try {
      const Entry again = parse_ledger(written, "written.toml").at(0);
      require(again.cases.front().evidence == entry.cases.front().evidence &&
              again.known == entry.known);
    } catch (const Error& error) {
      throw std::logic_error(error.what() + written);
    }
  }
}

}  // namespace
}  // namespace harness

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto kTarget = std::map<std::string, void (*)(size_t, std::string_view)>{
      {"pattern", harness::fuzz_pattern},
      {"case", harness::fuzz_case},
      {"probe", harness::fuzz_probe},
      {"tool-output", harness::fuzz_tool_output},
      {"ledger",
       harness::fuzz_ledger}}.at(std::getenv("HARNESS_PARSER"));
  // Outside the `try`, so that a broken set-up does not pass for a refused input.
  (void)harness::grammars();
  try {
    if (size > 0) kTarget(data[0], {reinterpret_cast<const char*>(data) + 1, size - 1});
  } catch (const harness::Error&) {
    return 0;
  }
  return 0;
}
