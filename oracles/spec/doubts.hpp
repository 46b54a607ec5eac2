// Where a manual leaves a question open, the matcher is run once for each way of settling it. Most
// such questions do not affect the result: `(?:a*)*b` matches the same text however a loop treats
// an empty iteration. So the specification abstains only if two of the runs disagree.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace harness::spec {

class Doubts {
 public:
  // Settles an open question for this run. `about` and `number` tell its instances apart.
  bool either(std::string_view question, const void* about = nullptr, uint64_t number = 0) {
    for (const Choice& choice : choices_) {
      if (choice.about == about && choice.number == number && choice.question == question)
        return choice.taken;
    }
    choices_.push_back({question, about, number, false});
    return false;
  }

  // Moves on to the next way of settling the questions met so far. False after the last.
  bool next() {
    while (!choices_.empty() && choices_.back().taken) choices_.pop_back();
    if (!choices_.empty()) choices_.back().taken = true;
    return !choices_.empty();
  }

  // After `next`, the question that it settled anew.
  [[nodiscard]] std::string_view changed() const { return choices_.back().question; }

  // Says that an engine may rightly settle some question in a way that is not tried here.
  void admit_others() { complete_ = false; }
  [[nodiscard]] bool complete() const { return complete_; }

 private:
  struct Choice {
    std::string_view question;
    const void* about;
    uint64_t number;
    bool taken;
  };
  std::vector<Choice> choices_;
  bool complete_ = true;
};

}  // namespace harness::spec
