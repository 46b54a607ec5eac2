// The pieces of a subject between its matches, and at most `limit` of them if that is not 0.
#include "model/dialect/dialect_pair.hpp"

namespace harness {
namespace {

// Not every engine can be asked for one piece.
constexpr uint64_t kLeastLimit = 2;

void generate_split(Case& drawn, const DialectPair& dialects, const Draw& draw) {
  if (draw(3) == 0) drawn.query.limit = kLeastLimit + draw(3);
  if (draw(4) == 0) add_group(drawn.query, dialects, draw, false);
}

bool shrink_split(const Case& single, const Offer& offer) {
  for (const uint64_t limit : {uint64_t{0}, kLeastLimit}) {
    Case simpler = single;
    simpler.query.limit = limit;
    if (offer(std::move(simpler))) return true;
  }
  return offer_the_search(single, offer);
}

}  // namespace

const Operation kSplit{.name = "split",
                       .weight = 3,
                       .complexity = 2,
                       .takes_offset = false,
                       .generate = generate_split,
                       .compare = compare_output,
                       .shrink = shrink_split};

}  // namespace harness
