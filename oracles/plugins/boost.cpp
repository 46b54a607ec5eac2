// Boost.Regex, in its Perl syntax, on bytes.
#include <boost/regex.hpp>
#include <boost/version.hpp>
#include <stdexcept>

#include "call.hpp"

namespace harness::plugin {
namespace {

enum Flag : uint8_t { kIgnoreCase, kMultiline, kDotall, kExtended, kAnchored, kPrefix };
constexpr auto kFlagNames = std::to_array<const char*>(
    {"ignore-case", "multiline", "dotall", "extended", "anchored", "prefix", "test", "whole",
     "region", "all", "with-groups", "replace", "partial", nullptr});

bool is_limit(boost::regex_constants::error_type code) {
  namespace codes = boost::regex_constants;
  return code == codes::error_space || code == codes::error_size ||
         code == codes::error_complexity || code == codes::error_stack;
}

class Boost {
 public:
  Boost(const char* const* /*arguments*/, harness_build& build) {
    build = {version_.c_str(), nullptr, file_.c_str(), kFlagNames.data()};
  }

  int compile(std::string_view pattern, uint64_t flags, harness_error& error) {
    // Unlike Perl, Boost is multi-line and lets a dot match a newline unless told not to.
    boost::regex::flag_type options = boost::regex::perl;
    if (has(flags, kIgnoreCase)) options |= boost::regex::icase;
    if (!has(flags, kMultiline)) options |= boost::regex::no_mod_m;
    options |= has(flags, kDotall) ? boost::regex::mod_s : boost::regex::no_mod_s;
    if (has(flags, kExtended)) options |= boost::regex::mod_x;
    mode_ = has(flags, kAnchored) || has(flags, kPrefix) ? boost::match_continuous
                                                         : boost::match_default;
    try {
      regex_.assign(pattern.data(), pattern.data() + pattern.size(), options);
      return HARNESS_COMPILED;
    } catch (const boost::regex_error& refusal) {
      return fail(error, is_limit(refusal.code()) ? HARNESS_LIMIT : HARNESS_ERROR,
                  std::to_string(refusal.code()), refusal.what());
    }
  }

  int match(std::string_view subject, size_t start, Spans& spans, harness_error& error) {
    return within_limits(error, [&] {
      if (!search(subject, start, boost::match_default)) return 0;
      spans.add_all(groups_, subject.data());
      return spans.count();
    });
  }

  int ask(Call& call) {
    return within_limits(call.error, [&] { return answer(call); });
  }

 private:
  // Matching throws only on running out of states or memory. Boost sets that budget itself, at
  // about 100,000 states for a short subject.
  template <class Work>
  static int within_limits(harness_error& error, const Work& work) {
    try {
      return work();
    } catch (const std::runtime_error& limit) {
      return fail(error, HARNESS_LIMIT, "runtime_error", limit.what());
    }
  }

  // The last argument is how far back assertions may look.
  bool search(std::string_view subject, size_t start, boost::match_flag_type more) {
    return boost::regex_search(subject.data() + start, subject.data() + subject.size(), groups_,
                               regex_, mode_ | more, subject.data());
  }

  int answer(Call& call) {
    const char* begin = call.subject.data();
    const char* end = begin + call.subject.size();
    const size_t start = call.question.start;
    const auto add = [&](const boost::cmatch& groups) {
      return call.add_match(
          [&](Spans& spans) { return spans.add_all(groups, begin), spans.count(); });
    };
    if (call.is("test")) return search(call.subject, start, boost::match_any) ? 1 : 0;
    if (call.is("replace")) {
      std::string text;
      boost::regex_replace(
          std::back_inserter(text), begin, end, regex_, std::string(call.replacement),
          call.question.replace_all != 0 ? mode_ : mode_ | boost::format_first_only);
      call.add_text(text);
      return HARNESS_ANSWERED;
    }
    // These two cannot be told how far back assertions may look.
    if ((call.is("whole") || call.is("all")) && start > 0) return HARNESS_UNSUPPORTED;
    if (call.is("whole")) return boost::regex_match(begin, end, groups_, regex_) ? add(groups_) : 0;
    if (call.is("all")) {
      std::for_each(boost::cregex_iterator(begin, end, regex_, mode_), {}, add);
      return HARNESS_ANSWERED;
    }
    // With match_partial, its manual lets a partial match hide a complete one, so that comes first.
    const int code = call.add_first_match(*this);
    return code == HARNESS_NO_MATCH && call.is("partial") &&
                   search(call.subject, start, boost::match_partial)
               ? HARNESS_PARTIAL
               : code;
  }

  // Where Boost.Regex is header-only, this is the plugin itself.
  std::string file_ = library_of(&boost::BOOST_REGEX_DETAIL_NS::get_default_error_string);
  std::string version_ = std::to_string(BOOST_VERSION / 100000) + '.' +
                         std::to_string(BOOST_VERSION / 100 % 1000) + '.' +
                         std::to_string(BOOST_VERSION % 100);
  boost::regex regex_;
  boost::cmatch groups_;
  boost::match_flag_type mode_ = boost::match_default;
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::Boost)
HARNESS_OPERATIONS(harness::plugin::Boost)
