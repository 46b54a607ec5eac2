// RE2, in its default Perl-like syntax.
#include <re2/filtered_re2.h>
#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <vector>

#include "call.hpp"

namespace harness::plugin {
namespace {

enum Flag : uint8_t {
  kIgnoreCase,
  kMultiline,
  kDotall,
  kUtf,
  kAnchored,
  kLongest,
  kPrefix,
  kWhole,
  kSet
};
constexpr auto kFlagNames = std::to_array<const char*>(
    {"ignore-case", "multiline", "dotall", "utf", "anchored", "longest", "prefix", "whole", "set",
     "test", "region", "names", "replace", "prefilter", nullptr});

// RE2 states no version, so that of its shared library stands in: 9.0.0 for libre2.so.9.0.0.
std::string version_of(const std::string& file) {
  constexpr std::string_view kMarker = ".so.";
  const size_t marker = file.rfind(kMarker);
  return marker == std::string::npos ? "0" : file.substr(marker + kMarker.size());
}

// FilteredRE2 names strings, in lower case, and says from those that a text holds whether the
// pattern can match it.
class AtomFilter {
 public:
  explicit AtomFilter(const RE2& regex) {
    int id = 0;
    filter_.Add(regex.pattern(), regex.options(), &id);
    std::vector<std::string> atoms;
    filter_.Compile(&atoms);
    RE2::Options options(RE2::Quiet);
    options.set_encoding(regex.options().encoding());
    options.set_literal(true);
    options.set_case_sensitive(false);
    for (const std::string& atom : atoms) atoms_.emplace_back(atom, options);
  }

  [[nodiscard]] bool passes(std::string_view subject) const {
    std::vector<int> found;
    for (size_t i = 0; i < atoms_.size(); ++i) {
      if (!atoms_[i].ok() || RE2::PartialMatch({subject.data(), subject.size()}, atoms_[i]))
        found.push_back(static_cast<int>(i));
    }
    std::vector<int> patterns;
    filter_.AllPotentials(found, &patterns);
    return !patterns.empty();
  }

 private:
  re2::FilteredRE2 filter_{/*min_atom_len=*/1};
  std::deque<RE2> atoms_;
};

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
    anchor_ = has(flags, kWhole)                             ? RE2::ANCHOR_BOTH
              : has(flags, kAnchored) || has(flags, kPrefix) ? RE2::ANCHOR_START
                                                             : RE2::UNANCHORED;

    // Use (?m), since RE2 reads its one_line option only in POSIX syntax.
    inline_flags_ = has(flags, kMultiline) ? "(?m)" : "";
    const RE2& regex = regex_.emplace(inline_flags_ + std::string(pattern), options);
    if (!regex.ok()) return refuse(regex, error);
    filter_.reset();
    groups_.resize(regex.NumberOfCapturingGroups() + 1);
    if (!has(flags, kSet)) return HARNESS_COMPILED;
    set_.emplace(options, anchor_);
    set_compiled_.reset();
    return add_pattern(pattern, error);
  }

  int add_pattern(std::string_view pattern, harness_error& error) {
    const std::string source = inline_flags_ + std::string(pattern);
    if (set_.value().Add(source, nullptr) >= 0) return HARNESS_COMPILED;
    return refuse(RE2(source, regex_.value().options()), error);
  }

  int match(std::string_view subject, size_t start, Spans& spans, harness_error& /*error*/) {
    // What lies past the end of a region is still there for assertions.
    if (!regex_.value().Match({subject.data(), subject.size() + past_region_}, start,
                              subject.size(), anchor_, groups_.data(),
                              static_cast<int>(groups_.size()))) {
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

  int ask(Call& call) {
    const RE2& regex = regex_.value();
    const re2::StringPiece subject(call.subject.data(), call.subject.size());
    if (call.is("test"))
      return regex.Match(subject, call.question.start, subject.size(), anchor_, nullptr, 0) ? 1 : 0;
    if (call.is("set")) return match_set(call);
    if (call.is("replace")) return replace(call);
    if (call.is("prefilter")) return may_match(call.subject) ? 1 : 0;
    past_region_ = subject.size() - call.question.end;
    const int code = call.add_first_match(*this, [&](const char* name) {
      const auto found = regex.NamedCapturingGroups().find(name);
      return found == regex.NamedCapturingGroups().end() ? -1 : found->second;
    });
    past_region_ = 0;
    return code;
  }

 private:
  // The bounds must hold however short they are asked to be.
  bool may_match(std::string_view subject) {
    if (!filter_) filter_.emplace(regex_.value());
    return filter_->passes(subject) &&
           std::ranges::all_of(std::array{1, 2, 3, 10}, [&](int length) {
             std::string least;
             std::string most;
             return !regex_.value().PossibleMatchRange(&least, &most, length) ||
                    (least <= subject && subject <= most);
           });
  }

  int match_set(Call& call) {
    if (!set_compiled_) set_compiled_ = set_.value().Compile();
    std::vector<int> numbers;
    RE2::Set::ErrorInfo failure{};
    if (*set_compiled_) set_->Match({call.subject.data(), call.subject.size()}, &numbers, &failure);
    if (!*set_compiled_ || failure.kind == RE2::Set::kOutOfMemory) return HARNESS_LIMIT;
    for (const int number : numbers) call.add_number(static_cast<size_t>(number));
    return HARNESS_ANSWERED;
  }

  int replace(Call& call) {
    if (anchor_ != RE2::UNANCHORED)
      return fail(call.error, HARNESS_UNSUPPORTED, "", "a replace takes no anchor");
    const RE2& regex = regex_.value();
    const re2::StringPiece rewrite(call.replacement.data(), call.replacement.size());
    std::string text;
    if (!regex.CheckRewriteString(rewrite, &text)) return fail(call.error, HARNESS_ERROR, "", text);
    text = call.subject;
    call.question.replace_all != 0 ? void(RE2::GlobalReplace(&text, regex, rewrite))
                                   : void(RE2::Replace(&text, regex, rewrite));
    call.add_text(text);
    return HARNESS_ANSWERED;
  }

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
  std::optional<AtomFilter> filter_;
  std::string inline_flags_;
  std::optional<RE2::Set> set_;
  std::optional<bool> set_compiled_;
  size_t past_region_ = 0;
  RE2::Anchor anchor_ = RE2::UNANCHORED;
  std::vector<re2::StringPiece> groups_;
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::Re2)
HARNESS_OPERATIONS(harness::plugin::Re2)
HARNESS_SETS(harness::plugin::Re2)
