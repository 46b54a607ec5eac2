// TRE, matching exactly. It has no match limit to set.
#include <tre/tre.h>

#include "posix.hpp"

namespace harness::plugin {
namespace {

struct Tre {
  static std::string version() {
    const char* version = TRE_VERSION;
    tre_config(TRE_CONFIG_VERSION, static_cast<void*>(&version));
    return version;
  }
  static std::string file() { return library_of(&tre_regncomp); }

  static std::optional<int> compile(regex_t& regex, std::string_view pattern, int options) {
    return tre_regncomp(&regex, pattern.data(), pattern.size(), options);
  }

  static std::optional<int> execute(const regex_t& regex, std::string_view subject, size_t start,
                                    std::span<regmatch_t> groups) {
    // TRE has no start offset. REG_NOTBOL would handle ^, but \b could not see the earlier text.
    if (start != 0) return std::nullopt;
    return tre_regnexec(&regex, subject.data(), subject.size(), groups.size(), groups.data(), 0);
  }

  static void describe(int code, const regex_t& regex, std::span<char> message) {
    tre_regerror(code, &regex, message.data(), message.size());
  }

  static void release(regex_t& regex) { tre_regfree(&regex); }
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::Posix<harness::plugin::Tre>)
