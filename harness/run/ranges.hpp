// A set of case numbers. Tasks finish almost in order, so it stays a few ranges long.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace harness {

struct Ranges {
  std::map<uint64_t, uint64_t> ends;  // each range's end, by its beginning; no two ranges touch

  void add(uint64_t begin, uint64_t end) {
    auto next = ends.upper_bound(begin);
    if (next != ends.begin() && std::prev(next)->second >= begin) begin = (--next)->first;
    for (; next != ends.end() && next->first <= end; next = ends.erase(next))
      end = std::max(end, next->second);
    ends.emplace(begin, end);
  }
  [[nodiscard]] bool holds(uint64_t number) const {
    const auto next = ends.upper_bound(number);
    return next != ends.begin() && std::prev(next)->second > number;
  }
  // The first later number for which `holds` gives the other answer.
  [[nodiscard]] uint64_t next_change(uint64_t number) const {
    const auto next = ends.upper_bound(number);
    return holds(number) ? std::prev(next)->second : next == ends.end() ? UINT64_MAX : next->first;
  }
};

}  // namespace harness
