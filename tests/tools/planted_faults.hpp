// Faults to plant in real PCRE2, so that the true cause of each difference is known exactly. Most
// are miscompilations: a token of the pattern is replaced before PCRE2 sees it. The tokens come
// from a scanner of their own, so that nothing here shares harness's idea of a construct.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace planted {

// The bits of the bundled PCRE2 plugin.
enum Flag : uint8_t { kIgnoreCase = 1, kMultiline = 2, kUtf = 32, kUcp = 64 };

struct Token {
  std::string text;
  std::string previous;
  std::string next;
  std::vector<std::string> open;  // the openings of the groups that it is in
  bool count = false;             // a quantifier, with any ? or + after it
  uint64_t flags = 0;

  [[nodiscard]] bool in(std::string_view opening) const {
    return std::ranges::find(open, opening) != open.end();
  }
  [[nodiscard]] bool lazy() const { return count && text.size() > 1 && text.back() == '?'; }
  [[nodiscard]] bool backreference() const {
    return text.size() == 2 && text[0] == '\\' && text[1] >= '1' && text[1] <= '9';
  }
  [[nodiscard]] bool holds(std::string_view part) const {
    return text.find(part) != std::string::npos;
  }
};

struct Fault {
  std::string_view name;
  void (*miscompile)(Token&) = nullptr;
  // Changes the subject that PCRE2 is shown, keeping its offsets.
  void (*misread)(std::string& subject, std::string_view pattern, uint64_t flags) = nullptr;
};

inline void replace(std::string& text, std::string_view from, std::string_view to) {
  if (const size_t at = text.find(from); at != std::string::npos) text.replace(at, from.size(), to);
}

// clang-format off
inline constexpr auto kFaults = std::to_array<Fault>({
    // One construct.
    {"dollar-only-at-end", [](Token& t) { if (t.text == "$" && (t.flags & kMultiline) == 0) t.text = "\\z"; }},
    {"space-lacks-vertical-tab", [](Token& t) { if (t.text == "\\s") t.text = "[^\\S\\x0b]"; }},
    {"zero-count-is-optional", [](Token& t) { if (t.count) replace(t.text, "{0}", "{0,1}"); }},
    {"upper-bound-too-high", [](Token& t) { if (t.count) replace(t.text, ",3}", ",4}"); }},
    {"last-empty-branch-dropped", [](Token& t) { if (t.text == "|" && t.next == ")") t.text = "|(?!)"; }},
    {"line-break-splits-crlf", [](Token& t) { if (t.text == "\\R") t.text = "\\v"; }},
    // Two constructs, or a construct and a flag. These pairs share one.
    {"lazy-in-atomic", [](Token& t) { if (t.lazy() && t.in("(?>")) t.text.pop_back(); }},
    {"lazy-after-class", [](Token& t) { if (t.lazy() && t.previous.starts_with("[^")) t.text.pop_back(); }},
    {"boundary-in-lookbehind", [](Token& t) { if (t.text == "\\b" && t.in("(?<=")) t.text = "(?:)"; }},
    {"boundary-before-wide-letter", [](Token& t) { if (t.text == "\\b" && (t.flags & kUtf) != 0 && (t.flags & kUcp) != 0) t.text = "(?:\\b(?![^\\x00-\\x7f]))"; }},
    {"boundary-at-underscore", [](Token& t) { if (t.text == "\\b") t.text = "(?:\\b(?!_))"; }},
    {"not-boundary-in-lookahead", [](Token& t) { if (t.text == "\\B" && t.in("(?=")) t.text = "(?:)"; }},
    {"not-boundary-on-empty", [](Token& t) { if (t.text == "\\B") t.text = "(?:\\B(?!\\A\\z))"; }},
    {"backreference-keeps-case", [](Token& t) { if (t.backreference() && (t.flags & kIgnoreCase) != 0) t.text = "(?-i:" + t.text + ")"; }},
    {"unset-backreference-matches", [](Token& t) { if (t.backreference()) t.text = "(?(" + t.text.substr(1) + ")" + t.text + ")"; }},
    {"negated-class-keeps-case", [](Token& t) { if (t.text.starts_with("[^") && (t.flags & kIgnoreCase) != 0) t.text = "(?-i:" + t.text + ")"; }},
    {"word-in-class-lacks-digits", [](Token& t) { if (t.text[0] == '[' && (t.flags & kUcp) == 0) replace(t.text, "\\w", "A-Z_a-z"); }},
    {"possessive-group-gives-back", [](Token& t) { if (t.count && t.text.size() > 1 && t.text.back() == '+' && t.previous == ")") t.text.pop_back(); }},
    {"hex-escape-keeps-case", [](Token& t) { if (t.text.starts_with("\\x") && (t.flags & kIgnoreCase) != 0) t.text = "(?-i:" + t.text + ")"; }},
    // Rare characters.
    {"dot-misses-astral", [](Token& t) { if (t.text == "." && (t.flags & kUtf) != 0) t.text = "(?:(?!(?-i)[\\x{10000}-\\x{10ffff}]).)"; }},
    {"digit-stays-ascii", [](Token& t) { if (t.text == "\\d" && (t.flags & kUcp) != 0) t.text = "[0-9]"; }},
    {"kelvin-does-not-fold", [](Token& t) { if (t.text == "k" && (t.flags & kUtf) != 0) t.text = "(?:(?!(?-i)\\x{212a})k)"; }},
    // Sizes.
    {"count-wraps-at-256", [](Token& t) { if (t.count) replace(t.text, "257", "1"); }},
    {"stops-at-1024-bytes", nullptr, [](std::string& subject, std::string_view, uint64_t) { if (subject.size() > 1024 && static_cast<unsigned char>(subject[1024]) < 0x80) subject.resize(1024); }},
    {"class-scan-skips-byte-32", nullptr, [](std::string& subject, std::string_view pattern, uint64_t) { if (pattern.starts_with('[') && subject.size() > 32 && static_cast<unsigned char>(subject[32]) < 0x80) subject[32] = '\x02'; }},
    // Other families.
    {"empty-group-takes-no-count", [](Token& t) { if (t.text == ")" && t.previous == "(?:" && t.next.find_first_of("*+?") == 0) t.text = "))"; }},
    {"crash-on-keep-in-atomic", [](Token& t) { if (t.text == "\\K" && t.in("(?>")) std::abort(); }},
    {"hang-on-grapheme-in-lookahead", [](Token& t) { if (t.text == "\\X" && t.in("(?=")) std::this_thread::sleep_for(std::chrono::hours(1)); }},
});
// clang-format on

}  // namespace planted
