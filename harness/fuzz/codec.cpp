#include "harness/fuzz/codec.hpp"

#include "model/pattern/laws.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

constexpr size_t kHeadFields = 4;
constexpr size_t kMostTexts = 26;

void put_field(std::string& out, std::string_view field) {
  out.append(std::to_string(field.size())).append(":").append(field).push_back('\n');
}

// Empty if the bytes are malformed.
std::vector<std::string_view> fields_in(std::string_view bytes) {
  std::vector<std::string_view> fields;
  fields.reserve(16);
  while (!bytes.empty()) {
    const size_t colon = bytes.find(':');
    const auto size = to_number(bytes.substr(0, colon));
    if (colon == std::string_view::npos || !size || *size >= bytes.size() - colon - 1) return {};
    fields.push_back(bytes.substr(colon + 1, *size));
    bytes.remove_prefix(colon + *size + 2);
  }
  return fields;
}

// Mutation can leave a backreference without its group, or a non-ASCII character without `utf`.
// Only two builds of one dialect have to agree on what such a pattern means.
bool is_coherent(const Node& pattern, bool wide) {
  Strings names;
  return !any_node(pattern, [&](const Node& node) {
    if (node.refers_by_number() || node.refers_by_name()) return target(pattern, node) == nullptr;
    if (node.is(Construct::kNamedCapture)) {
      names.push_back(node.text);
      return std::ranges::count(names, node.text) > 1;
    }
    if (!node.is(Shape::kCharacter) || node.value < 0x80) return false;
    if (is_stray(node.value)) return wide;
    return !wide &&
           (node.value > 0xff || node.is(Construct::kLiteral) || node.is(Construct::kQuoted));
  });
}

}  // namespace

bool can_ask(const Query& query, const DialectPair& dialects) {
  if (!dialects.missing_flag(query).empty() || !dialects.admits_template(query)) return false;
  if (!dialects.self && dialects.same_dialect && dialects.same_spelling && !dialects.search())
    return query.law.empty();
  const auto coherent = [&](const Node& pattern) {
    return is_coherent(pattern, dialects.wide(query));
  };
  if (!dialects.admits(query) || !std::ranges::all_of(query.patterns, coherent)) return false;
  if (!dialects.self) return query.law.empty();
  Query rewritten = query;
  return rewrite(rewritten, query.law, dialects);
}

std::string serialise(const Case& question, const DialectPair& dialects) {
  const Query& query = question.query;
  Strings patterns;
  dialects.spell_for_engine(query, patterns);
  std::string bytes;
  bytes.reserve(256);
  put_field(bytes, join(query.options().names(), ","));
  // Only the operations that have them add a limit and a template to this field.
  const bool more = query.limit > 0 || !query.replacement.empty();
  put_field(bytes, std::to_string(query.offset) +
                       (more ? fmt::format(" {} {}", query.limit,
                                           to_hex(dialects.engine.replacement_of(query)))
                             : ""));
  put_field(bytes, query.law);
  put_field(bytes, std::to_string(patterns.size()));
  for (const std::string& pattern : patterns) put_field(bytes, pattern);
  for (const Text& text : question.own_texts) put_field(bytes, text.content);
  return bytes;
}

std::optional<Case> deserialise(std::string_view bytes, const DialectPair& dialects) {
  const auto fields = fields_in(bytes);
  if (fields.size() <= kHeadFields) return std::nullopt;
  const auto rest = std::span(fields).subspan(kHeadFields);
  auto arguments = split(fields[1], " ");
  arguments.resize(3);
  const auto offset = to_number(arguments[0]);
  const uint64_t patterns = to_number(fields[3]).value_or(0);
  if (!offset || patterns == 0 || patterns >= rest.size() || rest.size() - patterns > kMostTexts)
    return std::nullopt;
  StoredCase stored{.offset = *offset, .law = std::string(fields[2])};
  stored.limit = to_number(arguments[1]).value_or(0);
  stored.replacement = from_hex(arguments[2]).value_or("");
  for (const std::string_view pattern : rest.first(patterns)) stored.patterns.emplace_back(pattern);
  for (const std::string_view flag : split(fields[0], ",")) {
    if (!flag.empty()) stored.flags.add(flag);
  }
  try {
    Case question = dialects.restore(stored);
    question.own_texts.clear();
    question.own_texts.reserve(rest.size() - patterns);
    for (const std::string_view content : rest.subspan(patterns)) {
      if (*offset > content.size()) return std::nullopt;
      const auto letter = static_cast<char>('a' + question.own_texts.size());
      question.own_texts.push_back(
          {std::string(content), dialects.search() ? letter + std::string(".txt") : ""});
    }
    return can_ask(question.query, dialects) ? std::optional(std::move(question)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // the pattern exceeds the parser's limits, or the law is unknown
  }
}

}  // namespace harness
