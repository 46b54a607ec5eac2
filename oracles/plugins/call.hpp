// For a bundled plugin with more operations than the first match. Its class also has
//
//   int ask(Call& call);
//
// and HARNESS_OPERATIONS(Engine) exports that. One that offers `set` also has `add_pattern`, with
// the arguments of `compile` but for the flags, and HARNESS_SETS(Engine).
#pragma once

#include <vector>

#include "support.hpp"

namespace harness::plugin {

class Call {
 public:
  Call(const harness_question& asked, harness_answer& answer, harness_error& failure)
      : question(asked), error(failure), answer_(answer) {}

  [[nodiscard]] bool is(std::string_view operation) const {
    return operation == question.operation;
  }

  void add_text(std::string_view text) {
    answer_.add_text(&answer_, text.empty() ? "" : text.data(), text.size());
  }
  void add_number(size_t number) { answer_.add_number(&answer_, number); }

  // `fill` is given room for the spans of one match, and returns as `match` does.
  template <class Fill>
  int add_match(const Fill& fill) {
    Spans spans(room().data(), room().size() / 2);
    const int pairs = fill(spans);
    if (pairs <= 0) return pairs;
    answer_.add_match(&answer_, room().data(), static_cast<size_t>(pairs));
    return HARNESS_ANSWERED;
  }

  // The engine's first match in the region. For `names`, `number_of` gives the group of each name.
  template <class Engine, class Lookup = int (*)(const char*)>
  int add_first_match(Engine& engine, const Lookup& number_of = nullptr) {
    return add_match([&](Spans& spans) -> int {
      const int pairs = engine.match(subject.substr(0, question.end), question.start, spans, error);
      if (pairs <= 0 || !is("names")) return pairs;
      const std::vector<ptrdiff_t> groups(room().begin(), room().begin() + 2 * pairs);
      Spans named(room().data(), room().size() / 2);
      named.add(groups[0], groups[1]);
      for (const char* const* name = question.names; *name != nullptr; ++name) {
        const int group = number_of(*name);
        if (group <= 0 || group >= pairs)
          return fail(error, HARNESS_UNSUPPORTED, "", "a name is not that of one group");
        named.add(groups[2 * static_cast<size_t>(group)],
                  groups[2 * static_cast<size_t>(group) + 1]);
      }
      return named.count();
    });
  }

  const harness_question& question;
  harness_error& error;
  const std::string_view subject{question.subject, question.size};
  const std::string_view replacement{question.replacement, question.replacement_size};

 private:
  // A pattern is at most 64 KiB long, and a group takes two bytes of it.
  static std::vector<ptrdiff_t>& room() {
    static std::vector<ptrdiff_t> offsets(2 * (32768 + 1));
    return offsets;
  }

  harness_answer& answer_;
};

}  // namespace harness::plugin

#define HARNESS_OPERATIONS(Engine)                                                        \
  int harness_ask(void* engine, const harness_question* question, harness_answer* answer, \
                  harness_error* error) {                                                 \
    return harness::plugin::guarded(*error, [&] {                                         \
      harness::plugin::Call call(*question, *answer, *error);                             \
      return static_cast<Engine*>(engine)->ask(call);                                     \
    });                                                                                   \
  }

#define HARNESS_SETS(Engine)                                                                      \
  int harness_add_pattern(void* engine, const char* pattern, size_t size, harness_error* error) { \
    return harness::plugin::guarded(*error, [&] {                                                 \
      return static_cast<Engine*>(engine)->add_pattern({pattern, size}, *error);                  \
    });                                                                                           \
  }
