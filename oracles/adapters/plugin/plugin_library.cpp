#include "oracles/adapters/plugin/plugin_library.hpp"

#include <dlfcn.h>

#include <cstring>
#include <ranges>
#include <utility>

#include "support/error.hpp"

namespace harness {
namespace {

template <typename Function>
Function* symbol(void* library, const char* symbol_name, const std::string& path) {
  void* found = ::dlsym(library, symbol_name);
  if (found == nullptr) throw Error("{} is not a plugin: it does not export {}", path, symbol_name);
  return reinterpret_cast<Function*>(found);
}

template <size_t kSize>
std::string_view text_in(const char (&buffer)[kSize]) {  // NOLINT(*-avoid-c-arrays)
  return {buffer, ::strnlen(buffer, kSize)};
}

std::string or_empty(const char* text) { return text == nullptr ? "" : text; }

// Gathers what a plugin adds to its answer.
struct PluginAnswer : harness_answer {
  Matches matches{};
  Pieces pieces{};
  Numbers numbers{};
  bool ragged = false;  // its matches do not all have the same number of groups

  PluginAnswer() : harness_answer{on_match, on_text, on_number} {}

  static void on_match(harness_answer* self, const ptrdiff_t* spans, size_t pairs) {
    auto& gathered = *static_cast<PluginAnswer*>(self);
    Matches& matches = gathered.matches;
    gathered.ragged |= pairs == 0 || (!matches.items.empty() && pairs != matches.stride);
    matches.stride = pairs;
    for (size_t i = 0; i < pairs; ++i) matches.items.push_back({spans[2 * i], spans[2 * i + 1]});
  }
  static void on_text(harness_answer* self, const char* text, size_t size) {
    auto& piece = static_cast<PluginAnswer*>(self)->pieces.items.emplace_back();
    if (text != nullptr) piece.emplace(text, size);
  }
  static void on_number(harness_answer* self, size_t number) {
    static_cast<PluginAnswer*>(self)->numbers.items.push_back(static_cast<int64_t>(number));
  }

  Answer answer_to(const Query& query, int code) && {
    const Operation* operation = query.operation;
    if (operation == &kSplit) return {std::move(pieces)};
    if (operation == &kReplace) {
      if (pieces.items.size() != 1) return {Reason::kInvalid, "output", "a replace gives one text"};
      return {Replaced{pieces.items[0].value_or("")}};
    }
    if (code == HARNESS_NO_MATCH) return {};
    if (code == HARNESS_PARTIAL && operation == &kPartialMatch) return {Partial()};
    if (operation == &kTest || operation == &kPrefilter) return {YesOrNo{true}};
    if (operation == &kPatternSet || operation == &kMatchEnds) {
      numbers.noun = operation == &kMatchEnds ? Numbers::kEnds : Numbers::kPatterns;
      for (int64_t& number : numbers.items) number += operation == &kPatternSet ? 1 : 0;
      std::ranges::sort(numbers.items);
      return {std::move(numbers)};
    }
    if (ragged) return {Reason::kInvalid, "span", "its matches have different numbers of groups"};
    if (operation != &kAllMatches) return {Groups{std::move(matches.items)}};
    if (query.flags.has(kWithGroups)) return {std::move(matches)};
    return {Matches{matches.items | std::views::stride(matches.stride) |
                    std::ranges::to<std::vector>()}};
  }
};

}  // namespace

PluginLibrary::PluginLibrary(const Strings& command) {
  const std::string& path = command.at(0);
  void* library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Error("cannot load the plugin: {}", ::dlerror());
  const auto open = symbol<decltype(harness_open)>(library, "harness_open", path);
  const auto close = symbol<decltype(harness_close)>(library, "harness_close", path);
  compile_ = symbol<decltype(harness_compile)>(library, "harness_compile", path);
  match_ = symbol<decltype(harness_match)>(library, "harness_match", path);

  ask_ = reinterpret_cast<decltype(ask_)>(::dlsym(library, "harness_ask"));
  add_pattern_ = reinterpret_cast<decltype(add_pattern_)>(::dlsym(library, "harness_add_pattern"));

  std::vector<const char*> arguments;
  for (const std::string& argument : std::span(command).subspan(1))
    arguments.push_back(argument.c_str());
  arguments.push_back(nullptr);
  harness_build facts{};
  engine_ = {open(arguments.data(), &facts, &error_), close};
  if (!engine_) throw Error("{} did not open: {}", path, text_in(error_.message));
  build_.version = facts.version == nullptr ? "unknown" : facts.version;
  build_.unicode = or_empty(facts.unicode);
  build_.file = facts.file == nullptr ? path : facts.file;
  for (const char* const* flag = facts.flags; flag != nullptr && *flag != nullptr; ++flag)
    flags_.emplace_back(*flag);
  if (flags_.size() > 64) throw Error("{} lists more than 64 flags", path);
  if (ask_ != nullptr)
    std::ranges::copy_if(flags_, std::back_inserter(build_.offers), belongs_to_an_operation);
  build_.offers.emplace_back(kWithGroups);
  if (has(build_.offers, kPatternSet.name) && add_pattern_ == nullptr)
    throw Error("{} offers `set`, but does not export harness_add_pattern", path);
}

int PluginLibrary::compile(const Strings& patterns, const Query& query) {
  uint64_t bits = 0;
  const auto set_bit = [&](std::string_view flag) {
    const auto found = std::ranges::find(flags_, flag);
    if (found != flags_.end()) bits |= uint64_t{1} << static_cast<size_t>(found - flags_.begin());
  };
  std::ranges::for_each(query.flags.names(), set_bit);
  if (query.operation != &kFirstMatch && ask_ != nullptr) set_bit(query.operation->name);
  int code = compile_(engine_.get(), patterns[0].c_str(), patterns[0].size(), bits, blank_error());
  for (const std::string& pattern : std::span(patterns).subspan(1)) {
    if (code < 0) break;
    code = add_pattern_ == nullptr
               ? HARNESS_UNSUPPORTED
               : add_pattern_(engine_.get(), pattern.c_str(), pattern.size(), blank_error());
  }
  return code;
}

void PluginLibrary::answer(const Strings& patterns, const Query& query,
                           const PluginArguments& arguments, std::span<const Text> subjects,
                           std::span<Answer> answers) {
  const Flags& flags = query.flags;
  const size_t offset = query.offset;
  const std::string& pattern = patterns.front();
  if (const int code = compile(patterns, query); code < 0) {
    fail(code, Reason::kRefused, answers.front());
    std::fill(answers.begin() + 1, answers.end(), answers.front());
    return;
  }
  // Every group takes at least one byte of the pattern.
  if (spans_.size() < 2 * (pattern.size() + 1)) spans_.resize(2 * (pattern.size() + 64));
  for (size_t i = 0; i < subjects.size(); ++i) {
    const std::string& subject = subjects[i].content;
    if (offset > 0 &&
        (offset > subject.size() ||
         (flags.has("utf") && is_continuation(subject[offset]) && is_utf8(subject)))) {
      answers[i].fail(Reason::kUnsupported, {}, "the start offset does not fit the subject");
    } else if (query.operation == &kFirstMatch) {
      match(subject, offset, answers[i]);
    } else if (const auto end = region_end(subject, query, flags.has("utf")); !end) {
      answers[i].fail(Reason::kUnsupported, {}, "the region does not fit the subject");
    } else if (has(build_.offers, query.operation->name)) {
      ask(subject, *end, query, arguments, answers[i]);
    } else if (query.operation == &kAllMatches) {
      match_all(subject, offset, flags.has("utf"), flags.has(kWithGroups), answers[i]);
    } else {
      answers[i].fail(Reason::kUnsupported, {}, "the plugin has no such operation");
    }
  }
}

void PluginLibrary::ask(const std::string& subject, size_t end, const Query& query,
                        const PluginArguments& arguments, Answer& answer) {
  const std::string operation(query.operation->name);
  std::vector<const char*> names;
  for (const std::string& name : arguments.names) names.push_back(name.c_str());
  names.push_back(nullptr);
  const harness_question question{operation.c_str(),
                                  subject.c_str(),
                                  subject.size(),
                                  query.offset,
                                  end,
                                  query.limit,
                                  arguments.replacement.c_str(),
                                  arguments.replacement.size(),
                                  query.flags.has(kAllMatches.name) ? 1 : 0,
                                  names.data()};
  PluginAnswer gathered;
  const int code = ask_(engine_.get(), &question, &gathered, blank_error());
  if (code < 0) return fail(code, Reason::kError, answer);
  answer = std::move(gathered).answer_to(query, code);
}

void PluginLibrary::match(const std::string& subject, size_t offset, Answer& answer) {
  const size_t capacity = spans_.size() / 2;
  const int pairs = match_(engine_.get(), subject.c_str(), subject.size(), offset, spans_.data(),
                           capacity, blank_error());
  if (pairs < 0) return fail(pairs, Reason::kError, answer);
  if (static_cast<size_t>(pairs) > capacity)
    return answer.fail(Reason::kInvalid, "span", "more groups than there is room for");
  std::vector<Span>& groups = answer.reset<Groups>().items;
  for (size_t i = 0; i < static_cast<size_t>(pairs); ++i)
    groups.push_back({spans_[2 * i], spans_[2 * i + 1]});
}

// For a plugin with no iterator of its own. After an empty match the search moves on by one
// character, unless \K made it empty: then a search from its end finds another.
void PluginLibrary::match_all(const std::string& subject, size_t offset, bool utf, bool with_groups,
                              Answer& answer) {
  constexpr size_t kMostMatches = 1000;  // each call may check the whole subject again
  Matches found;
  Span last;
  while (offset <= subject.size()) {
    if (found.items.size() == kMostMatches * found.stride)
      return answer.fail(Reason::kUnsupported, {}, "too many matches to list");
    match(subject, offset, answer);
    if (!answer.decided()) return;
    if (!answer.matched()) break;
    const Span span = answer.spans()[0];
    if (found.items.empty() && with_groups) found.stride = answer.spans().size();
    if (span != std::exchange(last, span))
      found.items.append_range(answer.spans() | std::views::take(found.stride));
    const auto end = static_cast<size_t>(span.end);
    if (end > subject.size()) break;
    offset = std::max(end, offset + 1);
    while (utf && offset < subject.size() && is_continuation(subject[offset])) ++offset;
  }
  answer = {std::move(found)};
}

harness_error* PluginLibrary::blank_error() {
  error_.type[0] = error_.message[0] = '\0';
  return &error_;
}

void PluginLibrary::fail(int code, Reason error, Answer& answer) {
  const Reason reason = code == HARNESS_LIMIT         ? Reason::kLimit
                        : code == HARNESS_UNSUPPORTED ? Reason::kUnsupported
                                                      : error;
  std::string type(reason == error ? text_in(error_.type) : "");
  std::ranges::replace_if(type, [](char letter) { return letter <= ' '; }, '-');
  answer.fail(reason, type, text_in(error_.message));
}

}  // namespace harness
