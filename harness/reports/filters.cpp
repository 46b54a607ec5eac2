#include "harness/reports/filters.hpp"

#include "harness/reports/report.hpp"
#include "harness/reports/template.hpp"

namespace harness {
namespace {

bool is_printable(char32_t character) { return character >= ' ' && character <= '~'; }

// What stands between double quotes. `escape` writes what is not printable ASCII or is in `risky`.
template <typename Escape>
std::string between_quotes(std::u32string_view characters, std::string_view risky,
                           const Escape& escape) {
  std::string out;
  for (const char32_t character : characters) {
    if (is_stray(character)) throw Inexpressible("it holds invalid UTF-8");
    if (holds("\"\\\n\t\r", character)) {
      out += '\\';
      out += "\"\\ntr"[std::string_view("\"\\\n\t\r").find(static_cast<char>(character))];
    } else if (is_printable(character) && !holds(risky, character)) {
      out += static_cast<char>(character);
    } else {
      out += escape(static_cast<uint32_t>(character));
    }
  }
  return out;
}

std::u32string each_byte(std::string_view bytes) {
  std::u32string values;
  for (const char byte : bytes) values += static_cast<unsigned char>(byte);
  return values;
}

// Octal, since a hex escape would swallow the digits after it.
std::string as_c(std::string_view bytes) {
  std::string out = between_quotes(each_byte(bytes), "",
                                   [](uint32_t byte) { return fmt::format("\\{:03o}", byte); });
  // Two question marks and one of these would be a trigraph.
  for (size_t at = out.find("??"); at != std::string::npos; at = out.find("??", at + 1)) {
    if (holds("=/'()!<>-", static_cast<unsigned char>(out[at + 2])))
      out.replace(at + 1, 1, "\\077");
  }
  return out;
}

std::string as_bytes(std::string_view bytes) {
  std::string out;
  for (const char32_t byte : each_byte(bytes)) {
    out += is_printable(byte) && byte != '\\'
               ? std::string(1, static_cast<char>(byte))
               : fmt::format("\\x{:02X}", static_cast<uint32_t>(byte));
  }
  return out;
}

// TOML has no surrogates, and Python would not join them, so such characters stay as they are.
std::string as_json(std::string_view text) {
  return between_quotes(decode(text), "", [](char32_t character) {
    return character > 0xffff ? encode({&character, 1})
                              : fmt::format("\\u{:04x}", static_cast<uint32_t>(character));
  });
}

std::string as_ruby(std::string_view text) {
  return between_quotes(decode(text), "#",
                        [](uint32_t value) { return fmt::format("\\u{{{:x}}}", value); });
}

std::string as_perl(std::string_view text) {
  return between_quotes(decode(text), "$@",
                        [](uint32_t value) { return fmt::format("\\x{{{:x}}}", value); });
}

// With its delimiters, ready for modifiers to follow.
std::string as_pcre2test_pattern(std::string_view pattern) {
  const bool plain = visible(pattern) == pattern && !has(pattern, '/') && !pattern.ends_with('\\');
  return plain ? fmt::format("/{}/", pattern) : fmt::format("/{}/hex,", to_hex(pattern));
}

// pcre2test trims a line, and gives a backslash and an opening bracket meanings of their own.
std::string as_pcre2test_subject(std::string_view subject) {
  std::string out;
  for (const char byte : as_bytes(subject)) out += byte == ' ' ? "\\x20" : std::string(1, byte);
  return out;
}

constexpr std::array kFilters{
    Filter{"c", as_c},
    Filter{"json", as_json},
    Filter{"ruby", as_ruby},
    Filter{"rust", as_ruby},
    Filter{"perl", as_perl},
    Filter{"bytes", as_bytes},
    Filter{"shell", shell_word},
    Filter{"hex", to_hex},
    Filter{"line", visible},
    Filter{"size", [](std::string_view bytes) { return std::to_string(bytes.size()); }},
    Filter{"pcre2test-pattern", as_pcre2test_pattern},
    Filter{"pcre2test-subject", as_pcre2test_subject},
};

}  // namespace

std::span<const Filter> filters() { return kFilters; }

}  // namespace harness
