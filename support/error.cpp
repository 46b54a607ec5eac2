#include "support/error.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "support/text.hpp"

namespace harness {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, replaced}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view word, std::span<const std::string> choices) {
  const auto distance = [&](const std::string& choice) { return edit_distance(word, choice); };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest == choices.end()) return "there are none";
  if (distance(*nearest) <= std::max<size_t>(2, word.size() / 3)) {
    return fmt::format("did you mean `{}`?", *nearest);
  }
  return "use one of: " + join(choices, ", ");
}

}  // namespace harness
