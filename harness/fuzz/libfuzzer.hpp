// libFuzzer as something that can be called and returned from. Its driver never returns, so it gets
// a thread of its own, which takes turns with the caller's: the two never run at once.
#pragma once

#include <exception>
#include <functional>
#include <semaphore>
#include <span>
#include <string_view>

#include "support/files.hpp"

namespace harness {

// libFuzzer's state is global, so a process has at most one instance, which is never destroyed.
class LibFuzzer {
 public:
  struct Target {
    std::function<void(std::string_view input)> run;
    // `donor` is empty unless two inputs are to be crossed.
    std::function<std::string(std::string_view input, std::string_view donor, unsigned seed)>
        mutate;
    // Called before each `run` and `mutate`. Pausing between a run and the next mutation is safe,
    // since coverage is not recorded there.
    std::function<bool()> should_pause;
  };

  // libFuzzer's own output goes to `log`.
  static LibFuzzer& start(Strings arguments, const Path& log, Target target);
  // Runs libFuzzer until the target asks for a pause. Throws what the target threw.
  void resume();

  // Counters that libFuzzer reads along with real coverage, and clears before each run.
  static std::span<uint8_t> extra_counters();
  // One of libFuzzer's own edits, which may put in an operand of a comparison that it has traced.
  // Only for use in `Target::mutate`.
  static std::string edit_bytes(std::string bytes);
  static size_t mutate(std::string_view input, std::string_view donor, std::span<uint8_t> out,
                       unsigned seed);

 private:
  explicit LibFuzzer(Target target) : target_(std::move(target)) {}
  void drive(Strings arguments);
  template <typename Step>
  void in_turn(const Step& step);

  Target target_;
  std::binary_semaphore its_turn_{0};
  std::binary_semaphore our_turn_{0};
  std::exception_ptr failure_;
};

}  // namespace harness
