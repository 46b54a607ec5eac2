// Boost.Regex, in its Perl syntax, on bytes.
#include <boost/regex.hpp>
#include <boost/version.hpp>
#include <stdexcept>

#include "support.hpp"

namespace harness::plugin {
namespace {

enum Flag : uint8_t { kIgnoreCase, kMultiline, kDotall, kExtended, kAnchored };
constexpr std::array<const char*, 6> kFlagNames{"ignore-case", "multiline", "dotall",
                                                "extended",    "anchored",  nullptr};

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
    mode_ = has(flags, kAnchored) ? boost::match_continuous : boost::match_default;
    try {
      regex_.assign(pattern.data(), pattern.data() + pattern.size(), options);
      return HARNESS_COMPILED;
    } catch (const boost::regex_error& refusal) {
      return fail(error, is_limit(refusal.code()) ? HARNESS_LIMIT : HARNESS_ERROR,
                  std::to_string(refusal.code()), refusal.what());
    }
  }

  int match(std::string_view subject, size_t start, Spans& spans, harness_error& error) {
    const char* begin = subject.data();
    boost::cmatch groups;
    try {
      // The last argument is how far back assertions may look.
      if (!boost::regex_search(begin + start, begin + subject.size(), groups, regex_, mode_,
                               begin)) {
        return HARNESS_NO_MATCH;
      }
    } catch (const std::runtime_error& limit) {
      // Matching throws this only on running out of states or memory. Boost sets that budget
      // itself, at about 100,000 states for a short subject.
      return fail(error, HARNESS_LIMIT, "runtime_error", limit.what());
    }
    spans.add_all(groups, begin);
    return spans.count();
  }

 private:
  // Where Boost.Regex is header-only, this is the plugin itself.
  std::string file_ = library_of(&boost::BOOST_REGEX_DETAIL_NS::get_default_error_string);
  std::string version_ = std::to_string(BOOST_VERSION / 100000) + '.' +
                         std::to_string(BOOST_VERSION / 100 % 1000) + '.' +
                         std::to_string(BOOST_VERSION % 100);
  boost::regex regex_;
  boost::match_flag_type mode_ = boost::match_default;
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::Boost)
