// The format of AT&T's testregex: a test on each line, as flags, pattern, subject and expected
// answer, with tabs between them.
#include "harness/seeds/test_file.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

// The first field without its label, as in `:HA#100:E`, and without a control character.
std::string_view letters_in(std::string_view field) {
  if (field.starts_with(':')) {
    const size_t end = field.find(':', 1);
    return end == std::string_view::npos ? "" : field.substr(end + 1);
  }
  return field.substr(std::min(field.find_first_not_of("?&|{};"), field.size()));
}

Flags options_of_letters(std::string_view letters) {
  constexpr auto kFlagLetters =
      std::to_array<std::pair<char, std::string_view>>({{'i', "ignore-case"},
                                                        {'n', "multiline"},
                                                        {'b', "not-bol"},
                                                        {'e', "not-eol"},
                                                        {'c', "extended"}});
  Flags options;
  for (const auto& [letter, flag] : kFlagLetters) {
    if (letters.contains(letter)) options.add(flag);
  }
  if (!letters.contains('E') && letters.contains('L')) options.add("fixed");
  return options;
}

}  // namespace

TestFile read_att_dat(std::string_view text, const Path& origin) {
  TestFile file;
  std::optional<std::string> pattern;
  size_t number = 0;
  for (std::string_view line : split(text, "\n")) {
    ++number;
    if (line.ends_with('\r')) line.remove_suffix(1);
    std::vector<std::string_view> fields = split(line, "\t");
    std::erase(fields, "");
    if (fields.empty() || line.starts_with('#')) continue;
    const auto fault = [&](std::string_view what) {
      return Error("{}:{}: not an AT&T test: {}", origin.string(), number, what);
    };
    const std::string_view letters = letters_in(fields[0]);
    // Notes, locales and counts of groups start with these.
    if (letters.empty() || holds("NTC ", letters.front()) || is_digit(letters.front())) continue;
    if (!holds("BEASKLP", letters.front()))
      throw fault("its first field must start with a syntax, such as B or E");
    if (fields.size() < 4)
      throw fault("it needs flags, a pattern, a subject and an answer, with tabs between them");
    const auto bytes_of = [&](std::string_view field) {
      return field == "NULL" ? "" : letters.contains('$') ? c_unescaped(field) : std::string(field);
    };
    if (fields[1] != "SAME") pattern = bytes_of(fields[1]);
    if (!pattern) throw fault("SAME has no pattern before it");
    if (fields[1] == "NIL" || fields[2] == "NIL") {
      ++file.left_out["for a null pointer"];
    } else if (letters.find_first_of("EL") == std::string_view::npos) {
      ++file.left_out["for basic or shell syntax only"];
    } else {
      file.add({{*pattern}, options_of_letters(letters)}, bytes_of(fields[2]));
    }
  }
  return file;
}

}  // namespace harness
