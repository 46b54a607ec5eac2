// RE2, in its default Perl-like syntax.
#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "support.hpp"

namespace harness::plugin {
namespace {

enum Flag : uint8_t { kIgnoreCase, kMultiline, kDotall, kUtf, kAnchored, kLongest };
constexpr std::array<const char*, 7> kFlagNames{"ignore-case", "multiline", "dotall", "utf",
                                                "anchored",    "longest",   nullptr};

// RE2 states no version, so that of its shared library stands in: 9.0.0 for libre2.so.9.0.0.
std::string version_of(const std::string& file) {
  constexpr std::string_view kMarker = ".so.";
  const size_t marker = file.rfind(kMarker);
  return marker == std::string::npos ? "0" : file.substr(marker + kMarker.size());
}

class Re2 {
 public:
  Re2(const char* const* /*arguments*/, harness_build& build) {
    build = {version_.c_str(), detect_unicode(*this, R"(\pL)", 1U << kUtf), file_.c_str(),
             kFlagNames.data()};
  }

  int compile(std::string_view pattern, uint64_t flags, harness_error& error) {
    RE2::Options options(RE2::Quiet);
    options.set_case_sensitive(!has(flags, kIgnoreCase));
    options.set_dot_nl(has(flags, kDotall));
    options.set_longest_match(has(flags, kLongest));
    options.set_encoding(has(flags, kUtf) ? RE2::Options::EncodingUTF8
                                          : RE2::Options::EncodingLatin1);
    anchor_ = has(flags, kAnchored) ? RE2::ANCHOR_START : RE2::UNANCHORED;

    // Use (?m), since RE2 reads its one_line option only in POSIX syntax.
    std::string source = has(flags, kMultiline) ? "(?m)" : "";
    const RE2& regex = regex_.emplace(source.append(pattern), options);
    if (!regex.ok()) return refuse(regex, error);
    groups_.resize(regex.NumberOfCapturingGroups() + 1);
    return HARNESS_COMPILED;
  }

  int match(std::string_view subject, size_t start, Spans& spans, harness_error& /*error*/) {
    if (!regex_.value().Match({subject.data(), subject.size()}, start, subject.size(), anchor_,
                              groups_.data(), static_cast<int>(groups_.size()))) {
      return HARNESS_NO_MATCH;
    }
    for (const auto& group : groups_) {
      if (group.data() == nullptr) {
        spans.add_unset();
      } else {
        const ptrdiff_t offset = group.data() - subject.data();
        spans.add(offset, offset + std::ssize(group));
      }
    }
    return spans.count();
  }

 private:
  static int refuse(const RE2& regex, harness_error& error) {
    // Releases renumber the error codes, so the fixed part of the message is the error type.
    std::string type = regex.error().substr(0, regex.error().find(": "));
    std::ranges::replace(type, ' ', '-');
    const bool limit = regex.error_code() == RE2::ErrorPatternTooLarge;
    return fail(error, limit ? HARNESS_LIMIT : HARNESS_ERROR, type, regex.error());
  }

  std::string file_ = library_of(&RE2::QuoteMeta);
  std::string version_ = version_of(file_);
  std::optional<RE2> regex_;
  RE2::Anchor anchor_ = RE2::UNANCHORED;
  std::vector<re2::StringPiece> groups_;
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::Re2)
