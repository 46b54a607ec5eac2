// What a query asks of an engine. Each operation is one file in this folder, with its generator,
// its comparison and its shrinking pass. To add one, write that file, name it at the end of this
// one, and answer it in each adapter that can. A dialect that has it lists its name among its
// `flags`.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "model/answer.hpp"

namespace harness {

struct Case;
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

struct Operation {
  // Stored cases, features and the probe protocol have no field for the operation. There, any but
  // `match` is a flag of this name.
  std::string_view name;
  // Draws whether a new query uses this operation and, if so, whatever else the operation needs.
  bool (*generate)(Query& query, const Draw& draw);
  // Compares two answers that both say where they match. Gives nothing if they agree.
  std::optional<Kind> (*compare)(const Answer& engine, const Answer& reference, Keeps keeps);
  // Offers simpler ways to ask for the same thing.
  bool (*shrink)(const Case& single, const Offer& offer);
};

extern const Operation kFirstMatch;
extern const Operation kAllMatches;

// A new query gets the first operation whose `generate` returns true, so kFirstMatch stays last.
inline constexpr std::array kOperations{&kAllMatches, &kFirstMatch};

}  // namespace harness
