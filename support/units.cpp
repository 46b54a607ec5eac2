#include "support/units.hpp"

namespace harness {

Ruler::Ruler(std::string_view text, Unit unit, bool surrogates) : bytes_(text.size()) {
  if (unit == Unit::kBytes || is_ascii(text)) return;
  for (std::string_view rest = text; !rest.empty();) {
    starts_.push_back(std::ssize(text) - std::ssize(rest));
    const char32_t character = surrogates ? take_wtf8(rest) : take_character(rest);
    if (unit == Unit::kCodeUnits && character > 0xffff && !is_stray(character))
      starts_.push_back(starts_.back() + 2);
  }
}

int64_t Ruler::in_bytes(int64_t position) const {
  if (position < 0 || starts_.empty()) return position;
  if (position < std::ssize(starts_)) return starts_[static_cast<size_t>(position)];
  return static_cast<int64_t>(bytes_) +
         std::min<int64_t>(position - std::ssize(starts_), INT32_MAX);
}

}  // namespace harness
