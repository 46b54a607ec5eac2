// Old characters that a release of Unicode reclassified, which their ages cannot show.
#pragma once

#include <array>
#include <string_view>

#include "support/version.hpp"

namespace harness {

// Whether a release after `version` changed the character's folding, or else its classes.
inline bool revised_after(char32_t character, const Version& version, bool folding) {
  struct Revision {
    Version release;
    bool folding;
    std::u32string_view ranges;  // each as its first and last
  };
  static const std::array kRevisions{
      Revision{{14}, false, U"\u1734\u1734"},
      Revision{{15},
               false,
               U"\u0c04\u0c04\u0f82\u0f83\u10fc\u10fc\ua7f2\ua7f4\uab69\uab69\U00011080\U00011081"},
      Revision{{15, 1}, true, U"\u0390\u0390\u03b0\u03b0\u1fd3\u1fd3\u1fe3\u1fe3\ufb05\ufb06"},
      Revision{{16}, false, U"\u0363\u036f\u1dd3\u1de6\U0001171e\U0001171e"},
      Revision{{17}, false, U"\u0295\u0295"}};
  for (const Revision& revision : kRevisions) {
    for (size_t i = 0; revision.folding == folding && i < revision.ranges.size(); i += 2) {
      if (revision.ranges[i] <= character && character <= revision.ranges[i + 1] &&
          version < revision.release)
        return true;
    }
  }
  return false;
}

}  // namespace harness
