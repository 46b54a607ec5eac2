#include "support/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <array>
#include <charconv>

namespace harness {

void append_wide(std::string& bytes, char32_t character) {
  if (is_stray(character)) {
    bytes.push_back(static_cast<char>(character - kFirstStray));
    return;
  }
  std::array<utf8proc_uint8_t, 4> buffer{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), buffer.data());
  bytes.append(reinterpret_cast<const char*>(buffer.data()), static_cast<size_t>(size));
}

char32_t take_character(std::string_view& bytes) {
  const auto first = static_cast<unsigned char>(bytes.front());
  utf8proc_int32_t character = first;
  const auto size = first < 0x80
                        ? 1
                        : utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()),
                                           std::ssize(bytes), &character);
  bytes.remove_prefix(size > 0 ? static_cast<size_t>(size) : 1);
  return size > 0 ? static_cast<char32_t>(character) : stray(first);
}

std::u32string decode(std::string_view bytes) {
  std::u32string characters;
  characters.reserve(bytes.size());
  while (!bytes.empty()) characters.push_back(take_character(bytes));
  return characters;
}

char32_t take_wtf8(std::string_view& bytes) {
  const auto byte = [&](size_t at) -> char32_t { return static_cast<unsigned char>(bytes[at]); };
  if (bytes.size() < 3 || byte(0) != 0xed || !is_continuation(bytes[1]) ||
      !is_continuation(bytes[2]))
    return take_character(bytes);
  const char32_t character = 0xd000U | (byte(1) & 0x3fU) << 6U | (byte(2) & 0x3fU);
  bytes.remove_prefix(3);
  return character;
}

std::u32string decode_wtf8(std::string_view bytes) {
  std::u32string characters;
  while (!bytes.empty()) characters.push_back(take_wtf8(bytes));
  return characters;
}

std::string with_pairs_joined(std::string_view bytes) {
  std::u32string joined;
  for (const char32_t character : decode_wtf8(bytes)) {
    const bool after_lead =
        !joined.empty() && is_surrogate(joined.back()) && joined.back() < 0xdc00;
    if (after_lead && is_surrogate(character) && character >= 0xdc00) {
      joined.back() = 0x10000 + ((joined.back() - 0xd800) << 10U) + (character - 0xdc00);
    } else {
      joined += character;
    }
  }
  return encode(joined);
}

bool is_wtf8(std::string_view bytes) {
  return std::ranges::none_of(decode_wtf8(bytes), is_stray) && with_pairs_joined(bytes) == bytes;
}

std::string encode(std::u32string_view characters) {
  std::string bytes;
  for (const char32_t character : characters) append(bytes, character);
  return bytes;
}

bool is_utf8(std::string_view bytes) {
  while (!bytes.empty()) {
    if (is_stray(take_character(bytes))) return false;
  }
  return true;
}

std::string lossy(std::string_view bytes) {
  std::u32string characters = decode(bytes);
  std::ranges::replace_if(characters, is_stray, U'\ufffd');
  return encode(characters);
}

namespace {

bool is_hidden(char32_t character) {
  const auto category = utf8proc_category_string(static_cast<utf8proc_int32_t>(character));
  return character != ' ' && holds("CZM", static_cast<char32_t>(category[0]));
}

}  // namespace

std::string visible(std::string_view bytes) {
  std::string shown;
  for (const char32_t character : decode(bytes)) {
    if (is_stray(character)) {
      shown += fmt::format("\\x{:02x}", static_cast<uint32_t>(character - kFirstStray));
    } else if (holds("\n\r\t", character)) {
      shown += character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t";
    } else if (is_hidden(character)) {
      shown += fmt::format("\\u{{{:x}}}", static_cast<uint32_t>(character));
    } else {
      append(shown, character);
    }
  }
  return shown;
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char byte : text) {
    if (holds(special, static_cast<unsigned char>(byte))) escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

std::string in_quotes(std::string_view bytes) {
  constexpr size_t kKept = 40;
  const std::u32string characters = decode(bytes);
  const auto show = [&](size_t from, size_t size) {
    return '"' + visible(backslashed(encode(characters.substr(from, size)), "\\\"")) + '"';
  };
  if (characters.size() <= 3 * kKept) return show(0, characters.size());
  return fmt::format("{} ... {} ({} bytes)", show(0, kKept), show(characters.size() - kKept, kKept),
                     bytes.size());
}

void append_hex(std::string& out, std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const char byte : bytes) {
    out.push_back(kDigits[static_cast<unsigned char>(byte) / 16]);
    out.push_back(kDigits[static_cast<unsigned char>(byte) % 16]);
  }
}

std::string to_hex(std::string_view bytes) {
  std::string hex;
  append_hex(hex, bytes);
  return hex;
}

std::optional<std::string> from_hex(std::string_view hex) {
  if (hex.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (; !hex.empty(); hex.remove_prefix(2)) {
    const auto byte = to_number(hex.substr(0, 2), 16);
    if (!byte) return std::nullopt;
    bytes.push_back(static_cast<char>(*byte));
  }
  return bytes;
}

std::optional<uint64_t> to_number(std::string_view digits, int base) {
  uint64_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (size_t at = 0; (at = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string with_all_replaced(std::string_view text, std::string_view from, std::string_view to) {
  return fmt::format("{}", fmt::join(split(text, from), to));
}

std::string counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

uint64_t digest(std::string_view bytes, uint64_t state) {
  for (const char byte : bytes) state = (state ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return state;
}

}  // namespace harness
