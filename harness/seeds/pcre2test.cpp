// The input of pcre2test(1): a pattern between delimiters and then its modifiers, a subject on each
// further line, and a blank line. Between tests, a line that starts with `#` is a command.
#include <set>

#include "harness/seeds/test_file.hpp"
#include "support/error.hpp"

namespace harness {
namespace {

using Modifiers = std::set<std::string, std::less<>>;
using Renaming = std::pair<std::string_view, std::string_view>;

constexpr std::string_view kDelimiters = "/!\"'`-=_:;,%&@~";
constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";
constexpr std::string_view kShortModifiers = "BIagimnrsx";

constexpr auto kLongNames = std::to_array<Renaming>({{"g", "global"},
                                                     {"i", "caseless"},
                                                     {"m", "multiline"},
                                                     {"n", "no_auto_capture"},
                                                     {"s", "dotall"},
                                                     {"x", "extended"}});

// From a modifier to harness's flag or operation. Most of the others only change what is printed.
constexpr auto kModifierOptions =
    std::to_array<Renaming>({{"alt_circumflex", "alt-circumflex"},
                             {"altglobal", "all"},
                             {"anchored", "anchored"},
                             {"bsr=anycrlf", "bsr-anycrlf"},
                             {"caseless", "ignore-case"},
                             {"dollar_endonly", "dollar-endonly"},
                             {"dotall", "dotall"},
                             {"dupnames", "dupnames"},
                             {"endanchored", "end-anchored"},
                             {"extended", "extended"},
                             {"extended_more", "extended-more"},
                             {"firstline", "firstline"},
                             {"global", "all"},
                             {"literal", "fixed"},
                             {"match_invalid_utf", "invalid-utf"},
                             {"match_invalid_utf", "utf"},
                             {"match_unset_backref", "match-unset-backref"},
                             {"multiline", "multiline"},
                             {"newline=any", "newline-any"},
                             {"newline=anycrlf", "newline-anycrlf"},
                             {"newline=cr", "newline-cr"},
                             {"newline=crlf", "newline-crlf"},
                             {"no_auto_capture", "no-auto-capture"},
                             {"notbol", "not-bol"},
                             {"notempty", "not-empty"},
                             {"notempty_atstart", "not-empty-at-start"},
                             {"noteol", "not-eol"},
                             {"partial_hard", "partial"},
                             {"partial_hard", kHardPartial},
                             {"partial_soft", "partial"},
                             {"ph", "partial"},
                             {"ph", kHardPartial},
                             {"ps", "partial"},
                             {"ucp", "ucp"},
                             {"ungreedy", "ungreedy"},
                             {"utf", "utf"}});

std::string_view without_white_space(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kWhiteSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kWhiteSpace) + 1);
}

// What follows `name=`, if there is such a modifier.
std::optional<std::string_view> value_in(const Modifiers& modifiers, const std::string& name) {
  const auto found = modifiers.lower_bound(name + "=");
  if (found == modifiers.end() || !found->starts_with(name + "=")) return std::nullopt;
  return std::string_view(*found).substr(name.size() + 1);
}

// The defaults, as the list changes them. Its first item may be letters, as in `/a/im,utf`.
Modifiers with_list(Modifiers modifiers, std::string_view list) {
  for (const std::string_view written : split(list, ",")) {
    std::string item(without_white_space(written));
    if (item.find_first_not_of(kShortModifiers) == std::string::npos) {
      for (const auto& [letter, name] : kLongNames) {
        if (item.contains(letter)) modifiers.emplace(name);
      }
      if (std::ranges::count(item, 'x') > 1) modifiers.emplace("extended_more");
    } else if (item.starts_with('-')) {
      modifiers.erase(item.substr(1));
    } else {
      std::ranges::transform(item, item.begin(), [](unsigned char byte) { return tolower(byte); });
      const std::string name = item.substr(0, item.find('=')) + "=";
      std::erase_if(modifiers, [&](const std::string& old) { return old.starts_with(name); });
      modifiers.insert(std::move(item));
    }
  }
  return modifiers;
}

// Expands each `\[text]{count}`, but stops making copies once the result is too long to be used.
std::string replicated(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const size_t end = text.starts_with("\\[") ? text.find("]{") : std::string_view::npos;
    std::string_view rest = end == std::string_view::npos ? "" : text.substr(end + 2);
    if (auto count = take_digits(rest, 10, 10); count && rest.starts_with('}') && end > 2) {
      // An escape of up to eight bytes may stand for a single one.
      for (; *count > 0 && out.size() <= 8 * kLongestTestSubject; --*count)
        out += text.substr(2, end - 2);
      text = rest.substr(1);
    } else {
      const std::string_view plain = text.substr(0, text.starts_with("\\\\") ? 2 : 1);
      out += plain;
      text.remove_prefix(plain.size());
    }
  }
  return out;
}

// Pairs of hex digits, and quoted text that stands for itself.
std::optional<std::string> hex_pattern(std::string_view text) {
  std::string bytes;
  while (!(text = without_white_space(text)).empty()) {
    const size_t end = holds("'\"", text.front()) ? text.find(text.front(), 1) : 1;
    if (end >= text.size()) return std::nullopt;
    const auto part = holds("'\"", text.front()) ? std::string(text.substr(1, end - 1))
                                                 : from_hex(text.substr(0, 2));
    if (!part) return std::nullopt;
    bytes += *part;
    text.remove_prefix(end + 1);
  }
  return bytes;
}

// Reads what follows a backslash in a subject. False if pcre2test would refuse it too, or if it
// stands for a character that 8-bit text cannot hold.
bool take_subject_escape(std::string_view& text, bool utf, std::string& subject) {
  for (const std::string_view opening : {"x{", "o{", "N{U+"}) {
    if (!text.starts_with(opening)) continue;
    text.remove_prefix(opening.size());
    const auto value = take_digits(text, opening == "o{" ? 8 : 16, 12);
    const bool wide = utf || opening == "N{U+";
    if (!value || !text.starts_with('}') || *value > (wide ? kFirstStray - 1 : 0xff)) return false;
    text.remove_prefix(1);
    wide ? append(subject, static_cast<char32_t>(*value))
         : subject.push_back(static_cast<char>(*value));
    return true;
  }
  if (const auto value = take_c_escape(text)) {
    *value > 0xff ? append(subject, static_cast<char32_t>(*value))
                  : subject.push_back(static_cast<char>(*value));
    return utf || *value <= 0xff;
  }
  if (text.empty()) return true;  // a last backslash is the way to write the empty subject
  subject += text.front();
  text.remove_prefix(1);
  return isalnum(static_cast<unsigned char>(subject.back())) == 0;
}

class Pcre2testReader {
 public:
  Pcre2testReader(std::string_view text, Path origin)
      : whole_(text), rest_(text), origin_(std::move(origin)) {}

  TestFile read() {
    while (!rest_.empty()) {
      if (holds(kDelimiters, rest_.front())) {
        read_test();
        continue;
      }
      const std::string_view from = rest_;
      const std::string_view line = take_line();
      if (line.starts_with('#')) {
        obey(line);
      } else if (!line.empty()) {
        throw fault(from, "a pattern must start with a delimiter, such as /");
      }
    }
    return std::move(file_);
  }

 private:
  [[nodiscard]] Error fault(std::string_view from, std::string_view what) const {
    const auto lines_before =
        std::ranges::count(whole_.substr(0, whole_.size() - from.size()), '\n');
    return Error("{}:{}: not pcre2test input: {}", origin_.string(), lines_before + 1, what);
  }

  std::string_view take_line() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return without_white_space(line);
  }

  // Up to the next blank line, without comments.
  std::vector<std::string_view> take_subject_lines() {
    std::vector<std::string_view> lines;
    for (std::string_view line = take_line(); !line.empty(); line = take_line()) {
      const bool comment =
          line.starts_with("\\=") && (line.size() == 2 || holds(kWhiteSpace, line[2]));
      if (!comment) lines.push_back(line);
    }
    return lines;
  }

  // Tests under `#if` are all read, since any pattern will do as a seed.
  void obey(std::string_view command) {
    const std::string_view name = command.substr(0, command.find_first_of(kWhiteSpace));
    const std::string_view list = command.substr(name.size());
    if (name == "#pattern") pattern_defaults_ = with_list(pattern_defaults_, list);
    if (name == "#subject") subject_defaults_ = with_list(subject_defaults_, list);
    if (name != "#pop" && name != "#popcopy") return;
    if (const size_t subjects = take_subject_lines().size(); subjects > 0)
      file_.left_out["for a saved pattern"] += subjects;
  }

  std::string take_pattern() {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_.front()) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) throw fault(rest_, "the pattern has no closing delimiter");
    std::string pattern(rest_.substr(1, end - 1));
    rest_.remove_prefix(end + 1);
    if (rest_.starts_with('\\')) {
      pattern += '\\';
      rest_.remove_prefix(1);
    }
    return pattern;
  }

  void read_test() {
    std::optional<std::string> pattern = take_pattern();
    Modifiers modifiers = with_list(pattern_defaults_, take_line());
    // A pattern that is pushed has no subjects, and needs no blank line after it.
    std::vector<std::string_view> lines;
    if (!modifiers.contains("push")) lines = take_subject_lines();
    if (modifiers.contains("expand")) pattern = replicated(*pattern);
    if (modifiers.contains("hex")) pattern = hex_pattern(*pattern);
    if (!pattern || value_in(modifiers, "convert").value_or("unset") != "unset") {
      file_.left_out[pattern ? "for a pattern that is converted from another syntax"
                             : "with a malformed hex pattern"] += std::max<size_t>(lines.size(), 1);
      return;
    }
    modifiers.insert_range(subject_defaults_);
    if (lines.empty()) add(*pattern, modifiers, "");
    for (const std::string_view line : lines) {
      if (modifiers.contains("subject_literal")) {
        add(*pattern, modifiers, std::string(line));
      } else {
        read_subject(*pattern, modifiers, replicated(line));
      }
    }
  }

  void read_subject(const std::string& pattern, const Modifiers& modifiers, std::string_view line) {
    const bool utf = modifiers.contains("utf") || modifiers.contains("match_invalid_utf") ||
                     pattern.starts_with("(*UTF");
    std::string subject;
    while (!line.empty() && !line.starts_with("\\=")) {
      const char byte = line.front();
      line.remove_prefix(1);
      if (byte != '\\') {
        subject += byte;
      } else if (!take_subject_escape(line, utf, subject)) {
        return void(++file_.left_out["with an escape that is malformed or too wide for 8 bits"]);
      }
    }
    add(pattern, line.empty() ? modifiers : with_list(modifiers, line.substr(2)),
        std::move(subject));
  }

  void add(const std::string& pattern, const Modifiers& modifiers, std::string subject) {
    WrittenTest query{{pattern}};
    for (const auto& [modifier, option] : kModifierOptions) {
      if (modifiers.contains(modifier)) query.options.add(option);
    }
    query.offset = to_number(value_in(modifiers, "offset").value_or("0")).value_or(0);
    file_.add(std::move(query), std::move(subject));
  }

  std::string_view whole_;
  std::string_view rest_;
  Path origin_;
  Modifiers pattern_defaults_;
  Modifiers subject_defaults_;
  TestFile file_;
};

}  // namespace

TestFile read_pcre2test(std::string_view text, const Path& origin) {
  return Pcre2testReader(text, origin).read();
}

}  // namespace harness
