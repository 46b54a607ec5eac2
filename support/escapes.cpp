#include "support/escapes.hpp"

#include <array>
#include <nlohmann/json.hpp>

namespace harness {
namespace {

bool is_printable(char32_t character) { return character >= ' ' && character <= '~'; }

// The inside of a string literal. `escape` writes what is not printable ASCII or is in `risky`.
template <typename Write>
std::string between_quotes(std::u32string_view characters, std::string_view risky,
                           const Write& escape) {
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

// Uses octal escapes, since a hex escape in C would swallow the digits after it.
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

std::string as_json(std::string_view text) {
  if (!is_utf8(text)) throw Inexpressible("it holds invalid UTF-8");
  const std::string quoted = json_string(text);
  return quoted.substr(1, quoted.size() - 2);
}

// Reads WTF-8, so a lone surrogate is written too.
std::string as_utf16(std::string_view text) {
  return between_quotes(decode_wtf8(text), "", [](uint32_t value) {
    if (value <= 0xffff) return fmt::format("\\u{:04x}", value);
    return fmt::format("\\u{:04x}\\u{:04x}", uint32_t{lead_surrogate(value)},
                       uint32_t{trail_surrogate(value)});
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

// The pattern with its delimiters, ready for modifiers to follow.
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

std::string as_regex(std::string_view text) { return backslashed(text, "\\^$.|?*+()[]{}"); }

std::string as_quoted(std::string_view text) { return '"' + backslashed(text, "\\\"") + '"'; }

// Replaces each special character with `?`, since engines disagree on escapes in globs.
std::string as_glob(std::string_view text) {
  const auto special = [](unsigned char byte) {
    return byte <= ' ' || holds("\\*[]{},;:!\"", byte);
  };
  std::string glob(text);
  std::ranges::replace_if(glob, special, '?');
  return glob;
}

constexpr std::array kPlaceholderEscapes{Escape{"regex", as_regex}, Escape{"quoted", as_quoted},
                                         Escape{"glob", as_glob}, Escape{"json", json_string}};

constexpr std::array kExportFilters{
    Escape{"c", as_c},
    Escape{"json", as_json},
    Escape{"utf-16", as_utf16},
    Escape{"ruby", as_ruby},
    Escape{"rust", as_ruby},
    Escape{"perl", as_perl},
    Escape{"bytes", as_bytes},
    Escape{"shell", shell_word},
    Escape{"hex", to_hex},
    Escape{"line", visible},
    Escape{"size", [](std::string_view bytes) { return std::to_string(bytes.size()); }},
    Escape{"pcre2test-pattern", as_pcre2test_pattern},
    Escape{"pcre2test-subject", as_pcre2test_subject},
};

}  // namespace

std::span<const Escape> placeholder_escapes() { return kPlaceholderEscapes; }
std::span<const Escape> export_filters() { return kExportFilters; }

std::string shell_word(std::string_view word) {
  const auto safe = [](char byte) {
    return isalnum(static_cast<unsigned char>(byte)) != 0 ||
           holds("@%+=:,./_-", static_cast<unsigned char>(byte));
  };
  if (!word.empty() && std::ranges::all_of(word, safe)) return std::string(word);
  const bool printable = visible(word) == word;
  std::string shown = printable ? "'" : "$'";
  for (const char byte : word) {
    if (printable) {
      shown += byte == '\'' ? "'\\''" : std::string(1, byte);
    } else {
      shown += safe(byte) ? std::string(1, byte) : "\\x" + to_hex({&byte, 1});
    }
  }
  return shown + "'";
}

std::string json_string(std::string_view text) {
  const std::u32string characters = decode(text);
  std::string written = "\"";
  for (auto at = characters.begin(); at != characters.end();) {
    // The JSON library would refuse a stray, and write U+1F600 as surrogates, which TOML does not
    // have and Python would not join. So those two are copied as they are.
    const auto end =
        std::find_if(at, characters.end(), [](char32_t each) { return each > 0xffff; });
    const std::string quoted = nlohmann::json(encode({at, end})).dump(-1, ' ', true);
    written.append(quoted, 1, quoted.size() - 2);
    at = end;
    if (at != characters.end()) append(written, *at++);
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

}  // namespace harness
