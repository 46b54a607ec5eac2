#include "oracles/spec/equivalents.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "oracles/spec/result.hpp"
#include "support/text.hpp"

namespace harness::spec {

void require_no_equivalents(std::u32string_view text) {
  const std::string bytes = encode(text);
  if (is_ascii(bytes)) return;
  for (const auto form : {UTF8PROC_COMPOSE, UTF8PROC_DECOMPOSE}) {
    utf8proc_uint8_t* mapped = nullptr;
    const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()),
                                   std::ssize(bytes), &mapped, form);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
    if (size < 0 ||
        bytes != std::string_view(reinterpret_cast<const char*>(mapped), static_cast<size_t>(size)))
      abstain("canonical equivalents are not modelled");
  }
}

}  // namespace harness::spec
