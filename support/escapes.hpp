// Bytes as the literals of other languages, and the names by which templates ask for them.
#pragma once

#include "support/error.hpp"
#include "support/text.hpp"

namespace harness {

// Something cannot be written in the format that was asked for. The message says why.
class Inexpressible : public Error {
 public:
  using Error::Error;
};

struct Escape {
  std::string_view name;
  std::string (*apply)(std::string_view bytes);  // may throw Inexpressible
};
// The escapes of `{name:escape}` in an engine's description. There `json` brings its own quotes.
std::span<const Escape> placeholder_escapes();
// The filters of `{{name|filter}}` in an export's template.
std::span<const Escape> export_filters();

// Quotes the text, if need be, so that bash reads it as one word.
std::string shell_word(std::string_view word);
// The text in double quotes, as both JSON and TOML read it. Bytes that are not UTF-8 stay.
std::string json_string(std::string_view text);
std::string json_strings(const Strings& texts);
std::string url_encoded(std::string_view text);

}  // namespace harness
