// What a fuzzing worker would take with it if it died. It is a mapped file, so keeping it up costs
// no system call.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "support/files.hpp"

namespace harness {

constexpr size_t kLargestFuzzInput = 16384;

class Journal {
 public:
  // Each process has its own journal, in a folder that they share.
  explicit Journal(const Path& folder);

  void open_batch(uint64_t begin, bool forget_kept);
  // The case in hand, in place of the last.
  void hold(std::string_view input);
  // Keeps the case in hand as well, while there is room.
  void keep();

  // Removes the journal that was on this batch, and gives its inputs, the one in hand last.
  static Strings take(const Path& folder, uint64_t begin);

 private:
  struct Page;
  std::unique_ptr<Page, void (*)(Page*)> page_;
};

}  // namespace harness
