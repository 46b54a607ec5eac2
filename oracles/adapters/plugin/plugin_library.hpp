// A loaded plugin. Workers use it directly, and plugin-host wraps it as a probe.
#pragma once

#include <harness/plugin.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/answer.hpp"
#include "model/case.hpp"
#include "model/dialect/dialect.hpp"

namespace harness {

// What an operation needs besides its query, as the engine spells it.
struct PluginArguments {
  std::string replacement;
  Strings names;
};

// The library stays loaded, since many cannot be unloaded safely.
class PluginLibrary {
 public:
  // The library's path, then the arguments for harness_open.
  explicit PluginLibrary(const Strings& command);

  [[nodiscard]] const Build& build() const { return build_; }
  [[nodiscard]] const Strings& flags() const { return flags_; }

  // Flags that the plugin does not list are ignored: they are ones that it always has on.
  void answer(const Strings& patterns, const Query& query, const PluginArguments& arguments,
              std::span<const Text> subjects, std::span<Answer> answers);

 private:
  void match(const std::string& subject, size_t offset, Answer& answer);
  int compile(const Strings& patterns, const Query& query);
  void ask(const std::string& subject, size_t end, const Query& query,
           const PluginArguments& arguments, Answer& answer);
  void match_all(const std::string& subject, size_t offset, bool utf, bool with_groups,
                 Answer& answer);
  harness_error* blank_error();
  void fail(int code, Reason error, Answer& answer);

  std::unique_ptr<void, decltype(&harness_close)> engine_{nullptr, nullptr};
  decltype(&harness_compile) compile_;
  decltype(&harness_match) match_;
  decltype(&harness_ask) ask_;                  // may be null
  decltype(&harness_add_pattern) add_pattern_;  // may be null
  Build build_;
  Strings flags_;
  std::vector<ptrdiff_t> spans_;
  harness_error error_{};
};

}  // namespace harness
