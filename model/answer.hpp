// What one side says about one text, and how two such answers can differ.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/process.hpp"

namespace harness {

enum class Outcome : uint8_t {
  kSpans,  // `places` holds a start and an end, in bytes, for the match and each group
  kMatch,  // a match, from an engine that does not say where
  kLines,  // `places` holds the matching line numbers, in order
  kNoMatch,
  kRefused,  // the pattern did not compile
  kError,    // matching raised an error
  kInvalid,  // an answer that cannot be right, such as a span outside the subject
  kCrash,
  kHang,
  kLimit,        // the engine gave up
  kUnsupported,  // the question could not be put; `message` says why
};

// The type of an invalid answer for a file that an engine has left out of its index.
constexpr std::string_view kUnindexed = "unindexed";

constexpr int64_t kUnset = -1;
constexpr int64_t kWholeFile = INT64_MAX;

// Reused from one check to the next, so that the fast path allocates nothing.
struct Answer {
  Outcome outcome = Outcome::kNoMatch;
  std::vector<int64_t> places{};
  std::string type{};     // an error's class, or the signal of a crash
  std::string message{};  // shown, never compared
  // In a file, the last line that the answer vouches for: a declared limit cut off the rest.
  int64_t through = kWholeFile;
  Pace pace = Pace::kPrompt;

  void set(Outcome value, std::string_view error_type = {}, std::string_view error_message = {}) {
    outcome = value;
    places.clear();
    through = kWholeFile;
    pace = Pace::kPrompt;
    if (!type.empty() || !error_type.empty()) type = error_type;
    if (!message.empty() || !error_message.empty()) message = error_message;
  }
  [[nodiscard]] bool matched() const { return outcome < Outcome::kNoMatch; }
  // Whether the engine ran to the end and said what matches.
  [[nodiscard]] bool decided() const { return outcome <= Outcome::kNoMatch; }
  [[nodiscard]] bool gave_up() const {
    return outcome == Outcome::kHang || outcome == Outcome::kLimit;
  }
  // Whether we had to stop the engine. Which of time and memory runs out first is up to the
  // machine.
  [[nodiscard]] bool ran_away() const {
    return outcome == Outcome::kHang || (outcome == Outcome::kCrash && type == kOutOfMemory);
  }
  bool operator==(const Answer& other) const {
    return outcome == other.outcome && places == other.places && type == other.type;
  }
};

// As in "(0,2)(-)", "lines 1-3, 7" and "refused RegexpError". Ledgers store this form.
std::string show(const Answer& answer);

enum class Kind : uint8_t {
  kMiss,
  kExtra,
  kSpan,
  kCapture,
  kRefused,
  kAccepted,
  kError,
  kInvalid,
  kCrash,
  kHang,
  kLimit,
  kSlow,   // the right answer, but far later than the reference's
  kFlaky,  // a wrong answer that does not repeat
  // Faults in the pages of a query on a corpus.
  kUnstable,
  kRepeated,
  kGap,
  kTotal,
};

inline constexpr std::array<std::string_view, 17> kKindNames{
    "miss", "extra", "span", "capture", "refused",  "accepted", "error", "invalid", "crash",
    "hang", "limit", "slow", "flaky",   "unstable", "repeated", "gap",   "total"};

constexpr std::string_view name(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }
std::optional<Kind> kind_named(std::string_view kind_name);

// One bug shows as a miss, an extra, a span or a capture, so those four are one family. A slow
// answer is a hang under a shorter deadline.
constexpr Kind family(Kind kind) {
  return kind <= Kind::kCapture ? Kind::kMiss : kind == Kind::kSlow ? Kind::kHang : kind;
}

constexpr bool is_paging_fault(Kind kind) { return kind >= Kind::kUnstable; }

struct Difference {
  size_t text = 0;  // which of the case's texts
  Kind kind = Kind::kMiss;
  Answer engine;
  Answer reference;
  size_t line = 0;  // in a file, the first line that differs, if that is known
};

}  // namespace harness
