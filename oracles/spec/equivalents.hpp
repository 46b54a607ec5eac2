// Canonical equivalence is not modelled. It changes nothing for a text that can be written in only
// one way, so the specification answers there.
#pragma once

#include <string_view>

namespace harness::spec {

// Abstains unless the text is in both NFC and NFD.
void require_no_equivalents(std::u32string_view text);

}  // namespace harness::spec
