// Positions in a text, as engines that do not count bytes give them.
#pragma once

#include "support/text.hpp"

namespace harness {

enum class Unit : uint8_t { kBytes, kCharacters, kCodeUnits };

// As descriptions and probes name them, in the order of Unit.
inline const Strings kUnitNames{"bytes", "characters", "utf-16"};
// The name must be one of those.
inline Unit unit_named(std::string_view name) {
  return static_cast<Unit>(std::ranges::find(kUnitNames, name) - kUnitNames.begin());
}

// Converts between the bytes of one text and some unit.
class Ruler {
 public:
  // With `surrogates`, the text is WTF-8. Otherwise each byte of a surrogate is a character.
  Ruler(std::string_view text, Unit unit, bool surrogates);

  // The length of the text, in units.
  [[nodiscard]] size_t size() const { return starts_.empty() ? bytes_ : starts_.size(); }
  // A position before the start or past the end stays so, and one inside a surrogate pair stays
  // inside its character.
  [[nodiscard]] int64_t in_bytes(int64_t position) const;

 private:
  size_t bytes_;
  std::vector<int64_t> starts_;  // of each unit; empty if each is one byte
};

}  // namespace harness
