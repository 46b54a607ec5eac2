// The first match with its groups, or from a search tool the matching lines.
#include "model/case.hpp"

namespace harness {
namespace {

std::optional<Kind> compare_match(const Answer& engine, const Answer& reference, Keeps keeps) {
  if (engine == reference) return std::nullopt;
  if (engine.spans().empty())
    return std::ranges::includes(engine.lines(), reference.lines()) ? Kind::kExtra : Kind::kMiss;
  const Span ours = engine.spans().front();
  const Span theirs = reference.spans().front();
  if (ours.start != theirs.start || (keeps != Keeps::kStart && ours.end != theirs.end))
    return Kind::kSpan;
  return keeps == Keeps::kCaptures ? std::optional(Kind::kCapture) : std::nullopt;
}

}  // namespace

const Operation kFirstMatch{.name = "match",
                            .generate = [](Query&, const Draw&) { return true; },
                            .compare = compare_match,
                            .shrink = [](const Case&, const Offer&) { return false; }};

}  // namespace harness
