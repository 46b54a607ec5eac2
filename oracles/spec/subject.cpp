#include "oracles/spec/subject.hpp"

#include <utf8proc.h>

#include "model/pattern/charset.hpp"
#include "oracles/spec/equivalents.hpp"
#include "oracles/spec/result.hpp"

namespace harness::spec {

using enum Construct;

constexpr std::string_view kBesideInvalid =
    "the manual does not say what holds beside invalid UTF-8";

Subject::Subject(std::string_view bytes, const Setting& setting, Doubts& doubts)
    : setting_(setting),
      stances_(setting.stances),
      doubts_(doubts),
      characters_(setting, doubts),
      bytes_(bytes) {
  text_.reserve(bytes.size());
  if (!setting.wide || std::ranges::none_of(bytes, [](char byte) { return (byte & 0x80) != 0; })) {
    for (const char byte : bytes) text_ += static_cast<unsigned char>(byte);
    return;
  }
  // The manual does not say whether these flags hold for the subject, or for each valid fragment.
  const bool pinned =
      setting.anchored || setting.end_anchored || setting.first_line || setting.not_empty_at_start;
  const bool readable = !stances_.invalid_text.empty() ||
                        (setting.flags.has("invalid-utf") && !pinned) ||
                        setting.language.dialect.search;
  const bool surrogates = setting.flags.has(kSurrogatesFlag);
  if (surrogates && !is_wtf8(bytes)) abstain("the subject is not valid WTF-8");
  offsets_.reserve(bytes.size() + 1);
  for (std::string_view rest = bytes; !rest.empty();) {
    offsets_.push_back(static_cast<uint32_t>(bytes.size() - rest.size()));
    const char32_t character = surrogates ? take_wtf8(rest) : take_character(rest);
    if (is_stray(character) && !readable) abstain("the subject is not valid UTF-8");
    if (setting.code_units && character > 0xffff && !is_stray(character)) {
      // The middle of a pair is two bytes into its character.
      text_ += {lead_surrogate(character), trail_surrogate(character)};
      offsets_.push_back(offsets_.back() + 2);
      continue;
    }
    text_ += is_stray(character) && stances_.invalid_text == "replaced" ? U'\ufffd' : character;
  }
  offsets_.push_back(static_cast<uint32_t>(bytes.size()));
  if (setting.flags.has("canonical-equivalence")) require_no_equivalents(text_);
}

int64_t Subject::byte_offset(size_t at) const {
  return static_cast<int64_t>(offsets_.empty() ? at : offsets_[at]);
}

std::optional<size_t> Subject::position_of(uint64_t byte) const {
  if (offsets_.empty()) return byte <= size() ? std::optional(byte) : std::nullopt;
  const auto found = std::ranges::find(offsets_, byte);
  if (found == offsets_.end()) return std::nullopt;
  return found - offsets_.begin();
}

bool Subject::matches(const Term& term, size_t at) const {
  if (at >= size()) {
    if (!has(past_the_end_, &term)) past_the_end_.push_back(&term);
    return false;
  }
  const char32_t character = text_[at];
  if (is_stray(character)) {
    if (setting_.flags.has("invalid-utf") || term.is(kLiteral)) return false;
    // An engine may take `\xed\xa0\x80` for one character, or for three, or for none.
    if (stray_at(at + 1) || setting_.language.dialect.search)
      abstain("the manual does not say whether a set matches invalid UTF-8");
    return false;
  }
  const bool posix = stances_.dot == "posix";
  if (term.is(kDot) && (term.modes.dotall || (posix && !term.modes.multiline))) return true;
  if (term.is(kDot) && setting_.newline == Newline::kDeclared)
    return characters_.in_declared("dot", character) || (!setting_.wide && character > 0x7f);
  if (term.is(kDot) || term.is(kNotNewline)) return newline_at(at) == 0;
  if (posix && term.is(kNotClass) && term.modes.multiline && character == '\n') return false;
  return characters_.matches(term, character);
}

std::pair<std::u32string, size_t> Subject::folded_from(size_t at, size_t size) const {
  std::u32string folded;
  for (; at < text_.size() && folded.size() < size; ++at) folded += characters_.folded(text_[at]);
  return {folded, at};
}

std::vector<std::pair<char32_t, size_t>> Subject::long_folds_at(size_t at) const {
  std::vector<std::pair<char32_t, size_t>> found;
  for (const size_t size : {2, 3}) {
    const auto [text, end] = folded_from(at, size);
    const auto [first, last] = setting_.language.long_folds.equal_range(text);
    for (auto fold = first; fold != last && text.size() == size; ++fold)
      found.emplace_back(fold->second, end);
  }
  return found;
}

bool Subject::has_long_fold() const {
  if (!has_long_fold_) {
    size_t at = 0;
    while (at < size() && long_folds_at(at).empty()) ++at;
    has_long_fold_ = at < size();
  }
  return *has_long_fold_;
}

void Subject::require_one_to_one(size_t start, size_t end) const {
  if (folded_from(start, end - start).second != end ||
      (start < end && characters_.folded(text_[end - 1]).size() > 1))
    abstain("the manual does not say how a reference or a lookbehind folds a character to several");
}

// ASCII's digits and signs go with any script, and Han goes with Hiragana.
bool Subject::is_script_run(size_t start, size_t end) const {
  if (end < start + 2) return true;
  const Properties& properties = *setting_.language.properties;
  Flags scripts;
  for (const char32_t character : std::u32string_view(text_).substr(start, end - start)) {
    if (character < 0x80 && isalpha(static_cast<int>(character)) == 0) continue;
    characters_.require_settled(character);
    constexpr std::array kScripts{"Latin", "Greek", "Cyrillic", "Han", "Hiragana"};
    const auto* script = std::ranges::find_if(
        kScripts, [&](const char* name) { return properties.holds(name, character); });
    if (script == kScripts.end() || category(character)[0] != 'L')
      abstain("a script run holds a character whose scripts are not modelled");
    scripts.add(*script == std::string_view("Hiragana") ? "Han" : *script);
  }
  return scripts.names().size() <= 1;
}

size_t Subject::line_break_at(size_t at) const {
  if (crlf_at(at)) return 2;
  if (at >= size() || stray_at(at)) return 0;
  if (setting_.flags.has("bsr-anycrlf")) return holds("\r\n", text_[at]) ? 1 : 0;
  return characters_.in_declared("line-break", text_[at]) ? 1 : 0;
}

static bool is_flag_letter(char32_t character) {
  return character >= 0x1f1e6 && character <= 0x1f1ff;
}

size_t Subject::grapheme_at(size_t at) const {
  if (at >= size() || stray_at(at)) return 0;
  utf8proc_int32_t state = 0;
  size_t end = at + 1;
  for (; end < size() && !stray_at(end); ++end) {
    const auto before = static_cast<utf8proc_int32_t>(text_[end - 1]);
    const auto after = static_cast<utf8proc_int32_t>(text_[end]);
    characters_.require_settled(text_[end - 1]);
    characters_.require_settled(text_[end]);
    // One manual joins any two pictographs, and Unicode 15.1 joins letters across a virama.
    const auto pictograph = [](utf8proc_int32_t character) {
      return utf8proc_get_property(character)->boundclass ==
             UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC;
    };
    if ((pictograph(after) && pictograph(static_cast<utf8proc_int32_t>(text_[at]))) ||
        (utf8proc_get_property(before)->combining_class == 9 && category(text_[end]) == "Lo"))
      abstain("releases of Unicode differ on where this grapheme ends");
    // A search may start in the middle of a flag or an emoji, and some engines then look back.
    if (at > 0 && ((is_flag_letter(text_[at - 1]) && is_flag_letter(text_[end])) ||
                   (before == 0x200d && pictograph(after))))
      abstain("manuals differ on a grapheme that starts inside another");
    if (utf8proc_grapheme_break_stateful(before, after, &state)) break;
  }
  return end - at;
}

bool Subject::starts_grapheme(size_t at) const {
  if (size() == 0)
    return doubts_.either("the manual does not say whether an empty text has a boundary");
  size_t start = 0;
  while (start < at) start += std::max<size_t>(grapheme_at(start), 1);
  return start == at;
}

size_t Subject::newline_at(size_t at) const {
  if (at >= size()) return 0;
  const char32_t character = text_[at];
  bool ends = false;
  switch (setting_.newline) {
    case Newline::kLf: return character == '\n' ? 1 : 0;
    case Newline::kCr: return character == '\r' ? 1 : 0;
    case Newline::kCrLf: return crlf_at(at) ? 2 : 0;
    case Newline::kWholeCrLf:
    case Newline::kAnyCrLf: ends = holds("\r\n", character); break;
    case Newline::kAny: ends = contains(make(kVspace), character); break;
    case Newline::kDeclared: ends = characters_.in_declared("line-end", character); break;
  }
  return !ends ? 0 : crlf_at(at) ? 2 : 1;
}

bool Subject::unless_inside_crlf(size_t at) const {
  if (at == 0 || newline_at(at - 1) != 2) return true;
  return setting_.newline != Newline::kWholeCrLf &&
         doubts_.either("the manual does not say what holds between CR and LF", nullptr, at);
}

bool Subject::may_start_at(size_t at, bool first) const {
  if ((first || stray_at(at - 1)) && (stray_at(at) || (at == size() && stray_at(at - 1))))
    return doubts_.either(kBesideInvalid, this, at);
  return setting_.newline == Newline::kDeclared || setting_.newline == Newline::kWholeCrLf ||
         first || newline_at(at - 1) != 2 ||
         doubts_.either("the manual does not say what holds between CR and LF", this, at);
}

bool Subject::starts_line(size_t at, bool multiline) const {
  if (multiline && at == size() && stances_.circumflex == "never-at-the-end") return false;
  if (at == 0) return !setting_.not_bol;
  if (!multiline) return false;
  if (at == size() && stances_.circumflex.empty() && !setting_.flags.has("alt-circumflex"))
    return false;
  if (stray_at(at) && stances_.invalid_text.empty() && doubts_.either(kBesideInvalid, nullptr, at))
    return false;
  if (setting_.newline == Newline::kCrLf) return at >= 2 && crlf_at(at - 2);
  return newline_at(at - 1) > 0 && unless_inside_crlf(at);
}

bool Subject::ends_line(size_t at, bool multiline) const {
  if (at == size()) return !setting_.not_eol;
  if (multiline) return newline_at(at) > 0 && unless_inside_crlf(at);
  return !setting_.not_eol && stances_.dollar.empty() && !setting_.flags.has("dollar-endonly") &&
         ends_last_line(at);
}

bool Subject::ends_last_line(size_t at) const {
  size_t end = at + newline_at(at);
  while (stances_.last_line_end == "any-newlines" && newline_at(end) > 0) ++end;
  return end == size() && unless_inside_crlf(at);
}

bool Subject::word_at(size_t at, bool ignore_case) const {
  if (stray_at(at) && setting_.language.dialect.search) abstain(std::string(kBesideInvalid));
  return at < size() && !stray_at(at) && characters_.is_word(text_[at], ignore_case);
}

bool Subject::satisfies(const Term& assertion, size_t at) const {
  const auto word_before = [&] { return at > 0 && word_at(at - 1, assertion.modes.ignore_case); };
  const auto word_after = [&] { return word_at(at, assertion.modes.ignore_case); };
  // Invalid bytes part a subject into fragments, whose ends may or may not count as its ends.
  const auto at_fragment = [&](size_t stray) {
    return stray_at(stray) && doubts_.either(kBesideInvalid, &assertion, at);
  };
  switch (assertion.construct) {
    case kStart: return starts_line(at, assertion.modes.multiline);
    case kEnd: return ends_line(at, assertion.modes.multiline);
    case kTextStart: return at == 0 || at_fragment(at - 1);
    case kTextEnd: return at == size() || at_fragment(at);
    case kLastLineEnd: return ends_last_line(at) || at_fragment(at + newline_at(at));
    case kBoundary:
    case kNotBoundary:
      return assertion.is(kBoundary) ==
             (assertion.node->is(kOwnAtom) ? starts_grapheme(at) : word_before() != word_after());
    case kWordStart: return !word_before() && word_after();
    case kWordEnd: return word_before() && !word_after();
    default: abstain("an assertion is not modelled");
  }
}

}  // namespace harness::spec
