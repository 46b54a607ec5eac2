// What a query asks of an engine. Each operation has its generator, its comparison and its
// shrinking pass in one file of this folder. To add one, write those, name it at the end of this
// file, specify it in oracles/spec/operations.cpp, and answer it in each adapter that can.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "model/answer.hpp"

namespace harness {

struct Case;
struct DialectPair;
struct Query;

// How much of an answer both sides promise.
enum class Keeps : uint8_t {
  kStart,  // whether a match exists, and where it starts
  kSpan,
  kCaptures,
};

// A random number below the bound.
using Draw = std::function<uint32_t(uint32_t bound)>;
// Hands the shrinker a candidate. It returns true once one has been taken, and a pass must then
// return true at once.
using Offer = std::function<bool(Case)>;

// Options: flags that mean something only under one operation. `all` is also one of `replace`, and
// `prefix` one of `partial`.
constexpr std::string_view kWithGroups = "with-groups";
constexpr std::string_view kExtendedTemplate = "substitute-extended";
constexpr std::string_view kHardPartial = "partial-hard";
constexpr std::string_view kStreamed = "streamed";

std::optional<Kind> compare_first_match(const Answer& engine, const Answer& reference, Keeps keeps);
// For a replace or a split, whose result may hold groups.
std::optional<Kind> compare_output(const Answer& engine, const Answer& reference, Keeps keeps);

constexpr uint32_t kMostOptions = 3;

struct Operation {
  // Among a dialect's flags, a stored case's flags and a probe's, any but `match` has this name.
  std::string_view name;
  uint32_t weight;  // its share of generated cases
  // 0 for `match`, 1 if it only searches in another way, and 2 if it does more with the matches.
  uint32_t complexity = 1;
  bool takes_offset = true;
  bool takes_several = false;  // patterns, each with a meaning of its own
  std::array<std::string_view, kMostOptions> options{};
  // Adds what the operation needs to a case that has its patterns, options and texts.
  void (*generate)(Case& drawn, const DialectPair& dialects, const Draw& draw) = nullptr;
  // Whether the query makes sense for this operation and these dialects.
  bool (*admits)(const Query& query, const DialectPair& dialects) = nullptr;
  // Compares two answers that both say where they match. Gives nothing if they agree.
  std::optional<Kind> (*compare)(const Answer& engine, const Answer& reference,
                                 Keeps keeps) = compare_first_match;
  // Offers simpler ways to ask for the same thing.
  bool (*shrink)(const Case& single, const Offer& offer) = nullptr;
};

// match.cpp
extern const Operation kFirstMatch;
extern const Operation kTest;
extern const Operation kWholeMatch;
extern const Operation kPrefixMatch;
extern const Operation kRegionMatch;
extern const Operation kLastMatch;
extern const Operation kNamedGroups;
extern const Operation kPrefilter;
// all.cpp
extern const Operation kAllMatches;
extern const Operation kMatchEnds;
extern const Operation kPatternSet;
// replace.cpp, split.cpp and partial.cpp
extern const Operation kReplace;
extern const Operation kSplit;
extern const Operation kPartialMatch;
// For search tools, which also have `replace`: search.cpp, files.cpp and boolean.cpp
extern const Operation kSpans;
extern const Operation kCount;
extern const Operation kContext;
extern const Operation kFiles;
extern const Operation kBoolean;

inline constexpr std::array kOperations{&kFirstMatch,  &kAllMatches,  &kTest,         &kWholeMatch,
                                        &kPrefixMatch, &kRegionMatch, &kLastMatch,    &kNamedGroups,
                                        &kReplace,     &kSplit,       &kPartialMatch, &kPatternSet,
                                        &kMatchEnds,   &kPrefilter,   &kSpans,        &kCount,
                                        &kContext,     &kFiles,       &kBoolean};

using Operations = std::vector<const Operation*>;

// Null if there is no such operation.
const Operation* operation_named(std::string_view name);
// Whether this is the name of an operation, or of an option of one.
bool belongs_to_an_operation(std::string_view flag);

// For operations that read groups: puts a part of the pattern in a group, with a name if `named`.
void add_group(Query& query, const DialectPair& dialects, const Draw& draw, bool named);
// For operations that are built on a search: offers that search alone.
bool offer_the_search(const Case& single, const Offer& offer);

}  // namespace harness
