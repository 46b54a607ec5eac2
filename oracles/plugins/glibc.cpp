// The GNU C library's regcomp and regexec. It has no match limit to set.
#include <gnu/lib-names.h>
#include <gnu/libc-version.h>
#include <regex.h>

#include "posix.hpp"

namespace harness::plugin {
namespace {

class Glibc {
 public:
  static std::string version() { return gnu_get_libc_version(); }
  [[nodiscard]] std::string file() const { return library_of(regcomp_); }

  std::optional<int> compile(regex_t& regex, std::string_view pattern, int options) const {
    if (pattern.find('\0') != std::string_view::npos) return std::nullopt;
    return regcomp_(&regex, pattern.data(), options);
  }

  // With REG_STARTEND, glibc reads past a NUL and still sees the text before the start.
  std::optional<int> execute(const regex_t& regex, std::string_view subject, size_t start,
                             std::span<regmatch_t> groups) const {
    groups[0] = {static_cast<regoff_t>(start), static_cast<regoff_t>(subject.size())};
    return regexec_(&regex, subject.data(), groups.size(), groups.data(), REG_STARTEND);
  }

  void describe(int code, const regex_t& regex, std::span<char> message) const {
    regerror_(code, &regex, message.data(), message.size());
  }

  void release(regex_t& regex) const { regfree_(&regex); }

 private:
  // Oniguruma exports the same names, and would silently answer in glibc's place if the process
  // had loaded it first. So they are looked up in libc itself.
  template <class Function>
  Function find(const char* name) const {
    void* symbol = libc_ ? dlsym(libc_.get(), name) : nullptr;
    if (symbol == nullptr) throw std::runtime_error(std::string(name) + " is not in " LIBC_SO);
    return reinterpret_cast<Function>(symbol);
  }

  Handle<void, dlclose> libc_{dlopen(LIBC_SO, RTLD_NOW | RTLD_NOLOAD)};
  decltype(&regcomp) regcomp_ = find<decltype(regcomp_)>("regcomp");
  decltype(&regexec) regexec_ = find<decltype(regexec_)>("regexec");
  decltype(&regerror) regerror_ = find<decltype(regerror_)>("regerror");
  decltype(&regfree) regfree_ = find<decltype(regfree_)>("regfree");
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::Posix<harness::plugin::Glibc>)
