// Oniguruma, in its default syntax.
#include <oniguruma.h>

#include <numeric>
#include <stdexcept>

#include "call.hpp"

namespace harness::plugin {
namespace {

// This syntax is always multi-line, so asking for that changes nothing.
enum Flag : uint8_t {
  kIgnoreCase,
  kMultiline,
  kDotall,
  kExtended,
  kUtf,
  kAnchored,
  kPrefix,
  kLast
};
constexpr auto kFlagNames = std::to_array<const char*>(
    {"ignore-case", "multiline", "dotall", "extended", "utf", "anchored", "prefix", "last",
     "region", "names", "all", "with-groups", "set", nullptr});

// A catastrophic pattern gives up within a few milliseconds.
constexpr unsigned kRetryLimit = 100'000;
constexpr unsigned kStackLimit = 100'000;

const OnigUChar* bytes(std::string_view text) {
  return reinterpret_cast<const OnigUChar*>(text.data());
}

void free_region(OnigRegion* region) { onig_region_free(region, /*free_self=*/1); }

bool is_limit(int code) {
  switch (code) {
    case ONIGERR_MEMORY:
    case ONIGERR_TOO_MANY_CAPTURES:
    case ONIGERR_TOO_MANY_MULTI_BYTE_RANGES:
    case ONIGERR_MATCH_STACK_LIMIT_OVER:
    case ONIGERR_PARSE_DEPTH_LIMIT_OVER:
    case ONIGERR_RETRY_LIMIT_IN_MATCH_OVER:
    case ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER:
    case ONIGERR_SUBEXP_CALL_LIMIT_IN_SEARCH_OVER: return true;
    default: return false;
  }
}

int report(int code, OnigErrorInfo info, harness_error& error) {
  std::array<OnigUChar, ONIG_MAX_ERROR_MESSAGE_LEN> message{};
  onig_error_code_to_str(message.data(), code, &info);
  return fail(error, is_limit(code) ? HARNESS_LIMIT : HARNESS_ERROR, std::to_string(-code),
              reinterpret_cast<const char*>(message.data()));
}

class Oniguruma {
 public:
  // onig_end is never called: it would tear the library down under a second handle.
  Oniguruma(const char* const* /*arguments*/, harness_build& build) {
    std::array<OnigEncoding, 2> encodings{ONIG_ENCODING_ASCII, ONIG_ENCODING_UTF8};
    if (onig_initialize(encodings.data(), encodings.size()) != ONIG_NORMAL) {
      throw std::runtime_error("onig_initialize failed");
    }
    region_.reset(onig_region_new());
    limits_.reset(onig_new_match_param());
    if (!region_ || !limits_) throw std::bad_alloc();
    onig_set_retry_limit_in_match_of_match_param(limits_.get(), kRetryLimit);
    onig_set_retry_limit_in_search_of_match_param(limits_.get(), kRetryLimit);
    onig_set_match_stack_limit_size_of_match_param(limits_.get(), kStackLimit);
    // The iterator and a set take only the library's own limits.
    onig_set_retry_limit_in_match(kRetryLimit);
    onig_set_retry_limit_in_search(kRetryLimit);
    onig_set_match_stack_limit_size(kStackLimit);
#if ONIGURUMA_VERSION_INT >= 60908
    // Past this limit, which doc/API gives as 24, a call fails and no error says so.
    onig_set_subexp_call_max_nest_level(kStackLimit);
#endif
    build = {onig_version(), detect_unicode(*this, R"(\p{L})", 1U << kUtf), file_.c_str(),
             kFlagNames.data()};
  }

  int compile(std::string_view pattern, uint64_t flags, harness_error& error) {
    options_ = ONIG_OPTION_NONE;
    if (has(flags, kIgnoreCase)) options_ |= ONIG_OPTION_IGNORECASE;
    if (has(flags, kDotall)) options_ |= ONIG_OPTION_MULTILINE;  // Ruby's name for it
    if (has(flags, kExtended)) options_ |= ONIG_OPTION_EXTEND;
    // The ASCII encoding takes any byte, and like PCRE2 classifies none above 127.
    encoding_ = has(flags, kUtf) ? ONIG_ENCODING_UTF8 : ONIG_ENCODING_ASCII;
    anchored_ = has(flags, kAnchored) || has(flags, kPrefix);
    backwards_ = has(flags, kLast);
    regexes_.clear();
    return add_pattern(pattern, error);
  }

  int add_pattern(std::string_view pattern, harness_error& error) {
    OnigRegex regex = nullptr;
    OnigErrorInfo info{};
    const int code = onig_new(&regex, bytes(pattern), bytes(pattern) + pattern.size(), options_,
                              encoding_, ONIG_SYNTAX_DEFAULT, &info);
    regexes_.emplace_back(regex);
    return code == ONIG_NORMAL ? HARNESS_COMPILED : report(code, info, error);
  }

  int match(std::string_view subject, size_t start, Spans& spans, harness_error& error) {
    const OnigUChar* begin = bytes(subject);
    const OnigUChar* end = begin + subject.size();
    if (!can_search(subject) || (anchored_ && backwards_)) return HARNESS_UNSUPPORTED;
    OnigRegex regex = regexes_.front().get();
    const int code =
        anchored_ ? onig_match_with_param(regex, begin, end, begin + start, region_.get(),
                                          ONIG_OPTION_NONE, limits_.get())
                  : onig_search_with_param(regex, begin, end, backwards_ ? end : begin + start,
                                           backwards_ ? begin : end, region_.get(),
                                           ONIG_OPTION_NONE, limits_.get());
    if (code == ONIG_MISMATCH) return HARNESS_NO_MATCH;
    return code < 0 ? report(code, {}, error) : add_groups(*region_, spans);
  }

  int ask(Call& call) {
    if (call.is("all") || call.is("set")) {
      if (!can_search(call.subject) || anchored_ || call.question.start > 0)
        return HARNESS_UNSUPPORTED;
      const int code = call.is("all") ? scan(call) : match_set(call);
      return code < ONIG_MISMATCH ? report(code, {}, call.error) : HARNESS_ANSWERED;
    }
    return call.add_first_match(*this, [&](std::string_view name) {
      return onig_name_to_backref_number(regexes_.front().get(), bytes(name),
                                         bytes(name) + name.size(), region_.get());
    });
  }

 private:
  // The API forbids searching text that is invalid in the pattern's encoding. Oniguruma's own
  // validator accepts the byte ff, overlong forms and surrogates, so use ours.
  [[nodiscard]] bool can_search(std::string_view subject) const {
    return encoding_ != ONIG_ENCODING_UTF8 || is_well_formed(subject);
  }

  // An unset group is already -1, -1.
  static int add_groups(const OnigRegion& region, Spans& spans) {
    for (int i = 0; i < region.num_regs; ++i) spans.add(region.beg[i], region.end[i]);
    return spans.count();
  }

  int scan(Call& call) {
    const auto note = [](int /*count*/, int /*start*/, OnigRegion* region, void* noting) {
      static_cast<Call*>(noting)->add_match(
          [&](Spans& spans) { return add_groups(*region, spans); });
      return 0;
    };
    return onig_scan(regexes_.front().get(), bytes(call.subject),
                     bytes(call.subject) + call.subject.size(), region_.get(), ONIG_OPTION_NONE,
                     note, &call);
  }

  // A set gives only the pattern that matches first, so that one is taken out until none is left.
  int match_set(Call& call) {
    const OnigUChar* begin = bytes(call.subject);
    const OnigUChar* end = begin + call.subject.size();
    std::vector<size_t> left(regexes_.size());
    std::ranges::iota(left, 0);
    while (!left.empty()) {
      OnigRegSet* set = nullptr;
      int found = onig_regset_new(&set, 0, nullptr);
      if (found != ONIG_NORMAL) return found;
      for (const size_t number : left) onig_regset_add(set, regexes_[number].get());
      int start = 0;
      found = onig_regset_search(set, begin, end, begin, end, ONIG_REGSET_POSITION_LEAD,
                                 ONIG_OPTION_NONE, &start);
      // The set would free the patterns that are still in it.
      for (int last = onig_regset_number_of_regex(set); last-- > 0;)
        onig_regset_replace(set, last, nullptr);
      onig_regset_free(set);
      if (found < 0) return found;
      call.add_number(left[static_cast<size_t>(found)]);
      left.erase(left.begin() + found);
    }
    return ONIG_NORMAL;
  }

  std::string file_ = library_of(&onig_new);
  Handle<OnigRegion, free_region> region_;
  Handle<OnigMatchParam, onig_free_match_param> limits_;
  std::vector<Handle<OnigRegexType, onig_free>> regexes_;
  OnigOptionType options_ = ONIG_OPTION_NONE;
  OnigEncoding encoding_ = ONIG_ENCODING_ASCII;
  bool anchored_ = false;
  bool backwards_ = false;
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::Oniguruma)
HARNESS_OPERATIONS(harness::plugin::Oniguruma)
HARNESS_SETS(harness::plugin::Oniguruma)
