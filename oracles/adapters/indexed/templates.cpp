#include "oracles/adapters/indexed/templates.hpp"

#include <sstream>

namespace harness {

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
    const std::string filled = expand(*text, values);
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

bool is_url(std::string_view text) {
  return text.starts_with("http://") || text.starts_with("https://");
}

}  // namespace harness
