// The first match with its groups, or from a search tool the matching lines; and the calls that
// reach the same match by another path through an engine.
#include "model/dialect/dialect_pair.hpp"

namespace harness {
namespace {

void generate_region(Case& drawn, const DialectPair& /*dialects*/, const Draw& draw) {
  drawn.query.limit = 1 + draw(2);
}

bool shrink_region(const Case& single, const Offer& offer) {
  if (single.query.limit == 0) return false;
  Case wider = single;
  --wider.query.limit;
  return offer(std::move(wider));
}

void generate_names(Case& drawn, const DialectPair& dialects, const Draw& draw) {
  for (uint32_t left = 1 + draw(2); left > 0; --left) add_group(drawn.query, dialects, draw, true);
}

}  // namespace

std::optional<Kind> compare_first_match(const Answer& engine, const Answer& reference,
                                        Keeps keeps) {
  if (engine == reference) return std::nullopt;
  if (engine.spans().empty())
    return std::ranges::includes(engine.lines(), reference.lines()) ? Kind::kExtra : Kind::kMiss;
  const Span ours = engine.spans().front();
  const Span theirs = reference.spans().front();
  if (ours.start != theirs.start || (keeps != Keeps::kStart && ours.end != theirs.end))
    return Kind::kSpan;
  return keeps == Keeps::kCaptures ? std::optional(Kind::kCapture) : std::nullopt;
}

const Operation kFirstMatch{.name = "match", .weight = 72, .complexity = 0};
// Only whether there is a match.
const Operation kTest{.name = "test", .weight = 2};
// A match from the start offset to the end of the subject.
const Operation kWholeMatch{.name = "whole", .weight = 2};
// A match that begins at the start offset.
const Operation kPrefixMatch{.name = "prefix", .weight = 1};
// The first match in all but the last `limit` characters.
const Operation kRegionMatch{
    .name = "region", .weight = 1, .generate = generate_region, .shrink = shrink_region};
// The match that starts last, as a backward search finds it.
const Operation kLastMatch{.name = "last", .weight = 2, .takes_offset = false};
// The first match, and then each named group, looked up by its name.
const Operation kNamedGroups{.name = "names", .weight = 1, .generate = generate_names};
// Whether the whole subject may match, by a quick test that may say yes too often.
const Operation kPrefilter{
    .name = "prefilter", .weight = 3, .complexity = 2, .takes_offset = false};

}  // namespace harness
