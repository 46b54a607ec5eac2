// Any build of PCRE2's 8-bit library. Arguments: `interpreter`, `jit` or `unoptimized`, then the
// library's path, which may be empty for the system's.
//
// The library is opened by absolute path and never linked. A linked copy would take over the calls
// inside a second one, and opening by soname gives whichever build happens to be loaded already.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <stdexcept>

#include "support.hpp"

namespace harness::plugin {
namespace {

enum class Word : uint8_t { kCompile, kExtra, kMatch, kNewline, kLineBreak };

struct Option {
  const char* name;
  Word word;
  uint32_t value;
};

constexpr auto kOptions = std::to_array<Option>({
    {"ignore-case", Word::kCompile, PCRE2_CASELESS},
    {"multiline", Word::kCompile, PCRE2_MULTILINE},
    {"dotall", Word::kCompile, PCRE2_DOTALL},
    {"extended", Word::kCompile, PCRE2_EXTENDED},
    {"extended-more", Word::kCompile, PCRE2_EXTENDED_MORE},
    {"utf", Word::kCompile, PCRE2_UTF},
    {"ucp", Word::kCompile, PCRE2_UCP},
    {"invalid-utf", Word::kCompile, PCRE2_MATCH_INVALID_UTF},
    {"anchored", Word::kCompile, PCRE2_ANCHORED},
    {"end-anchored", Word::kCompile, PCRE2_ENDANCHORED},
    {"firstline", Word::kCompile, PCRE2_FIRSTLINE},
    {"dupnames", Word::kCompile, PCRE2_DUPNAMES},
    {"ungreedy", Word::kCompile, PCRE2_UNGREEDY},
    {"dollar-endonly", Word::kCompile, PCRE2_DOLLAR_ENDONLY},
    {"alt-circumflex", Word::kCompile, PCRE2_ALT_CIRCUMFLEX},
    {"match-unset-backref", Word::kCompile, PCRE2_MATCH_UNSET_BACKREF},
    {"no-auto-capture", Word::kCompile, PCRE2_NO_AUTO_CAPTURE},
    {"word", Word::kExtra, PCRE2_EXTRA_MATCH_WORD},
    {"line", Word::kExtra, PCRE2_EXTRA_MATCH_LINE},
    {"not-bol", Word::kMatch, PCRE2_NOTBOL},
    {"not-eol", Word::kMatch, PCRE2_NOTEOL},
    {"not-empty", Word::kMatch, PCRE2_NOTEMPTY},
    {"not-empty-at-start", Word::kMatch, PCRE2_NOTEMPTY_ATSTART},
    {"newline-cr", Word::kNewline, PCRE2_NEWLINE_CR},
    {"newline-crlf", Word::kNewline, PCRE2_NEWLINE_CRLF},
    {"newline-anycrlf", Word::kNewline, PCRE2_NEWLINE_ANYCRLF},
    {"newline-any", Word::kNewline, PCRE2_NEWLINE_ANY},
    {"bsr-anycrlf", Word::kLineBreak, PCRE2_BSR_ANYCRLF},
});

constexpr auto kOptionNames = [] {
  std::array<const char*, kOptions.size() + 1> names{};
  std::ranges::transform(kOptions, names.begin(), &Option::name);
  return names;
}();

constexpr uint32_t kNoOptimisations =
    PCRE2_NO_START_OPTIMIZE | PCRE2_NO_AUTO_POSSESS | PCRE2_NO_DOTSTAR_ANCHOR;
constexpr uint32_t kMatchLimit = 12000;  // enough for a loop over the longest subject
constexpr uint32_t kMostGroups = 1024;

// Error codes that mean a limit of pcre2limits(3) or of the match context, not a bad pattern.
constexpr auto kLimitCodes = std::to_array<int>({
    PCRE2_ERROR_PATTERN_TOO_LARGE,
    PCRE2_ERROR_PATTERN_TOO_COMPLICATED,
    PCRE2_ERROR_HEAP_FAILED,
    PCRE2_ERROR_PARENTHESES_NEST_TOO_DEEP,
    PCRE2_ERROR_QUERY_BARJX_NEST_TOO_DEEP,
    PCRE2_ERROR_LOOKBEHIND_TOO_LONG,
    PCRE2_ERROR_LOOKBEHIND_TOO_COMPLICATED,
    PCRE2_ERROR_TOO_MANY_NAMED_SUBPATTERNS,
    PCRE2_ERROR_TOO_MANY_CAPTURES,
    PCRE2_ERROR_MATCHLIMIT,
    PCRE2_ERROR_DEPTHLIMIT,
    PCRE2_ERROR_HEAPLIMIT,
    PCRE2_ERROR_NOMEMORY,
    PCRE2_ERROR_JIT_STACKLIMIT,
    PCRE2_ERROR_RECURSELOOP,  // the interpreter's error where the JIT runs out of stack
});

// The functions of one loaded library, by their names without `pcre2_` and `_8`.
struct Library {
  explicit Library(const std::string& path) : handle(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {}

  template <typename Function>
  Function* find(const char* name) const {
    void* found = handle == nullptr ? nullptr : dlsym(handle, name);
    if (found == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(found);
  }

  void* handle;
#define HARNESS_IMPORT(name) \
  decltype(&pcre2_##name##_8) name = find<decltype(pcre2_##name##_8)>("pcre2_" #name "_8")
  HARNESS_IMPORT(config);
  HARNESS_IMPORT(compile);
  HARNESS_IMPORT(code_free);
  HARNESS_IMPORT(pattern_info);
  HARNESS_IMPORT(get_error_message);
  HARNESS_IMPORT(compile_context_create);
  HARNESS_IMPORT(compile_context_free);
  HARNESS_IMPORT(set_newline);
  HARNESS_IMPORT(set_bsr);
  HARNESS_IMPORT(set_compile_extra_options);
  HARNESS_IMPORT(match);
  HARNESS_IMPORT(match_context_create);
  HARNESS_IMPORT(match_context_free);
  HARNESS_IMPORT(set_match_limit);
  HARNESS_IMPORT(set_depth_limit);
  HARNESS_IMPORT(match_data_create);
  HARNESS_IMPORT(match_data_free);
  HARNESS_IMPORT(get_ovector_pointer);
  HARNESS_IMPORT(jit_compile);
  HARNESS_IMPORT(jit_stack_create);
  HARNESS_IMPORT(jit_stack_assign);
  HARNESS_IMPORT(jit_stack_free);
#undef HARNESS_IMPORT
};

class Pcre2 {
 public:
  Pcre2(const char* const* arguments, harness_build& build)
      : mode_(arguments[0] == nullptr ? "interpreter" : arguments[0]),
        file_(std::filesystem::canonical(arguments[0] == nullptr || arguments[1] == nullptr ||
                                                 *arguments[1] == '\0'
                                             ? HARNESS_SYSTEM_PCRE2
                                             : arguments[1])) {
    if (mode_ != "interpreter" && mode_ != "jit" && mode_ != "unoptimized")
      throw std::runtime_error("the mode must be interpreter, jit or unoptimized");
    uint32_t has_jit = 0;
    api_.config(PCRE2_CONFIG_JIT, &has_jit);
    if (jit_ && (has_jit == 0 || !stack_)) throw std::runtime_error(file_ + " has no working JIT");
    api_.config(PCRE2_CONFIG_VERSION, version_.data());
    std::ranges::replace(version_, ' ', '\0');
    api_.config(PCRE2_CONFIG_UNICODE_VERSION, unicode_.data());
    api_.set_match_limit(match_context_.get(), kMatchLimit);
    api_.set_depth_limit(match_context_.get(), kMatchLimit);
    api_.jit_stack_assign(match_context_.get(), nullptr, stack_.get());
    build = {version_.data(), unicode_.data(), file_.c_str(), kOptionNames.data()};
  }

  int compile(std::string_view pattern, uint64_t flags, harness_error& error) {
    std::array<uint32_t, 5> words{unoptimized_ ? kNoOptimisations : 0, 0, 0, PCRE2_NEWLINE_LF,
                                  PCRE2_BSR_UNICODE};
    const auto word = [&](Word which) -> uint32_t& { return words[static_cast<size_t>(which)]; };
    for (unsigned bit = 0; (flags >> bit) != 0; ++bit) {
      const Option& option = kOptions[bit];
      if (has(flags, bit))
        word(option.word) = option.value | (option.word >= Word::kNewline ? 0 : word(option.word));
    }
    api_.set_compile_extra_options(compile_context_.get(), word(Word::kExtra));
    api_.set_newline(compile_context_.get(), word(Word::kNewline));
    api_.set_bsr(compile_context_.get(), word(Word::kLineBreak));
    match_options_ = word(Word::kMatch);

    int code = 0;
    PCRE2_SIZE offset = 0;
    // The old code is freed after the new is made: with none left, the JIT would unmap its memory.
    Owned<pcre2_code> fresh{api_.compile(bytes(pattern), pattern.size(), word(Word::kCompile),
                                         &code, &offset, compile_context_.get()),
                            api_.code_free};
    if (!fresh) return report(code, error);
    // A failed JIT would leave the interpreter answering, to be compared with itself.
    if (jit_ && !jit_compiles(fresh.get()))
      return fail(error, HARNESS_UNSUPPORTED, "", "the JIT did not compile the pattern");
    code_ = std::move(fresh);
    api_.pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &groups_);
    return groups_ < kMostGroups ? HARNESS_COMPILED
                                 : fail(error, HARNESS_UNSUPPORTED, "", "too many groups");
  }

  int match(std::string_view subject, size_t start, Spans& spans, harness_error& error) {
    const int set = api_.match(code_.get(), bytes(subject), subject.size(), start, match_options_,
                               data_.get(), match_context_.get());
    if (set == PCRE2_ERROR_NOMATCH) return HARNESS_NO_MATCH;
    if (set < 0) return report(set, error);
    for (size_t group = 0; group <= groups_; ++group) {
      if (group >= static_cast<size_t>(set)) {
        spans.add_unset();
      } else {
        spans.add(static_cast<ptrdiff_t>(offsets_[2 * group]),
                  static_cast<ptrdiff_t>(offsets_[2 * group + 1]));
      }
    }
    return spans.count();
  }

 private:
  template <typename Handle>
  using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

  static PCRE2_SPTR bytes(std::string_view text) {
    return reinterpret_cast<PCRE2_SPTR>(text.data());
  }

  bool jit_compiles(pcre2_code* code) const {
    size_t size = 0;
    return api_.jit_compile(code, PCRE2_JIT_COMPLETE) == 0 &&
           api_.pattern_info(code, PCRE2_INFO_JITSIZE, &size) == 0 && size > 0;
  }

  // Releases renumber and merge their error codes, so no error type is reported.
  int report(int code, harness_error& error) const {
    api_.get_error_message(code, reinterpret_cast<PCRE2_UCHAR*>(error.message),
                           sizeof error.message);
    return std::ranges::count(kLimitCodes, code) > 0 ? HARNESS_LIMIT : HARNESS_ERROR;
  }

  std::string mode_;
  bool jit_ = mode_ == "jit";
  bool unoptimized_ = mode_ == "unoptimized";
  std::string file_;
  Library api_{file_};
  std::array<char, 64> version_{};
  std::array<char, 64> unicode_{};
  Owned<pcre2_compile_context> compile_context_{api_.compile_context_create(nullptr),
                                                api_.compile_context_free};
  Owned<pcre2_match_context> match_context_{api_.match_context_create(nullptr),
                                            api_.match_context_free};
  Owned<pcre2_match_data> data_{api_.match_data_create(kMostGroups, nullptr), api_.match_data_free};
  Owned<pcre2_jit_stack> stack_{jit_ ? api_.jit_stack_create(1 << 15, 1 << 17, nullptr) : nullptr,
                                api_.jit_stack_free};
  Owned<pcre2_code> code_{nullptr, api_.code_free};
  const PCRE2_SIZE* offsets_ = api_.get_ovector_pointer(data_.get());
  uint32_t match_options_ = 0;
  uint32_t groups_ = 0;
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::Pcre2)
