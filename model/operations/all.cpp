// The operations that list what matches: every match from left to right, every place where a match
// ends, and every pattern of a set that has a match.
#include <ranges>

#include "model/case.hpp"

namespace harness {
namespace {

// If the first match may end in different places, later ones may differ too, so ignore them.
std::optional<Kind> compare_all(const Answer& engine, const Answer& reference, Keeps keeps) {
  if (engine == reference) return std::nullopt;
  const auto matches = [](const Answer& answer) {
    return answer.spans() | std::views::stride(answer.as<Matches>()->stride);
  };
  const bool agree = keeps == Keeps::kStart
                         ? engine.spans()[0].start == reference.spans()[0].start
                         : std::ranges::equal(matches(engine), matches(reference));
  if (!agree) return Kind::kSpan;
  return keeps == Keeps::kCaptures ? std::optional(Kind::kCapture) : std::nullopt;
}

// A later match is the first one from some offset: the second `a` of "aa" is the first from 1.
bool shrink_all(const Case& single, const Offer& offer) {
  const std::string& subject = single.text().content;
  for (size_t offset = 1; offset <= std::min<size_t>(subject.size(), 8); ++offset) {
    Case first = single;
    first.query.ask(kFirstMatch);
    first.query.offset = offset;
    if (!is_continuation(subject[offset]) && offer(std::move(first))) return true;
  }
  return false;
}

std::optional<Kind> compare_numbers(const Answer& engine, const Answer& reference,
                                    Keeps /*keeps*/) {
  if (engine == reference) return std::nullopt;
  return std::ranges::includes(engine.as<Numbers>()->items, reference.as<Numbers>()->items)
             ? Kind::kExtra
             : Kind::kMiss;
}

void generate_ends(Case& drawn, const DialectPair& /*dialects*/, const Draw& draw) {
  if (drawn.query.flags.has(kStreamed)) drawn.query.limit = 1 + draw(1 + draw(8));
}

bool shrink_ends(const Case& single, const Offer& offer) {
  Case simpler = single;
  simpler.query.limit = single.query.flags.has(kStreamed) ? 1 : 0;
  return offer(std::move(simpler));
}

}  // namespace

const Operation kAllMatches{.name = "all",
                            .weight = 5,
                            .options = {kWithGroups},
                            .compare = compare_all,
                            .shrink = shrink_all};

// With its option, the subject is fed to the engine `limit` bytes at a time.
const Operation kMatchEnds{.name = "ends",
                           .weight = 72,
                           .takes_offset = false,
                           .options = {kStreamed},
                           .generate = generate_ends,
                           .compare = compare_numbers,
                           .shrink = shrink_ends};

const Operation kPatternSet{.name = "set",
                            .weight = 5,
                            .complexity = 2,
                            .takes_offset = false,
                            .takes_several = true,
                            .compare = compare_numbers};

}  // namespace harness
