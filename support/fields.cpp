#include "support/fields.hpp"

#include <sstream>

namespace harness {
namespace {

// The last byte of the string or comment that starts at `start`, or past the end if it has none.
size_t end_of_quoted(std::string_view text, size_t start) {
  const char quote = text[start];
  if (quote == '#') return text.find('\n', start);
  const size_t length = text.substr(start).starts_with(std::string(3, quote)) ? 3 : 1;
  size_t at = start + length;
  while (at < text.size() && text.substr(at, length) != text.substr(start, length))
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  // A multi-line string may end in quotes of its own.
  return length == 1 ? at : text.find_first_not_of(quote, at) - 1;
}

// toml++ recurses once per part of a dotted key, with no limit of its own. A line that long in dots
// before any quote or comment can only be a key.
void refuse_deep_keys(std::string_view text, const Path& origin) {
  constexpr int kMostParts = 256;
  int dots = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (holds("\"'#", static_cast<unsigned char>(text[at]))) at = end_of_quoted(text, at);
    if (at >= text.size()) break;
    if (holds("=,\n", static_cast<unsigned char>(text[at]))) dots = 0;
    if (text[at] == '.' && ++dots > kMostParts)
      throw Error("{}:{}: a key has more than {} parts", origin.string(),
                  std::ranges::count(text.substr(0, at), '\n') + 1, kMostParts);
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, const Path& origin) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error("{}: holds NUL bytes; save it as UTF-8", origin.string());
  }
  refuse_deep_keys(text, origin);
  try {
    return toml::parse(text, origin.string());
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: not valid TOML: {}", origin.string(), error.source().begin.line,
                error.description());
  }
}

toml::table read_toml(const Path& path) { return parse_toml(read_input(path), path); }

std::string toml_string(std::string_view text) {
  const bool plain = visible(text) == text;
  if (plain && text.find_first_of("\\\"") == std::string_view::npos) {
    return fmt::format("\"{}\"", text);
  }
  if (plain && text.find('\'') == std::string_view::npos) return fmt::format("'{}'", text);
  // The default flags corrupt a string that starts with a line feed.
  std::ostringstream out;
  std::string printing(text);
  std::erase_if(printing,
                [](char byte) { return holds("\n\r\t", static_cast<unsigned char>(byte)); });
  const auto flags = visible(printing) == printing ? toml::format_flags::allow_unicode_strings
                                                   : toml::format_flags::none;
  out << toml::toml_formatter(toml::value<std::string>(text), flags);
  return out.str();
}

std::string toml_strings(const Strings& texts) {
  Strings written;
  for (const std::string& text : texts) written.push_back(toml_string(text));
  return "[" + join(written, ", ") + "]";
}

const toml::node* Fields::find(std::string_view key) {
  asked_.emplace_back(key);
  return table_->get(key);
}

template <typename Value>
bool Fields::read_exact(std::string_view key, Value& value, std::string_view expected) {
  const toml::node* node = find(key);
  if (node == nullptr) return false;
  auto found = node->value_exact<Value>();
  if (!found) throw error(key, fmt::format("`{}` must be {}", key, expected));
  value = std::move(*found);
  return true;
}

bool Fields::read(std::string_view key, std::string& value) {
  return read_exact(key, value, "a string in quotes");
}

bool Fields::read(std::string_view key, bool& value) {
  return read_exact(key, value, "true or false");
}

bool Fields::read(std::string_view key, uint64_t& value) {
  int64_t number = 0;
  if (!read_exact(key, number, "a whole number")) return false;
  if (number < 0) throw error(key, fmt::format("`{}` must not be negative", key));
  value = static_cast<uint64_t>(number);
  return true;
}

bool Fields::read(std::string_view key, double& value) {
  const toml::node* node = find(key);
  if (node == nullptr) return false;
  value = node->is_number() ? node->value_or(0.0) : 0.0;
  if (!(value > 0)) throw error(key, fmt::format("`{}` must be a number above 0", key));
  return true;
}

bool Fields::read(std::string_view key, Strings& value) {
  const toml::node* node = find(key);
  if (node == nullptr) return false;
  const auto text = [&](const toml::node& item) {
    if (!item.is_string()) throw error(key, fmt::format("`{}` must be a list of strings", key));
    return item.as_string()->get();
  };
  value.clear();
  if (const toml::array* items = node->as_array()) {
    for (const toml::node& item : *items) value.push_back(text(item));
  } else {
    value.push_back(text(*node));
  }
  return true;
}

bool Fields::read_bytes(std::string_view key, Strings& value) {
  const bool plain = read(key, value);
  const std::string hex_key = fmt::format("{}_hex", key);
  if (!read(hex_key, value)) return plain;
  if (plain) throw error(hex_key, fmt::format("give `{}` or `{}`, not both", key, hex_key));
  for (std::string& item : value) {
    auto bytes = from_hex(item);
    if (!bytes) throw error(hex_key, fmt::format("`{}` must be pairs of hex digits", hex_key));
    item = std::move(*bytes);
  }
  return true;
}

bool Fields::read_bytes(std::string_view key, std::string& value) {
  Strings values;
  if (!read_bytes(key, values)) return false;
  if (values.size() != 1) throw error(key, fmt::format("`{}` must be one string", key));
  value = std::move(values.front());
  return true;
}

bool Fields::read_choice(std::string_view key, const Strings& choices, std::string& value) {
  if (!read(key, value)) return false;
  if (has(choices, value)) return true;
  throw error(key, fmt::format("`{}` cannot be `{}`; {}", key, value, suggest(value, choices)));
}

std::string Fields::required(std::string_view key) {
  std::string value;
  if (read(key, value) && value.empty()) throw error(key, fmt::format("`{}` cannot be empty", key));
  if (!value.empty()) return value;
  for (const std::string& other : keys()) {
    const std::string hint = suggest(other, Strings{std::string(key)});
    if (hint.ends_with('?')) throw error(other, fmt::format("unknown key `{}`; {}", other, hint));
  }
  throw error(key, fmt::format("this table needs a `{}`", key));
}

std::optional<Fields> Fields::table(std::string_view key) {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_table()) throw error(key, fmt::format("`{}` must be a table", key));
  return Fields(*node->as_table());
}

std::vector<Fields> Fields::tables(std::string_view key) {
  std::vector<Fields> found;
  const toml::node* node = find(key);
  if (node == nullptr) return found;
  const toml::array* items = node->as_array();
  if (items == nullptr || (!items->empty() && !items->is_array_of_tables())) {
    throw error(key, fmt::format("`{0}` must be a list of tables, each under [[{0}]]", key));
  }
  for (const toml::node& item : *items) found.emplace_back(*item.as_table());
  return found;
}

Strings Fields::keys() const {
  Strings names;
  for (const auto& [key, value] : *table_) names.emplace_back(key.str());
  return names;
}

void Fields::finish() const {
  for (const auto& [key, value] : *table_) {
    if (has(asked_, key.str())) continue;
    throw error(key, fmt::format("unknown key `{}`; {}", key.str(), suggest(key, asked_)));
  }
}

Error Fields::error(std::string_view key, std::string_view message) const {
  const toml::node* node = table_->get(key);
  const auto line = (node != nullptr ? node : table_)->source().begin.line;
  return Error("{}:{}: {}", file().string(), line, message);
}

Path Fields::file() const { return table_->source().path ? *table_->source().path : ""; }

}  // namespace harness
