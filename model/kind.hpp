// The ways in which two answers can differ.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace harness {

enum class Kind : uint8_t {
  kMiss,
  kExtra,
  kSpan,
  kCapture,
  kOutput,  // of a replace or a split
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

inline constexpr std::array<std::string_view, 18> kKindNames{
    "miss",  "extra", "span",  "capture", "output", "refused",  "accepted", "error", "invalid",
    "crash", "hang",  "limit", "slow",    "flaky",  "unstable", "repeated", "gap",   "total"};

constexpr std::string_view name(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }
constexpr std::optional<Kind> kind_named(std::string_view kind_name) {
  const auto* found = std::ranges::find(kKindNames, kind_name);
  return found == kKindNames.end() ? std::nullopt
                                   : std::optional(static_cast<Kind>(found - kKindNames.begin()));
}

constexpr bool is_wrong_answer(Kind kind) {
  return kind == Kind::kMiss || kind == Kind::kExtra || kind == Kind::kSpan ||
         kind == Kind::kCapture || kind == Kind::kOutput;
}
// One side compiles the pattern, and the other does not.
constexpr bool is_refusal(Kind kind) { return kind == Kind::kRefused || kind == Kind::kAccepted; }
// A side had no answer to compare.
constexpr bool is_breakdown(Kind kind) {
  return kind == Kind::kCrash || kind == Kind::kHang || kind == Kind::kLimit;
}
constexpr bool is_paging_fault(Kind kind) {
  return kind == Kind::kUnstable || kind == Kind::kRepeated || kind == Kind::kGap ||
         kind == Kind::kTotal;
}

// One bug shows as any of the wrong answers, so they are one family. A slow answer is a hang under
// a shorter deadline.
constexpr Kind family(Kind kind) {
  return is_wrong_answer(kind) ? Kind::kMiss : kind == Kind::kSlow ? Kind::kHang : kind;
}

}  // namespace harness
