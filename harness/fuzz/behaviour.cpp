#include "harness/fuzz/behaviour.hpp"

namespace harness {
namespace {

// Hashes an error message by its first 20 letters only, since the rest often quotes the pattern.
uint64_t wording_of(const Answer& answer) {
  std::string letters;
  for (const char byte : answer.message) {
    if (isalpha(static_cast<unsigned char>(byte)) != 0 && letters.size() < 20) letters += byte;
  }
  return digest(letters) % 512;
}

}  // namespace

void record_behaviour(const Query& query, const Reply& reply, std::span<uint8_t> counters) {
  // Cases near a crash or a hang are slow, and tell nothing new.
  if (std::ranges::any_of(reply, [](const Answer& answer) {
        return answer.gave_up() || answer.is(Reason::kCrash) || answer.is(Reason::kUnsupported);
      }))
    return;
  const auto matched = static_cast<size_t>(std::ranges::count_if(reply, &Answer::matched));
  const uint64_t outcome = !reply.front().decided() ? 0
                           : matched == 0           ? 1
                           : matched < reply.size() ? 2
                                                    : 3;
  const auto set = [&](uint64_t first, uint64_t second) {
    const uint64_t mixed = ((first * 1024 + second) * 4 + outcome) * 0x9e3779b97f4a7c15;
    counters[(mixed >> 32U) % counters.size()] = 1;
  };
  if (outcome == 0) return set(kConstructs.size(), wording_of(reply.front()));
  const Flags options = query.options();
  for (const Node& pattern : query.patterns) {
    walk(pattern, [&](const Node& node) {
      const size_t construct = index(node.construct);
      set(construct, kConstructs.size() + node.spelling);
      for (const Node& child : node.children) set(construct, index(child.construct));
      for (const std::string& flag : options.names()) set(digest(flag), construct);
    });
  }
}

}  // namespace harness
