// The inputs that a fuzzing worker is running, recorded so that they survive its death. The journal
// is a memory-mapped file, so updating it costs no system call.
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
  // Records the current input, replacing the previous one.
  void hold(std::string_view input);
  // Keeps the current input from being replaced by the next, if a slot is free.
  void keep();

  // Removes the journal of the batch starting at `begin`. Returns its inputs, the current one last.
  static Strings take(const Path& folder, uint64_t begin);

 private:
  struct Page;
  std::unique_ptr<Page, void (*)(Page*)> page_;
};

}  // namespace harness
