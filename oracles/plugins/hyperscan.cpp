// Hyperscan, or its fork Vectorscan. It reports where matches end, so the first match is worked out
// from those reports: the longest of the ones that start first.
#include <hs.h>

#include <algorithm>
#include <numeric>

#include "call.hpp"

namespace harness::plugin {
namespace {

enum Flag : uint8_t {
  kIgnoreCase,
  kMultiline,
  kDotall,
  kUtf,
  kUcp,
  kTest,
  kEnds,
  kStreamed,
  kSet,
  kPrefilter
};
constexpr auto kFlagNames =
    std::to_array<const char*>({"ignore-case", "multiline", "dotall", "utf", "ucp", "test", "ends",
                                "streamed", "set", "prefilter", nullptr});

struct Report {
  unsigned pattern;
  unsigned long long start;
  unsigned long long end;
};

int note(unsigned pattern, unsigned long long start, unsigned long long end, unsigned /*flags*/,
         void* reports) {
  static_cast<std::vector<Report>*>(reports)->push_back({pattern, start, end});
  return 0;
}

class Hyperscan {
 public:
  Hyperscan(const char* const* /*arguments*/, harness_build& build) {
    version_.resize(version_.find(' '));
    build = {version_.c_str(), detect_unicode(*this, R"(\pL)", 1U << kUtf), file_.c_str(),
             kFlagNames.data()};
  }

  int compile(std::string_view pattern, uint64_t flags, harness_error& error) {
    flags_ = flags;
    patterns_.clear();
    return add_pattern(pattern, error);
  }

  int add_pattern(std::string_view pattern, harness_error& error) {
    if (pattern.contains('\0'))
      return fail(error, HARNESS_UNSUPPORTED, "", "it takes no NUL in a pattern");
    patterns_.emplace_back(pattern);
    std::vector<const char*> sources;
    sources.reserve(patterns_.size());
    for (const std::string& source : patterns_) sources.push_back(source.c_str());
    std::vector<unsigned> numbers(sources.size());
    std::ranges::iota(numbers, 0U);
    const std::vector<unsigned> options(sources.size(), options_for(flags_));

    hs_database_t* database = nullptr;
    hs_compile_error_t* refusal = nullptr;
    hs_compile_multi(
        sources.data(), options.data(), numbers.data(), static_cast<unsigned>(sources.size()),
        has(flags_, kStreamed) ? HS_MODE_STREAM : HS_MODE_BLOCK, nullptr, &database, &refusal);
    database_.reset(database);
    if (const Handle<hs_compile_error_t, hs_free_compile_error> owned(refusal); owned)
      return fail(error, code_for(owned->message), "", owned->message);
    hs_scratch_t* scratch = scratch_.release();
    if (hs_alloc_scratch(database, &scratch) != HS_SUCCESS) throw std::bad_alloc();
    scratch_.reset(scratch);
    return HARNESS_COMPILED;
  }

  int match(std::string_view subject, size_t /*start*/, Spans& spans, harness_error& error) {
    if (const int code = scan(subject, 0, error); code <= 0) return code;
    const Report first = std::ranges::min(reports_, [](const Report& one, const Report& other) {
      return one.start != other.start ? one.start < other.start : one.end > other.end;
    });
    spans.add(static_cast<ptrdiff_t>(first.start), static_cast<ptrdiff_t>(first.end));
    return spans.count();
  }

  int ask(Call& call) {
    const int code = scan(call.subject, call.question.limit, call.error);
    for (const Report& report : reports_)
      call.add_number(call.is("set") ? report.pattern : report.end);
    return code;
  }

 private:
  // Only for the first match.
  static bool reports_starts(uint64_t flags) { return flags >> kTest == 0; }

  static unsigned options_for(uint64_t flags) {
    unsigned options = HS_FLAG_ALLOWEMPTY | (reports_starts(flags) ? HS_FLAG_SOM_LEFTMOST : 0);
    for (const auto& [flag, option] : {std::pair(kIgnoreCase, HS_FLAG_CASELESS),
                                       {kMultiline, HS_FLAG_MULTILINE},
                                       {kDotall, HS_FLAG_DOTALL},
                                       {kUtf, HS_FLAG_UTF8},
                                       {kUcp, HS_FLAG_UCP},
                                       {kTest, HS_FLAG_SINGLEMATCH},
                                       {kSet, HS_FLAG_SINGLEMATCH},
                                       {kPrefilter, HS_FLAG_PREFILTER}})
      options |= has(flags, flag) ? static_cast<unsigned>(option) : 0;
    return options;
  }

  // Its manual says that it turns down some valid patterns, and only the message tells which.
  // That is far likelier if they are to report their starts.
  [[nodiscard]] int code_for(std::string_view message) const {
    if (message.contains("too large") && reports_starts(flags_)) return HARNESS_UNSUPPORTED;
    if (message.contains("too large") || message.contains("limit exceeded")) return HARNESS_LIMIT;
    return message.contains("supported") || message.contains("never match") ? HARNESS_UNSUPPORTED
                                                                            : HARNESS_ERROR;
  }

  int scan(std::string_view subject, size_t block, harness_error& error) {
    reports_.clear();
    // The manual leaves the result undefined.
    if (has(flags_, kUtf) && !is_well_formed(subject)) return HARNESS_UNSUPPORTED;
    const hs_error_t code =
        has(flags_, kStreamed)
            ? stream(subject, block == 0 ? subject.size() : block)
            : hs_scan(database_.get(), subject.data(), static_cast<unsigned>(subject.size()), 0,
                      scratch_.get(), note, &reports_);
    if (code != HS_SUCCESS) return fail(error, HARNESS_ERROR, std::to_string(-code), "");
    return reports_.empty() ? HARNESS_NO_MATCH : HARNESS_ANSWERED;
  }

  hs_error_t stream(std::string_view rest, size_t block) {
    hs_stream_t* open = nullptr;
    hs_error_t code = hs_open_stream(database_.get(), 0, &open);
    if (code != HS_SUCCESS) return code;
    for (; !rest.empty() && code == HS_SUCCESS; rest.remove_prefix(std::min(block, rest.size()))) {
      code = hs_scan_stream(open, rest.data(), static_cast<unsigned>(std::min(block, rest.size())),
                            0, scratch_.get(), note, &reports_);
    }
    const hs_error_t closed = hs_close_stream(open, scratch_.get(), note, &reports_);
    return code == HS_SUCCESS ? closed : code;
  }

  std::string file_ = library_of(&hs_version);
  std::string version_ = hs_version();
  uint64_t flags_ = 0;
  std::vector<std::string> patterns_;
  Handle<hs_database_t, hs_free_database> database_;
  Handle<hs_scratch_t, hs_free_scratch> scratch_;
  std::vector<Report> reports_;
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::Hyperscan)
HARNESS_OPERATIONS(harness::plugin::Hyperscan)
HARNESS_SETS(harness::plugin::Hyperscan)
