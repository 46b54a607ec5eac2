#include "harness/fuzz/libfuzzer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <thread>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*run)(const uint8_t*, size_t));
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);
// NOLINTEND(readability-identifier-naming)

namespace harness {
namespace {

// libFuzzer's callbacks take no context, and it finds counters by their section.
LibFuzzer* the_fuzzer = nullptr;
__attribute__((section("__libfuzzer_extra_counters"), aligned(64))) std::array<uint8_t, 8192>
    the_counters;

std::string_view as_text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

LibFuzzer& LibFuzzer::start(Strings arguments, const Path& log, Target target) {
  // With -close_fd_mask=2, libFuzzer logs to its own copy of stderr and drops the engine's output.
  const Descriptor file(::open(log.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  ::dup2(file.get(), STDERR_FILENO);
  // Crashes, hangs and interrupts are the supervisor's business.
  arguments.insert(arguments.begin(),
                   {"harness", "-close_fd_mask=2", "-timeout=0", "-rss_limit_mb=0",
                    "-detect_leaks=0", "-print_funcs=0", "-handle_segv=0", "-handle_bus=0",
                    "-handle_abrt=0", "-handle_ill=0", "-handle_fpe=0", "-handle_int=0",
                    "-handle_term=0", "-handle_xfsz=0", "-handle_usr1=0", "-handle_usr2=0"});
  the_fuzzer = new LibFuzzer(std::move(target));  // NOLINT(cppcoreguidelines-owning-memory)
  std::thread(&LibFuzzer::drive, the_fuzzer, std::move(arguments)).detach();
  return *the_fuzzer;
}

void LibFuzzer::resume() {
  its_turn_.release();
  our_turn_.acquire();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

// An exception must not pass through libFuzzer.
template <typename Step>
void LibFuzzer::in_turn(const Step& step) {
  if (failure_ || target_.should_pause()) {
    our_turn_.release();
    its_turn_.acquire();
  }
  try {
    step();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
}

void LibFuzzer::drive(Strings arguments) {
  its_turn_.acquire();
  std::vector<char*> words;
  for (std::string& argument : arguments) words.push_back(argument.data());
  auto count = static_cast<int>(words.size());
  words.push_back(nullptr);
  char** first = words.data();
  LLVMFuzzerRunDriver(&count, &first, [](const uint8_t* data, size_t size) {
    the_fuzzer->in_turn([&] { the_fuzzer->target_.run(as_text(data, size)); });
    // libFuzzer gives up if its first input sets no counter.
    the_counters[0] = 1;
    return 0;
  });
}

std::span<uint8_t> LibFuzzer::extra_counters() { return the_counters; }

std::string LibFuzzer::edit_bytes(std::string bytes) {
  const size_t size = bytes.size();
  bytes.resize(size + 16);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
  return bytes;
}

size_t LibFuzzer::mutate(std::string_view input, std::string_view donor, std::span<uint8_t> out,
                         unsigned seed) {
  std::string mutant;
  the_fuzzer->in_turn([&] { mutant = the_fuzzer->target_.mutate(input, donor, seed); });
  // When the size is 0, libFuzzer asks for another mutant.
  if (mutant.size() > out.size()) return 0;
  std::ranges::copy(mutant, out.begin());
  return mutant.size();
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  return LibFuzzer::mutate(as_text(data, size), {}, {data, room}, seed);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* donor,
                                            size_t donor_size, uint8_t* out, size_t room,
                                            unsigned seed) {
  return LibFuzzer::mutate(as_text(data, size), as_text(donor, donor_size), {out, room}, seed);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace harness
