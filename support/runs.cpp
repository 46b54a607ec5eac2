#include "support/runs.hpp"

namespace harness {

std::vector<Run> runs_of(std::string_view bytes) {
  constexpr size_t kLongestToken = 32;
  constexpr size_t kFewestCopies = 20;
  const std::u32string text = decode(bytes);
  std::vector<Run> runs;
  size_t done = 0;
  const auto add_up_to = [&](size_t end) {
    if (end > done) runs.push_back({encode(text.substr(done, end - done))});
  };
  for (size_t at = 0; at < text.size(); at = std::max(at + 1, done)) {
    // The token that covers the most: a line of 31 tildes, and not the tilde.
    size_t best = 0;
    size_t covered = 0;
    for (size_t size = 1; size <= kLongestToken; ++size) {
      size_t end = at + size;
      while (end < text.size() && text[end] == text[end - size]) ++end;
      const size_t copies = (end - at) / size;
      if (copies < kFewestCopies || copies * size <= covered) continue;
      best = size;
      covered = copies * size;
    }
    if (best == 0) continue;
    add_up_to(at);
    runs.push_back({encode(text.substr(at, best)), covered / best});
    done = at + covered;
  }
  add_up_to(text.size());
  return runs;
}

}  // namespace harness
