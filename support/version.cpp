#include "support/version.hpp"

#include "support/text.hpp"

namespace harness {
namespace {

Version numbers_in(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  Version version;
  for (const auto part : split(text.substr(0, text.find_first_not_of("0123456789.")), ".")) {
    const auto number = to_number(part);
    if (!number) break;
    version.push_back(*number);
  }
  return version;
}

std::optional<bool> meets(std::string_view version, std::string_view bound) {
  std::string text(bound);
  std::erase(text, ' ');
  const size_t digits = text.find_first_not_of("<>=");
  if (digits == std::string::npos || !is_digit(static_cast<unsigned char>(text[digits]))) return {};
  const Version limit = numbers_in(text);
  Version cut = numbers_in(version);
  cut.resize(limit.size());
  const std::string relation = text.substr(0, digits);
  if (relation == "<") return cut < limit;
  if (relation == "<=") return cut <= limit;
  if (relation == ">") return cut > limit;
  if (relation == ">=") return cut >= limit;
  if (relation == "=" || relation.empty()) return cut == limit;
  return {};
}

}  // namespace

Version parse_version(std::string_view text) {
  Version version = numbers_in(text);
  while (version.size() > 1 && version.back() == 0) version.pop_back();
  return version;
}

std::optional<bool> in_range(std::string_view version, std::string_view range) {
  bool inside = true;
  if (range.empty()) return inside;
  for (const std::string_view bound : split(range, ",")) {
    const auto met = meets(version, bound);
    if (!met) return {};
    inside = inside && *met;
  }
  return inside;
}

}  // namespace harness
