#include "support/placeholders.hpp"

#include "support/escapes.hpp"

namespace harness {
namespace {

std::optional<std::string> value_of(std::string_view inside, const Values& values) {
  const auto words = split(inside, ":");
  const auto found = values.find(words[0]);
  if (found == values.end()) return std::nullopt;
  std::string value = found->second;
  const auto escapes = placeholder_escapes();
  for (const std::string_view word : std::span(words).subspan(1)) {
    const auto escape = std::ranges::find(escapes, word, &Escape::name);
    if (escape == escapes.end()) return std::nullopt;
    value = escape->apply(value);
  }
  return value;
}

}  // namespace

std::optional<Placeholder> find_placeholder(std::string_view text, size_t from, size_t braces) {
  const size_t open = text.find(std::string(braces, '{'), from);
  if (open == std::string_view::npos) return std::nullopt;
  const size_t inside = std::min(text.find_first_not_of('{', open), text.size());
  const size_t close = text.find(std::string(braces, '}'), inside);
  if (close == std::string_view::npos) return Placeholder{inside - braces, close, {}};
  return Placeholder{inside - braces, close + braces, text.substr(inside, close - inside)};
}

std::string expand(std::string_view text, const Values& values) {
  std::string expanded;
  while (const auto found = find_placeholder(text, 0, 1)) {
    if (found->end == std::string_view::npos) break;
    const auto value = value_of(found->inside, values);
    expanded.append(text, 0, found->start).append(value.value_or("{"));
    text.remove_prefix(value ? found->end : found->start + 1);
  }
  return expanded.append(text);
}

Strings expand(Strings texts, const Values& values) {
  for (std::string& text : texts) text = expand(text, values);
  return texts;
}

}  // namespace harness
