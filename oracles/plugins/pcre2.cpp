// Any build of PCRE2's 8-bit library. Arguments: `interpreter`, `jit`, `unoptimized` or `dfa`, then
// the library's path, which may be empty for the system's.
//
// The library is opened by absolute path and never linked. A linked copy would take over the calls
// inside a second one, and opening by soname gives whichever build happens to be loaded already.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <stdexcept>

#include "call.hpp"

namespace harness::plugin {
namespace {

enum class Word : uint8_t {
  kCompile,
  kExtra,
  kMatch,
  kAnchor,
  kPartial,
  kSubstitute,
  kOperation,
  kNewline,
  kLineBreak
};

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
    {"prefix", Word::kAnchor, PCRE2_ANCHORED},
    {"whole", Word::kAnchor, PCRE2_ANCHORED | PCRE2_ENDANCHORED},
    {"partial", Word::kPartial, PCRE2_PARTIAL_SOFT},
    {"partial-hard", Word::kPartial, PCRE2_PARTIAL_HARD},
    {"region", Word::kOperation, 0},
    // The DFA matcher has none from here on.
    {"test", Word::kOperation, 0},
    {"names", Word::kOperation, 0},
    {"replace", Word::kOperation, 0},
    {"substitute-extended", Word::kSubstitute, PCRE2_SUBSTITUTE_EXTENDED},
    {"with-groups", Word::kOperation, 0},
    // Nor does a library before 10.33 have this one.
    {"all", Word::kOperation, 0},
});

// The names of the options before this one, ending in null.
std::vector<const char*> options_before(std::string_view first_lacking) {
  std::vector<const char*> names;
  for (const Option& option : kOptions) {
    if (option.name == first_lacking) break;
    names.push_back(option.name);
  }
  names.push_back(nullptr);
  return names;
}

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
    PCRE2_ERROR_DFA_WSSIZE,
    PCRE2_ERROR_DFA_RECURSE,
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
  HARNESS_IMPORT(dfa_match);
  HARNESS_IMPORT(substitute);
  HARNESS_IMPORT(substring_number_from_name);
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
  decltype(&pcre2_set_substitute_callout_8) set_substitute_callout =
      reinterpret_cast<decltype(set_substitute_callout)>(
          dlsym(handle, "pcre2_set_substitute_callout_8"));
};

class Pcre2 {
 public:
  Pcre2(const char* const* arguments, harness_build& build)
      : mode_(arguments[0] == nullptr ? "interpreter" : arguments[0]),
        file_(std::filesystem::canonical(arguments[0] == nullptr || arguments[1] == nullptr ||
                                                 *arguments[1] == '\0'
                                             ? HARNESS_SYSTEM_PCRE2
                                             : arguments[1])) {
    if (mode_ != "interpreter" && !jit_ && !unoptimized_ && !dfa_)
      throw std::runtime_error("the mode must be interpreter, jit, unoptimized or dfa");
    uint32_t has_jit = 0;
    api_.config(PCRE2_CONFIG_JIT, &has_jit);
    if (jit_ && (has_jit == 0 || !stack_)) throw std::runtime_error(file_ + " has no working JIT");
    api_.config(PCRE2_CONFIG_VERSION, version_.data());
    std::ranges::replace(version_, ' ', '\0');
    api_.config(PCRE2_CONFIG_UNICODE_VERSION, unicode_.data());
    api_.set_match_limit(match_context_.get(), kMatchLimit);
    api_.set_depth_limit(match_context_.get(), kMatchLimit);
    api_.jit_stack_assign(match_context_.get(), nullptr, stack_.get());
    build = {version_.data(), unicode_.data(), file_.c_str(), option_names_.data()};
  }

  int compile(std::string_view pattern, uint64_t flags, harness_error& error) {
    std::array<uint32_t, static_cast<size_t>(Word::kLineBreak) + 1> words{
        unoptimized_ ? kNoOptimisations : 0};
    const auto word = [&](Word which) -> uint32_t& { return words[static_cast<size_t>(which)]; };
    word(Word::kNewline) = PCRE2_NEWLINE_LF;
    word(Word::kLineBreak) = PCRE2_BSR_UNICODE;
    for (unsigned bit = 0; (flags >> bit) != 0; ++bit) {
      const Option& option = kOptions[bit];
      if (has(flags, bit))
        word(option.word) = option.value | (option.word >= Word::kNewline ? 0 : word(option.word));
    }
    api_.set_compile_extra_options(compile_context_.get(), word(Word::kExtra));
    api_.set_newline(compile_context_.get(), word(Word::kNewline));
    api_.set_bsr(compile_context_.get(), word(Word::kLineBreak));
    // An anchor that is given with the subject would make the JIT hand over to the interpreter.
    word(jit_ ? Word::kCompile : Word::kMatch) |= word(Word::kAnchor);
    const uint32_t partial = word(Word::kPartial);
    if (partial != 0 && (word(Word::kCompile) & PCRE2_ENDANCHORED) != 0)
      return fail(error, HARNESS_UNSUPPORTED, "", "a partial match cannot be anchored at the end");
    match_options_ = word(Word::kMatch) | partial;
    substitute_options_ = word(Word::kSubstitute);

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
    const int set = search(subject, start, data_.get());
    if (set == PCRE2_ERROR_NOMATCH || set == PCRE2_ERROR_PARTIAL) return HARNESS_NO_MATCH;
    if (set < 0) return report(set, error);
    // The DFA matcher gives every match from one start, the longest first, and no groups.
    return dfa_ ? add_groups(offsets_, 1, 0, spans) : add_groups(offsets_, set, groups_, spans);
  }

  int ask(Call& call) {
    if (call.is("all")) return iterate(call);
    if (call.is("replace")) {
      const int code = substitute(call, call.replacement, call.question.replace_all != 0);
      if (code > 0) call.add_text(output_);
      return code;
    }
    if (call.is("test")) {
      const int set = search(call.subject, call.question.start, no_groups_.get());
      return set >= 0                     ? HARNESS_ANSWERED
             : set == PCRE2_ERROR_NOMATCH ? HARNESS_NO_MATCH
                                          : report(set, call.error);
    }
    const int code = call.add_first_match(*this, [&](const char* name) {
      return api_.substring_number_from_name(code_.get(), bytes(name));
    });
    return last_result_ == PCRE2_ERROR_PARTIAL ? HARNESS_PARTIAL : code;
  }

 private:
  int search(std::string_view subject, size_t start, pcre2_match_data* data) {
    last_result_ =
        dfa_ ? api_.dfa_match(code_.get(), bytes(subject), subject.size(), start, match_options_,
                              data, match_context_.get(), workspace_.data(), workspace_.size())
             : api_.match(code_.get(), bytes(subject), subject.size(), start, match_options_, data,
                          match_context_.get());
    return last_result_;
  }

  // Leaves the result in `output_`. A small buffer also tests the count of the room that is needed.
  int substitute(const Call& call, std::string_view replacement, bool all) {
    const uint32_t options = match_options_ | substitute_options_ | PCRE2_SUBSTITUTE_UNSET_EMPTY |
                             PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | (all ? PCRE2_SUBSTITUTE_GLOBAL : 0);
    PCRE2_SIZE size = call.subject.size() + 8;
    int code = PCRE2_ERROR_NOMEMORY;
    for (int tries = 0; tries < 2 && code == PCRE2_ERROR_NOMEMORY && size != PCRE2_UNSET; ++tries) {
      output_.resize(size);
      code = api_.substitute(code_.get(), bytes(call.subject), call.subject.size(),
                             call.question.start, options, data_.get(), match_context_.get(),
                             bytes(replacement), replacement.size(),
                             reinterpret_cast<PCRE2_UCHAR*>(output_.data()), &size);
    }
    if (code < 0) return report(code, call.error);
    output_.resize(size);
    return HARNESS_ANSWERED;
  }

  // A global substitution is the iterator that every release has.
  int iterate(Call& call) {
    auto note = [&](const pcre2_substitute_callout_block& found) {
      return call.add_match([&](Spans& spans) {
        return add_groups(found.ovector, static_cast<int>(found.oveccount), groups_, spans);
      });
    };
    api_.set_substitute_callout(
        match_context_.get(),
        [](pcre2_substitute_callout_block* found, void* noting) {
          (*static_cast<decltype(note)*>(noting))(*found);
          return 0;
        },
        &note);
    const int code = substitute(call, "", true);
    api_.set_substitute_callout(match_context_.get(), nullptr, nullptr);
    return code;
  }

  static int add_groups(const PCRE2_SIZE* offsets, int set, uint32_t groups, Spans& spans) {
    for (size_t group = 0; group <= groups; ++group) {
      if (group >= static_cast<size_t>(set)) {
        spans.add_unset();
      } else {
        spans.add(static_cast<ptrdiff_t>(offsets[2 * group]),
                  static_cast<ptrdiff_t>(offsets[2 * group + 1]));
      }
    }
    return spans.count();
  }

  template <typename Handle>
  using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

  static PCRE2_SPTR bytes(std::string_view text) {
    return reinterpret_cast<PCRE2_SPTR>(text.data());
  }

  bool jit_compiles(pcre2_code* code) const {
    size_t size = 0;
    const uint32_t mode = (match_options_ & PCRE2_PARTIAL_HARD) != 0   ? PCRE2_JIT_PARTIAL_HARD
                          : (match_options_ & PCRE2_PARTIAL_SOFT) != 0 ? PCRE2_JIT_PARTIAL_SOFT
                                                                       : PCRE2_JIT_COMPLETE;
    return api_.jit_compile(code, mode) == 0 &&
           api_.pattern_info(code, PCRE2_INFO_JITSIZE, &size) == 0 && size > 0;
  }

  // Releases renumber and merge their error codes, so no error type is reported.
  int report(int code, harness_error& error) const {
    api_.get_error_message(code, reinterpret_cast<PCRE2_UCHAR*>(error.message),
                           sizeof error.message);
    if (code == PCRE2_ERROR_DFA_UITEM || code == PCRE2_ERROR_DFA_UCOND) return HARNESS_UNSUPPORTED;
    return std::ranges::count(kLimitCodes, code) > 0 ? HARNESS_LIMIT : HARNESS_ERROR;
  }

  std::string mode_;
  bool jit_ = mode_ == "jit";
  bool unoptimized_ = mode_ == "unoptimized";
  bool dfa_ = mode_ == "dfa";
  std::string file_;
  Library api_{file_};
  std::vector<const char*> option_names_ =
      options_before(dfa_                                     ? "test"
                     : api_.set_substitute_callout == nullptr ? "all"
                                                              : "");
  std::array<char, 64> version_{};
  std::array<char, 64> unicode_{};
  Owned<pcre2_compile_context> compile_context_{api_.compile_context_create(nullptr),
                                                api_.compile_context_free};
  Owned<pcre2_match_context> match_context_{api_.match_context_create(nullptr),
                                            api_.match_context_free};
  Owned<pcre2_match_data> data_{api_.match_data_create(kMostGroups, nullptr), api_.match_data_free};
  Owned<pcre2_match_data> no_groups_{api_.match_data_create(1, nullptr), api_.match_data_free};
  Owned<pcre2_jit_stack> stack_{jit_ ? api_.jit_stack_create(1 << 15, 1 << 17, nullptr) : nullptr,
                                api_.jit_stack_free};
  Owned<pcre2_code> code_{nullptr, api_.code_free};
  const PCRE2_SIZE* offsets_ = api_.get_ovector_pointer(data_.get());
  uint32_t match_options_ = 0;
  uint32_t substitute_options_ = 0;
  int last_result_ = 0;
  std::string output_;
  std::vector<int> workspace_ = std::vector<int>(dfa_ ? 4096 : 0);
  uint32_t groups_ = 0;
};

}  // namespace
}  // namespace harness::plugin

HARNESS_PLUGIN(harness::plugin::Pcre2)
HARNESS_OPERATIONS(harness::plugin::Pcre2)
