#include "oracles/adapters/indexed/templates.hpp"

#include <sstream>

namespace harness {
namespace {

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char byte : text) {
    if (has(special, byte)) escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

// Engines disagree on escapes in globs, and a wildcard matches the character in all of them.
std::string as_glob(std::string text) {
  const auto special = [](char byte) {
    const auto value = static_cast<unsigned char>(byte);
    return value <= ' ' || holds("\\*[]{},;:!\"", value);
  };
  std::ranges::replace_if(text, special, '?');
  return text;
}

std::optional<std::string> value_of(std::string_view placeholder, const Values& values) {
  const auto words = split(placeholder, ":");
  const auto found = values.find(words[0]);
  if (found == values.end()) return std::nullopt;
  std::string value = found->second;
  for (const std::string_view escape : std::span(words).subspan(1)) {
    if (escape == "regex") {
      value = backslashed(value, "\\^$.|?*+()[]{}");
    } else if (escape == "quoted") {
      value = '"' + backslashed(value, "\\\"") + '"';
    } else if (escape == "glob") {
      value = as_glob(std::move(value));
    } else if (escape == "json") {
      value = json_string(value);
    } else {
      return std::nullopt;
    }
  }
  return value;
}

}  // namespace

std::string fill(std::string_view text, const Values& values) {
  std::string filled;
  while (!text.empty()) {
    const size_t close = text[0] == '{' ? text.find('}') : std::string_view::npos;
    const auto value = close == std::string_view::npos
                           ? std::nullopt
                           : value_of(text.substr(1, close - 1), values);
    filled += value ? *value : text.substr(0, 1);
    text.remove_prefix(value ? close + 1 : 1);
  }
  return filled;
}

std::string fill_json(const toml::node& json, const Values& values) {
  Strings parts;
  if (const toml::table* table = json.as_table()) {
    for (const auto& [key, item] : *table)
      parts.push_back(json_string(key.str()) + ":" + fill_json(item, values));
    return "{" + join(parts, ",") + "}";
  }
  if (const toml::array* array = json.as_array()) {
    for (const toml::node& item : *array) parts.push_back(fill_json(item, values));
    return "[" + join(parts, ",") + "]";
  }
  if (const auto text = json.value_exact<std::string>()) {
    const std::string filled = fill(*text, values);
    return *text == "{size}" || *text == "{offset}" ? filled : json_string(filled);
  }
  std::ostringstream written;
  written << toml::json_formatter(json);
  return written.str();
}

std::string first_placeholder(std::string_view text) {
  for (size_t open = 0; (open = text.find('{', open)) != std::string_view::npos; ++open) {
    const size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_:", open + 1);
    if (end != std::string_view::npos && end > open + 1 && text[end] == '}')
      return std::string(text.substr(open, end - open + 1));
  }
  return {};
}

std::string json_string(std::string_view text) {
  std::string written = "\"";
  for (const char byte : backslashed(text, "\\\"")) {
    const bool control = static_cast<unsigned char>(byte) < ' ' || byte == '\x7f';
    written += control ? "\\u00" + to_hex({&byte, 1}) : std::string(1, byte);
  }
  return written + '"';
}

std::string json_strings(const Strings& texts) {
  Strings written;
  std::ranges::transform(texts, std::back_inserter(written), json_string);
  return "[" + join(written, ",") + "]";
}

std::string url_encoded(std::string_view text) {
  std::string encoded;
  for (const char byte : text) {
    const auto value = static_cast<unsigned char>(byte);
    const bool plain = value < 0x80 && (isalnum(value) != 0 || holds("-._~", value));
    encoded += plain ? std::string(1, byte) : fmt::format("%{:02X}", value);
  }
  return encoded;
}

bool is_url(std::string_view text) {
  return text.starts_with("http://") || text.starts_with("https://");
}

}  // namespace harness
