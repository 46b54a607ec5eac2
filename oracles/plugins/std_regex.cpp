// The standard library's std::regex, in its ECMAScript syntax, on bytes.
#include <iterator>
#include <regex>

#include "call.hpp"

namespace harness::plugin {
namespace {

namespace constants = std::regex_constants;

enum Flag : uint8_t { kIgnoreCase, kMultiline, kAnchored, kPrefix, kWhole };
constexpr auto kFlagNames =
    std::to_array<const char*>({"ignore-case", "multiline", "anchored", "prefix", "whole", "region",
                                "all", "with-groups", "replace", nullptr});

#ifdef _LIBCPP_VERSION
constexpr int kRelease = _LIBCPP_VERSION;
#else
constexpr int kRelease = _GLIBCXX_RELEASE;
#endif

// A catastrophic pattern gives up within a few milliseconds.
constexpr int kStepLimit = 300'000;

// A position in the subject. libstdc++ has no match limit, but it compares positions at every step,
// so counting the comparisons supplies one without changing what the matcher does.
class Cursor {
 public:
  using iterator_category = std::bidirectional_iterator_tag;
  using value_type = char;
  using difference_type = ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  Cursor() = default;
  Cursor(const char* position, int* steps) : position_(position), steps_(steps) {}

  reference operator*() const { return *position_; }
  Cursor& operator++() { return *this = {position_ + 1, steps_}; }
  Cursor& operator--() { return *this = {position_ - 1, steps_}; }
  Cursor operator++(int) { return {position_++, steps_}; }
  Cursor operator--(int) { return {position_--, steps_}; }
  ptrdiff_t operator-(const char* origin) const { return position_ - origin; }

  bool operator==(const Cursor& other) const {
    if (steps_ != nullptr && ++*steps_ > kStepLimit) {
      throw std::regex_error(constants::error_complexity);
    }
    return position_ == other.position_;
  }

 private:
  const char* position_ = nullptr;
  int* steps_ = nullptr;
};

int report(const std::regex_error& failure, harness_error& error) {
  const auto code = failure.code();
  const bool limit = code == constants::error_space || code == constants::error_complexity ||
                     code == constants::error_stack;
  return fail(error, limit ? HARNESS_LIMIT : HARNESS_ERROR, std::to_string(code), failure.what());
}

class StdRegex {
 public:
  StdRegex(const char* const* /*arguments*/, harness_build& build) {
    build = {version_.c_str(), nullptr, nullptr, kFlagNames.data()};
  }

  int compile(std::string_view pattern, uint64_t flags, harness_error& error) {
    auto options = constants::ECMAScript;
    if (has(flags, kIgnoreCase)) options |= constants::icase;
    if (has(flags, kMultiline)) options |= constants::multiline;
    whole_ = has(flags, kWhole);
    mode_ = has(flags, kAnchored) || has(flags, kPrefix) ? constants::match_continuous
                                                         : constants::match_default;
    try {
      regex_.assign(pattern.data(), pattern.size(), options);
      return HARNESS_COMPILED;
    } catch (const std::regex_error& failure) {
      return report(failure, error);
    }
  }

  int match(std::string_view subject, size_t start, Spans& spans, harness_error& error) {
    int steps = 0;
    const Cursor from(subject.data() + start, &steps);
    const Cursor end(subject.data() + subject.size(), &steps);
    const auto mode = mode_from(start);
    std::match_results<Cursor> groups;
    try {
      if (whole_ ? !std::regex_match(from, end, groups, regex_, mode)
                 : !std::regex_search(from, end, groups, regex_, mode))
        return HARNESS_NO_MATCH;
    } catch (const std::regex_error& failure) {
      return report(failure, error);
    }
    spans.add_all(groups, subject.data());
    return spans.count();
  }

  int ask(Call& call) {
    if (!call.is("all") && !call.is("replace")) return call.add_first_match(*this);
    int steps = 0;
    const Cursor from(call.subject.data() + call.question.start, &steps);
    const Cursor end(call.subject.data() + call.subject.size(), &steps);
    const auto mode = mode_from(call.question.start);
    try {
      if (call.is("replace")) {
        std::string text;
        std::regex_replace(
            std::back_inserter(text), from, end, regex_, std::string(call.replacement),
            call.question.replace_all != 0 ? mode : mode | constants::format_first_only);
        call.add_text(text);
      } else {
        std::for_each(std::regex_iterator<Cursor>(from, end, regex_, mode), {},
                      [&](const auto& groups) {
                        call.add_match([&](Spans& spans) {
                          return spans.add_all(groups, call.subject.data()), spans.count();
                        });
                      });
      }
    } catch (const std::regex_error& failure) {
      return report(failure, call.error);
    }
    return HARNESS_ANSWERED;
  }

 private:
  // With no lookbehind in this syntax, one earlier character is all that an assertion can see.
  [[nodiscard]] constants::match_flag_type mode_from(size_t start) const {
    return start == 0 ? mode_ : mode_ | constants::match_prev_avail;
  }

  bool whole_ = false;
  std::string version_ = std::to_string(kRelease);
  std::regex regex_;
  constants::match_flag_type mode_ = constants::match_default;
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::StdRegex)
HARNESS_OPERATIONS(harness::plugin::StdRegex)
