// Oniguruma, in its default syntax.
#include <oniguruma.h>

#include <stdexcept>

#include "support.hpp"

namespace harness::plugin {
namespace {

// This syntax is always multi-line, so asking for that changes nothing.
enum Flag : uint8_t { kIgnoreCase, kMultiline, kDotall, kExtended, kUtf, kAnchored };
constexpr std::array<const char*, 7> kFlagNames{"ignore-case", "multiline", "dotall", "extended",
                                                "utf",         "anchored",  nullptr};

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
#if ONIGURUMA_VERSION_INT >= 60908
    // Past this limit, which doc/API gives as 24, a call fails and no error says so.
    onig_set_subexp_call_max_nest_level(kStackLimit);
#endif
    build = {onig_version(), detect_unicode(*this, R"(\p{L})", 1U << kUtf), file_.c_str(),
             kFlagNames.data()};
  }

  int compile(std::string_view pattern, uint64_t flags, harness_error& error) {
    OnigOptionType options = ONIG_OPTION_NONE;
    if (has(flags, kIgnoreCase)) options |= ONIG_OPTION_IGNORECASE;
    if (has(flags, kDotall)) options |= ONIG_OPTION_MULTILINE;  // Ruby's name for it
    if (has(flags, kExtended)) options |= ONIG_OPTION_EXTEND;
    // The ASCII encoding takes any byte, and like PCRE2 classifies none above 127.
    encoding_ = has(flags, kUtf) ? ONIG_ENCODING_UTF8 : ONIG_ENCODING_ASCII;
    anchored_ = has(flags, kAnchored);

    OnigRegex regex = nullptr;
    OnigErrorInfo info{};
    const int code = onig_new(&regex, bytes(pattern), bytes(pattern) + pattern.size(), options,
                              encoding_, ONIG_SYNTAX_DEFAULT, &info);
    regex_.reset(regex);
    return code == ONIG_NORMAL ? HARNESS_COMPILED : report(code, info, error);
  }

  int match(std::string_view subject, size_t start, Spans& spans, harness_error& error) {
    const OnigUChar* begin = bytes(subject);
    const OnigUChar* end = begin + subject.size();
    // The API forbids searching text that is invalid in the pattern's encoding. Oniguruma's own
    // validator accepts the byte ff, overlong forms and surrogates, so use ours.
    if (encoding_ == ONIG_ENCODING_UTF8 && !is_well_formed(subject)) return HARNESS_UNSUPPORTED;

    const int code = anchored_
                         ? onig_match_with_param(regex_.get(), begin, end, begin + start,
                                                 region_.get(), ONIG_OPTION_NONE, limits_.get())
                         : onig_search_with_param(regex_.get(), begin, end, begin + start, end,
                                                  region_.get(), ONIG_OPTION_NONE, limits_.get());
    if (code == ONIG_MISMATCH) return HARNESS_NO_MATCH;
    if (code < 0) return report(code, {}, error);
    // An unset group is already -1, -1.
    for (int i = 0; i < region_->num_regs; ++i) spans.add(region_->beg[i], region_->end[i]);
    return spans.count();
  }

 private:
  std::string file_ = library_of(&onig_new);
  Handle<OnigRegion, free_region> region_;
  Handle<OnigMatchParam, onig_free_match_param> limits_;
  Handle<OnigRegexType, onig_free> regex_;
  OnigEncoding encoding_ = ONIG_ENCODING_ASCII;
  bool anchored_ = false;
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::Oniguruma)
