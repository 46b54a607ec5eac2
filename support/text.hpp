// Bytes and characters. All text is held as exact bytes; where it is read as characters, a byte
// that is not part of valid UTF-8 becomes a "stray", a value past the last code point, so nothing
// is lost.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace harness {

using Strings = std::vector<std::string>;

constexpr char32_t kFirstStray = 0x110000;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

constexpr char32_t stray(unsigned char byte) { return kFirstStray + byte; }
constexpr bool is_stray(char32_t character) { return character >= kFirstStray; }
constexpr bool is_surrogate(char32_t character) { return character >> 11U == 0xd800 >> 11U; }
// The two halves in UTF-16 of a character beyond U+FFFF.
constexpr char32_t lead_surrogate(char32_t character) { return 0xd7c0 + (character >> 10U); }
constexpr char32_t trail_surrogate(char32_t character) { return 0xdc00 + (character & 0x3ffU); }
constexpr bool is_digit(char32_t character) { return character >= '0' && character <= '9'; }
constexpr bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) >> 6U) == 2; }
constexpr bool holds(std::string_view set, char32_t character) {
  return character < 0x80 && set.find(static_cast<char>(character)) != std::string_view::npos;
}

constexpr bool has_utf16_mark(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}
constexpr std::string_view without_byte_order_mark(std::string_view bytes) {
  return bytes.substr(bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

void append_wide(std::string& bytes, char32_t character);
inline void append(std::string& bytes, char32_t character) {
  if (character < 0x80) {
    bytes.push_back(static_cast<char>(character));
  } else {
    append_wide(bytes, character);
  }
}

// Removes the first character from `bytes`, which must not be empty.
char32_t take_character(std::string_view& bytes);
// The same for WTF-8, in which a surrogate takes three bytes as its neighbours do.
char32_t take_wtf8(std::string_view& bytes);
std::u32string decode(std::string_view bytes);
std::u32string decode_wtf8(std::string_view bytes);
// Writes each pair of surrogates as the character that it stands for, as WTF-8 requires.
std::string with_pairs_joined(std::string_view bytes);
bool is_wtf8(std::string_view bytes);
std::string encode(std::u32string_view characters);
bool is_utf8(std::string_view bytes);
inline bool is_ascii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; });
}

// The bytes with U+FFFD for each stray, for formats that cannot hold one.
std::string lossy(std::string_view bytes);
// The bytes with an escape for everything that a terminal would hide or obey.
std::string visible(std::string_view bytes);
// With a backslash before each of the `special` characters, which must be ASCII.
std::string backslashed(std::string_view text, std::string_view special);
// The bytes in double quotes, made visible, and abridged if long.
std::string in_quotes(std::string_view bytes);

void append_hex(std::string& out, std::string_view bytes);
std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view hex);
std::optional<uint64_t> to_number(std::string_view digits, int base = 10);

std::vector<std::string_view> split(std::string_view text, std::string_view separator);
// Each line keeps its line feed.
std::vector<std::string_view> lines_of(std::string_view text);
// Lines are numbered from 1. Nothing if there is no such line.
inline std::optional<std::string_view> line_at(std::span<const std::string_view> lines,
                                               size_t number) {
  if (number == 0 || number > lines.size()) return std::nullopt;
  return lines[number - 1];
}
std::string join(std::span<const std::string> parts, std::string_view separator);
std::string with_all_replaced(std::string_view text, std::string_view from, std::string_view to);
// "1 case", "2 cases".
std::string counted(uint64_t number, std::string_view noun);

// FNV-1a: ids and digests are stored, so this must never change.
uint64_t digest(std::string_view bytes, uint64_t state = 0xcbf29ce484222325);

template <typename Range, typename Value>
bool has(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

}  // namespace harness
