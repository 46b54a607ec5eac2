#include "oracles/adapters/messages.hpp"

namespace harness {
namespace {

// Trims a phrase's punctuation, which the engine may add to an echo: "bad pattern (Sanitizer: ...".
std::string_view without_punctuation(std::string_view phrase) {
  constexpr std::string_view kPunctuation = " \n:=[]'\"`";
  const size_t start = phrase.find_first_not_of(kPunctuation);
  if (start == std::string_view::npos) return phrase;
  return phrase.substr(start, phrase.find_last_not_of(kPunctuation) + 1 - start);
}

bool says_phrase(std::string_view message, std::string_view phrase, const Request& request) {
  if (!message.contains(phrase)) return false;
  const std::string_view words = without_punctuation(phrase);
  std::string own(message);
  const auto blank_out = [&](std::string_view echo) {
    if (!echo.contains(words)) return;
    for (size_t at = message.find(echo); at != std::string_view::npos;
         at = message.find(echo, at + 1))
      own.replace(at, echo.size(), echo.size(), '\0');
  };
  const Case& question = *request.question;
  Strings query = request.patterns;
  query.insert(query.end(), question.query.globs.begin(), question.query.globs.end());
  query.push_back(question.query.native);
  for (const std::string& text : query) {
    if (text.contains(words) && !message.contains(text)) return false;
    blank_out(text);
  }
  for (const Text& text : question.texts()) {
    blank_out(text.name);
    if (!text.content.contains(words)) continue;
    // A corpus may hold the engine's own source or logs, so a line that is no more than the phrase
    // is not taken for an echo.
    for (const std::string_view line : split(text.content, "\n")) {
      if (question.corpus == nullptr || without_punctuation(line) != words) blank_out(line);
    }
  }
  return own.contains(phrase);
}

}  // namespace

bool says_any(std::string_view message, const Strings& phrases, const Request& request) {
  return std::ranges::any_of(
      phrases, [&](const std::string& phrase) { return says_phrase(message, phrase, request); });
}

bool reports_crash(std::string_view message, const Request& request) {
  // Most crash reports have two of these signs, so one still counts if the pattern holds the other.
  static const Strings kSigns{"Sanitizer:", "==ERROR: ", "\npanic: ", " [running]:\n",
                              " panicked at "};
  return !message.empty() && says_any("\n" + std::string(message), kSigns, request);
}

}  // namespace harness
