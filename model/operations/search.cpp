// The operations that ask a search tool to print more, or less, than the lines that match.
#include "model/operations/search.hpp"

#include "model/dialect/dialect_pair.hpp"
#include "model/pattern/charset.hpp"

namespace harness {
namespace {

bool may_match_line_feed(const Node& node) {
  if (node.is(Shape::kCharacter)) return node.value == '\n';
  if (positive(node.construct) == Construct::kProperty) return true;
  if (node.sets_flags()) return holds(node.text, 's');
  return (node.is(Shape::kSet) || node.is(Shape::kClass)) && contains(node, '\n');
}

bool has_an_option(const Query& query, const DialectPair& /*dialects*/) {
  return std::ranges::any_of(query.operation->options,
                             [&](std::string_view option) { return query.flags.has(option); });
}

void add_an_option(Case& drawn, const DialectPair& dialects, const Draw& draw) {
  Query& query = drawn.query;
  for (int tries = 0; tries < 16 && !has_an_option(query, dialects); ++tries) {
    const std::string_view option = query.operation->options[draw(kMostOptions)];
    if (has(dialects.flags, option)) query.flags.add(option);
  }
}

// An inverted search selects lines that have no match to show.
bool admits_spans(const Query& query, const DialectPair& dialects) {
  return has_an_option(query, dialects) &&
         !(query.flags.has("invert") &&
           (query.flags.has(kColumn) || query.flags.has(kOnlyMatching)));
}

bool admits_count(const Query& query, const DialectPair& /*dialects*/) {
  return !query.flags.has(kFilesWithMatches) || !query.flags.has(kFilesWithoutMatch);
}

void generate_count(Case& drawn, const DialectPair& dialects, const Draw& /*draw*/) {
  if (admits_count(drawn.query, dialects)) return;
  drawn.query.flags.remove(kFilesWithMatches);
  drawn.query.flags.remove(kFilesWithoutMatch);
}

std::optional<Kind> compare_printed(const Answer& engine, const Answer& reference,
                                    Keeps /*keeps*/) {
  return engine == reference ? std::nullopt : std::optional(Kind::kOutput);
}

std::optional<Kind> compare_spans(const Answer& engine, const Answer& reference, Keeps keeps) {
  return keeps == Keeps::kStart ? std::nullopt : compare_printed(engine, reference, keeps);
}

}  // namespace

bool may_cross_lines(const Query& query) {
  return std::ranges::any_of(
      query.patterns, [](const Node& pattern) { return any_node(pattern, may_match_line_feed); });
}

const Operation kSpans{.name = "spans",
                       .weight = 28,
                       .complexity = 2,
                       .options = {kColumn, kByteOffset, kOnlyMatching},
                       .generate = add_an_option,
                       .admits = admits_spans,
                       .compare = compare_spans};

const Operation kCount{.name = "count",
                       .weight = 14,
                       .complexity = 2,
                       .options = {kFilesWithMatches, kFilesWithoutMatch},
                       .generate = generate_count,
                       .admits = admits_count,
                       .compare = compare_printed};

const Operation kContext{.name = "context",
                         .weight = 20,
                         .complexity = 2,
                         .options = {kAfterContext, kBeforeContext},
                         .generate = add_an_option,
                         .admits = has_an_option,
                         .compare = compare_printed};

}  // namespace harness
