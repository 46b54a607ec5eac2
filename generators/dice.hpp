// The fast stream (SplitMix64), for the many small choices in patterns and texts. RapidCheck's
// Random hashes a block for each four numbers, so it draws only a case's outline and the seed of
// this. Draw once per statement: compilers evaluate arguments in different orders.
#pragma once

#include <rapidcheck/Random.h>

#include <cstdint>
#include <iterator>

namespace harness {

class Dice {
 public:
  explicit Dice(rc::Random random) : state_(random.next()) {}

  [[gnu::always_inline]] uint32_t below(size_t bound) {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111eb;
    return static_cast<uint32_t>(((mixed >> 32U) * bound) >> 32U);
  }
  // A number from `least` to `most`, both included.
  uint32_t between(size_t least, size_t most) {
    return static_cast<uint32_t>(least) + below(most - least + 1);
  }
  bool one_in(size_t odds) { return below(odds) == 0; }
  // A number below the bound. Small ones are the likelier.
  uint32_t skewed(size_t bound) { return below(below(bound) + 1); }

  template <typename Range>
  const auto& pick(const Range& range) {
    return range[below(std::size(range))];
  }

 private:
  uint64_t state_;
};

}  // namespace harness
