// What can be asked of a search tool besides which lines match, and the flags that change how it is
// given its patterns and its input. docs/search-operations.md describes each.
#pragma once

#include "model/case.hpp"

namespace harness {

// Options of `spans`.
constexpr std::string_view kColumn = "column";
constexpr std::string_view kByteOffset = "byte-offset";
constexpr std::string_view kOnlyMatching = "only-matching";
// Options of `count`, each of which lists files in place of counting.
constexpr std::string_view kFilesWithMatches = "files-with-matches";
constexpr std::string_view kFilesWithoutMatch = "files-without-match";
// Options of `context`.
constexpr std::string_view kAfterContext = "after-context";
constexpr std::string_view kBeforeContext = "before-context";
// The option of `files`.
constexpr std::string_view kSkipHidden = "skip-hidden";
// The option of `boolean`: its terms may hold on different lines of a file.
constexpr std::string_view kPerFile = "per-file";

constexpr std::string_view kMaxCount = "max-count";
constexpr std::string_view kPatternFile = "pattern-file";
constexpr std::string_view kNoPatterns = "no-patterns";  // the query's own are not sent
constexpr std::string_view kStdin = "stdin";
constexpr std::string_view kUtf16 = "utf-16";  // each text is written in it, after a mark
constexpr std::string_view kBigEndian = "big-endian";

// A search tool also has `match` and `replace`, and no other operation of a regex engine.
inline constexpr std::array kSearchOperations{&kSpans, &kCount, &kContext, &kFiles, &kBoolean};

inline constexpr std::array kNumberedFlags{kMaxCount, kAfterContext, kBeforeContext};
// A corpus is searched as it is, and whole.
inline constexpr std::array kFlagsForOwnFiles{kMaxCount, kNoPatterns, kStdin, kUtf16, kBigEndian};

inline bool lists_files(const Query& query) {
  return query.operation == &kFiles || query.flags.has(kFilesWithMatches) ||
         query.flags.has(kFilesWithoutMatch);
}

// Whether a match may hold a line feed, given the flag `across-lines`.
bool may_cross_lines(const Query& query);

}  // namespace harness
