#include "oracles/adapters/plugin/plugin_library.hpp"

#include <dlfcn.h>

#include <cstring>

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

}  // namespace

PluginLibrary::PluginLibrary(const Strings& command) {
  const std::string& path = command.at(0);
  void* library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Error("cannot load the plugin: {}", ::dlerror());
  const auto open = symbol<decltype(harness_open)>(library, "harness_open", path);
  const auto close = symbol<decltype(harness_close)>(library, "harness_close", path);
  compile_ = symbol<decltype(harness_compile)>(library, "harness_compile", path);
  match_ = symbol<decltype(harness_match)>(library, "harness_match", path);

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
}

void PluginLibrary::answer(const std::string& pattern, const Query& query,
                           std::span<const Text> subjects, std::span<Answer> answers) {
  const Flags& flags = query.flags;
  const size_t offset = query.offset;
  uint64_t bits = 0;
  for (const std::string& flag : flags.names()) {
    const auto found = std::ranges::find(flags_, flag);
    if (found != flags_.end()) bits |= uint64_t{1} << static_cast<size_t>(found - flags_.begin());
  }
  if (const int code =
          compile_(engine_.get(), pattern.c_str(), pattern.size(), bits, blank_error());
      code < 0) {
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
    } else if (query.operation == &kAllMatches) {
      match_all(subject, offset, flags.has("utf"), answers[i]);
    } else if (query.operation == &kFirstMatch) {
      match(subject, offset, answers[i]);
    } else {
      answers[i].fail(Reason::kUnsupported, {}, "a plugin has no such operation");
    }
  }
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

// After an empty match the search moves on by one character.
void PluginLibrary::match_all(const std::string& subject, size_t offset, bool utf, Answer& answer) {
  constexpr size_t kMostMatches = 1000;  // each call may check the whole subject again
  Matches found;
  while (offset <= subject.size()) {
    if (found.items.size() == kMostMatches)
      return answer.fail(Reason::kUnsupported, {}, "too many matches to list");
    match(subject, offset, answer);
    if (!answer.decided()) return;
    if (!answer.matched()) break;
    const Span span = found.items.emplace_back(answer.spans()[0]);
    const auto end = static_cast<size_t>(span.end);
    const bool progressed = span.start < span.end && end > offset;
    if (end > subject.size()) break;
    offset = progressed ? end : std::max(end, offset) + 1;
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
