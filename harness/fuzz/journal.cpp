#include "harness/fuzz/journal.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "support/error.hpp"

namespace harness {

struct Journal::Page {
  struct Slot {
    size_t size;
    std::array<char, kLargestFuzzInput> bytes;
  };
  uint64_t batch;  // the batch's first case number plus one, so that zero means no batch
  size_t kept;     // how many slots are kept; slots[kept] is the current input
  std::array<Slot, 64> slots;
};

Journal::Journal(const Path& folder)
    : page_(nullptr, [](Page* page) { ::munmap(page, sizeof(Page)); }) {
  const Path path = folder / fmt::format("{}.journal", ::getpid());
  // Write real zeros: storing into a hole of a mapped file crashes if the disk is full.
  replace_file(path, std::string(sizeof(Page), '\0'));
  const Descriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  void* mapped = ::mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (mapped == MAP_FAILED) throw Error("cannot map {}: {}", path.string(), std::strerror(errno));
  page_.reset(static_cast<Page*>(mapped));
}

void Journal::open_batch(uint64_t begin, bool forget_kept) {
  page_->batch = begin + 1;
  if (forget_kept) page_->kept = 0;
}

void Journal::hold(std::string_view input) {
  Page::Slot& slot = page_->slots[page_->kept];
  slot.size = input.copy(slot.bytes.data(), slot.bytes.size());
}

void Journal::keep() {
  if (page_->kept + 1 == page_->slots.size()) return;
  const Page::Slot& slot = page_->slots[page_->kept++];
  // The input stays in the journal while it is being shrunk.
  hold({slot.bytes.data(), slot.size});
}

Strings Journal::take(const Path& folder, uint64_t begin) {
  const Descriptor lock = lock_folder(folder);
  const auto page = std::make_unique<Page>();
  for (const Path& path : files_in(folder, ".journal")) {
    read_file(path).copy(reinterpret_cast<char*>(page.get()), sizeof(Page));
    if (page->batch != begin + 1) continue;
    std::filesystem::remove(path);
    Strings inputs;
    for (const Page::Slot& slot :
         std::span(page->slots).first(std::min(page->kept + 1, page->slots.size()))) {
      const std::string input(slot.bytes.data(), std::min(slot.size, slot.bytes.size()));
      if (inputs.empty() || inputs.back() != input) inputs.push_back(input);
    }
    return inputs;
  }
  return {};
}

}  // namespace harness
