// What every bundled plugin shares. A plugin is a class with these three members, which may throw,
// followed by HARNESS_PLUGIN(Engine) to export it through the C interface:
//
//   Engine(const char* const* arguments, harness_build& build);
//   int compile(std::string_view pattern, uint64_t flags, harness_error& error);
//   int match(std::string_view subject, size_t start, Spans& spans, harness_error& error);
#pragma once

#include <dlfcn.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "harness/plugin.h"

namespace harness::plugin {

// Owns a C handle: Handle<OnigRegexType, onig_free>.
template <class T, auto Free>
struct Deleter {
  void operator()(T* handle) const { Free(handle); }
};
template <class T, auto Free>
using Handle = std::unique_ptr<T, Deleter<T, Free>>;

// `bit` is the flag's position in harness_build::flags.
constexpr bool has(uint64_t flags, unsigned bit) { return ((flags >> bit) & 1U) != 0; }

// Fills `error`, cutting what does not fit, and returns `code`.
inline int fail(harness_error& error, int code, std::string_view type,
                std::string_view message) noexcept {
  error.type[type.copy(error.type, sizeof error.type - 1)] = '\0';
  error.message[message.copy(error.message, sizeof error.message - 1)] = '\0';
  return code;
}

// Whether the text is UTF-8. A plugin links nothing but its engine, so it has its own check.
constexpr bool is_well_formed(std::string_view text) {
  constexpr std::array<uint32_t, 5> kLeast{0, 0, 0x80, 0x800, 0x10000};
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    const auto size = static_cast<size_t>(std::countl_one(lead));
    if (size == 0) continue;
    if (size == 1 || size > 4 || size - 1 > text.size() - at) return false;
    uint32_t value = lead & (0x7fU >> size);
    for (const size_t end = at + size - 1; at < end; ++at) {
      const auto next = static_cast<unsigned char>(text[at]);
      if (std::countl_one(next) != 1) return false;
      value = value << 6U | (next & 0x3fU);
    }
    if (value < kLeast[size] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
      return false;
  }
  return true;
}

// The caller's buffer for the spans of one match. Groups that do not fit are dropped.
class Spans {
 public:
  Spans(ptrdiff_t* offsets, size_t capacity) : offsets_(offsets, 2 * capacity) {}

  void add(ptrdiff_t start, ptrdiff_t end) {
    if (used_ == offsets_.size()) return;
    offsets_[used_++] = start;
    offsets_[used_++] = end;
  }
  void add_unset() { add(-1, -1); }

  // Adds the groups of a std::match_results, or of Boost's, which has the same shape.
  template <class Results, class Iterator>
  void add_all(const Results& results, Iterator subject) {
    for (const auto& group : results) {
      group.matched ? add(group.first - subject, group.second - subject) : add_unset();
    }
  }

  // What `match` returns.
  [[nodiscard]] int count() const { return static_cast<int>(used_ / 2); }

 private:
  std::span<ptrdiff_t> offsets_;
  size_t used_ = 0;
};

// The file that really holds `symbol`, with links resolved: the loader may have picked another
// build than the one linked against.
template <class T>
std::string library_of(T* symbol) {
  Dl_info info{};
  if (dladdr(reinterpret_cast<const void*>(symbol), &info) == 0 || info.dli_fname == nullptr) {
    return {};
  }
  std::error_code failure;
  const auto resolved = std::filesystem::canonical(info.dli_fname, failure);
  return failure ? info.dli_fname : resolved.string();
}

// For engines that do not state their Unicode version: the newest one whose first new letter
// matches `letter_pattern`, or null if none does.
template <class Engine>
const char* detect_unicode(Engine& engine, std::string_view letter_pattern, uint64_t flags) {
  struct Release {
    const char* version;
    const char* letter;
  };
  static constexpr std::array<Release, 10> kReleases{{
      {"17.0.0", "\U00010940"},
      {"16.0.0", "\U000105C0"},
      {"15.1.0", "\U0002EBF0"},
      {"15.0.0", "\U00011F04"},
      {"14.0.0", "\U00010570"},
      {"13.0.0", "\U00010FB0"},
      {"12.0.0", "\U00010FE0"},
      {"11.0.0", "\U00010D00"},
      {"10.0.0", "\U00011D00"},
      {"9.0.0", "\U0001E900"},
  }};
  harness_error ignored{};
  if (engine.compile(letter_pattern, flags, ignored) != HARNESS_COMPILED) return nullptr;
  for (const auto& [version, letter] : kReleases) {
    std::array<ptrdiff_t, 2> offsets{};
    Spans spans(offsets.data(), 1);
    if (engine.match(letter, 0, spans, ignored) > 0) return version;
  }
  return nullptr;
}

// An exception must not cross the C interface.
template <class Call>
int guarded(harness_error& error, Call call) noexcept {
  try {
    return call();
  } catch (const std::bad_alloc& failure) {
    return fail(error, HARNESS_LIMIT, "bad_alloc", failure.what());
  } catch (const std::exception& failure) {
    return fail(error, HARNESS_ERROR, "exception", failure.what());
  } catch (...) {
    return fail(error, HARNESS_ERROR, "exception", "not a std::exception");
  }
}

}  // namespace harness::plugin

// Defines the four exported functions. Use it once, outside any namespace.
#define HARNESS_PLUGIN(Engine)                                                                   \
  void* harness_open(const char* const* arguments, harness_build* build, harness_error* error) { \
    void* engine = nullptr;                                                                      \
    harness::plugin::guarded(*error, [&] {                                                       \
      engine = std::make_unique<Engine>(arguments, *build).release();                            \
      return 0;                                                                                  \
    });                                                                                          \
    return engine;                                                                               \
  }                                                                                              \
  int harness_compile(void* engine, const char* pattern, size_t size, uint64_t flags,            \
                      harness_error* error) {                                                    \
    return harness::plugin::guarded(*error, [&] {                                                \
      return static_cast<Engine*>(engine)->compile({pattern, size}, flags, *error);              \
    });                                                                                          \
  }                                                                                              \
  int harness_match(void* engine, const char* subject, size_t size, size_t start,                \
                    ptrdiff_t* spans, size_t capacity, harness_error* error) {                   \
    return harness::plugin::guarded(*error, [&] {                                                \
      harness::plugin::Spans room(spans, capacity);                                              \
      return static_cast<Engine*>(engine)->match({subject, size}, start, room, *error);          \
    });                                                                                          \
  }                                                                                              \
  void harness_close(void* engine) { delete static_cast<Engine*>(engine); }
