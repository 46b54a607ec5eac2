// An engine with the POSIX interface, in extended syntax. Include the library's own header first:
// each declares regex_t and the REG_ constants in its own way.
//
// `Library` supplies version(), file(), compile(), execute(), describe() and release(). Its compile
// and execute return a REG_ code, or nothing if the question cannot be put.
#pragma once

#include <clocale>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "support.hpp"

namespace harness::plugin {

using Locale = Handle<std::remove_pointer_t<locale_t>, freelocale>;

inline Locale open_locale(const std::string& name) {
  Locale locale(newlocale(LC_ALL_MASK, name.c_str(), nullptr));
  if (!locale) throw std::runtime_error("the locale " + name + " is not installed");
  return locale;
}

// These libraries take their encoding from the locale, which the host must get back unchanged.
class LocaleScope {
 public:
  explicit LocaleScope(locale_t locale) : previous_(uselocale(locale)) {}
  LocaleScope(const LocaleScope&) = delete;
  LocaleScope& operator=(const LocaleScope&) = delete;
  ~LocaleScope() { uselocale(previous_); }

 private:
  locale_t previous_;
};

template <class Library>
class Posix {
 public:
  Posix(const char* const* /*arguments*/, harness_build& build) {
    build = {version_.c_str(), detect_unicode(*this, "[[:alpha:]]", 1U << kUtf), file_.c_str(),
             kFlagNames.data()};
  }
  Posix(const Posix&) = delete;
  Posix& operator=(const Posix&) = delete;
  ~Posix() { release(); }

  int compile(std::string_view pattern, uint64_t flags, harness_error& error) {
    int options = REG_EXTENDED;
    if (has(flags, kIgnoreCase)) options |= REG_ICASE;
    if (has(flags, kMultiline)) options |= REG_NEWLINE;
    release();
    utf_ = has(flags, kUtf);

    const LocaleScope scope(locale());
    const std::optional<int> code = library_.compile(regex_, pattern, options);
    if (code != 0) return report(code, error);
    compiled_ = true;
    groups_.resize(regex_.re_nsub + 1);
    return HARNESS_COMPILED;
  }

  int match(std::string_view subject, size_t start, Spans& spans, harness_error& error) {
    const LocaleScope scope(locale());
    // POSIX defines matching only on valid characters, so invalid UTF-8 has no right answer.
    if (utf_ && !is_well_formed(subject)) return HARNESS_UNSUPPORTED;
    const std::optional<int> code = library_.execute(regex_, subject, start, groups_);
    if (code == REG_NOMATCH) return HARNESS_NO_MATCH;
    if (code != 0) return report(code, error);
    // An unset group is already -1, -1.
    for (const regmatch_t& group : groups_) spans.add(group.rm_so, group.rm_eo);
    return spans.count();
  }

 private:
  enum Flag : uint8_t { kIgnoreCase, kMultiline, kUtf };
  static constexpr std::array<const char*, 4> kFlagNames{"ignore-case", "multiline", "utf",
                                                         nullptr};

  [[nodiscard]] locale_t locale() const { return (utf_ ? utf8_locale_ : byte_locale_).get(); }

  // A regex_t that failed to compile must not be freed.
  void release() {
    if (compiled_) library_.release(regex_);
    compiled_ = false;
  }

  int report(std::optional<int> code, harness_error& error) const {
    if (!code) return HARNESS_UNSUPPORTED;
    std::array<char, sizeof error.message> message{};
    library_.describe(*code, regex_, message);
    return fail(error, *code == REG_ESPACE ? HARNESS_LIMIT : HARNESS_ERROR, std::to_string(*code),
                message.data());
  }

  Library library_;
  std::string version_ = library_.version();
  std::string file_ = library_.file();
  Locale byte_locale_ = open_locale("C");
  Locale utf8_locale_ = open_locale("C.UTF-8");
  regex_t regex_{};
  std::vector<regmatch_t> groups_;
  bool compiled_ = false;
  bool utf_ = false;
};

}  // namespace harness::plugin
