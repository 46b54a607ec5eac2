// Partial matching. An engine may say "partial" too often, but not too seldom: if more text can
// give a match, it may not say that none can. So this looks for such a text, and abstains if it
// finds none.
#include <deque>

#include "oracles/spec/operations.hpp"

namespace harness::spec {
namespace {

constexpr size_t kMostContinuations = 24;

// A character that the term matches, if one is easy to find.
std::string witness_for(const Term& term, const Setting& setting, Doubts& doubts) {
  std::u32string candidates;
  walk(*term.node, [&](const Node& node) {
    if (node.is(Shape::kCharacter)) candidates += static_cast<char32_t>(node.value);
  });
  for (const char32_t character : candidates + U"aA0 -\né") {
    const bool byte = !setting.wide && character > 0x7f && character <= 0xff;
    const std::string bytes =
        encode(std::u32string(1, byte ? stray(static_cast<unsigned char>(character)) : character));
    if (Subject(bytes, setting, doubts).matches(term, 0)) return bytes;
  }
  return "";
}

// A text in UTF-16 may stop in the middle of a character that the pattern names.
Strings completions_of(std::string_view bytes, const Query& query) {
  if (!query.flags.has(kSurrogatesFlag) || bytes.empty()) return {};
  const char32_t last = decode_wtf8(bytes).back();
  Strings completed;
  walk(query.patterns.front(), [&](const Node& node) {
    if (node.is(Shape::kCharacter) && node.value > 0xffff && lead_surrogate(node.value) == last)
      append(completed.emplace_back(bytes.substr(0, bytes.size() - 3)), node.value);
  });
  return completed;
}

}  // namespace

Answer partial_match(const Pattern& pattern, std::string_view bytes, const Query& query,
                     const Setting& setting) {
  Strings wanted;             // the characters that the last search looked for past the end
  int64_t attempt_start = 0;  // of its match
  const auto search = [&](std::string_view text) {
    wanted = {"a", " "};
    return in_every_reading(text, setting, [&](const Reading& reading) {
      const auto from = reading.subject.position_of(query.offset);
      if (!from) abstain("the start offset does not fit the subject");
      if (!reading.subject.is_valid()) abstain("partial matching is not modelled on invalid UTF-8");
      Matcher matcher = reading.matcher(pattern);
      const Captures found = matcher.search(*from, setting.not_empty_at_start);
      attempt_start =
          found.empty() ? INT64_MAX : reading.subject.byte_offset(matcher.attempt_start());
      for (const Term* term : reading.subject.tried_past_the_end()) {
        std::string witness = witness_for(*term, setting, reading.doubts);
        if (!witness.empty() && !has(wanted, witness))
          wanted.insert(wanted.begin(), std::move(witness));
      }
      return as_groups(found, reading.subject);
    });
  };
  const auto search_or_abstain = [&](std::string_view text) {
    try {
      return search(text);
    } catch (Abstention& abstention) {
      // What is allowed for one complete text says nothing of a partial match.
      abstention.allowed.clear();
      throw;
    }
  };

  Answer now = search_or_abstain(bytes);
  if (now.matched() && !query.flags.has(kHardPartial)) return now;
  const int64_t start_now = attempt_start;
  for (const std::string& completed : now.matched() ? Strings() : completions_of(bytes, query)) {
    if (search_or_abstain(completed).matched() && attempt_start < std::ssize(bytes))
      return {Partial()};
  }
  std::deque<std::string> longer;
  std::string text(bytes);
  for (size_t tries = 0; tries < kMostContinuations; ++tries) {
    // The likeliest continuation is followed first.
    longer.push_front(text + wanted.front());
    for (const std::string& character : std::span(wanted).subspan(1))
      longer.push_back(text + character);
    text = std::move(longer.front());
    longer.pop_front();
    if (tries % 8 == 7) std::swap(text, longer.front());
    // A match that starts at the end has used nothing of this subject.
    if (search_or_abstain(text) != now && std::min(start_now, attempt_start) < std::ssize(bytes))
      return {Partial()};
  }
  throw Abstention{
      "no continuation was found that changes the answer, and an engine may say `partial` even so",
      {std::move(now), {Partial()}},
      Abstention::kAssumed};
}

}  // namespace harness::spec
