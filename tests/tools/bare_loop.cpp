// The yardstick for speed: the engine calls that a run would make, and nothing else.
//
//   bare_loop ENGINE REFERENCE CASES   times two plugins, and prints checks and CPU seconds
//   bare_loop ENGINE REFERENCE CASES --requests engine|reference   prints what that probe would be
//   sent
#include <dlfcn.h>
#include <harness/plugin.h>

#include <ctime>
#include <iostream>

#include "harness/suite.hpp"
#include "model/cost.hpp"
#include "oracles/adapters/probe/probe_protocol.hpp"

namespace harness {
namespace {

constexpr uint64_t kSeed = 1;
// Cases are made in runs short enough to stay in the cache, while the clock is stopped.
constexpr uint64_t kRun = 256;

class BareEngine {
 public:
  explicit BareEngine(const Engine& engine) {
    const Strings command = engine.command(engine.description.command).arguments;
    void* library = dlopen(command[0].c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw Error("`{}` is not a plugin", engine.label);
    compile_ = reinterpret_cast<decltype(compile_)>(dlsym(library, "harness_compile"));
    match_ = reinterpret_cast<decltype(match_)>(dlsym(library, "harness_match"));
    std::vector<const char*> arguments;
    for (const std::string& argument : std::span(command).subspan(1))
      arguments.push_back(argument.c_str());
    arguments.push_back(nullptr);
    handle_ = reinterpret_cast<decltype(&harness_open)>(dlsym(library, "harness_open"))(
        arguments.data(), &build_, &error_);
  }

  void queue(const Case& question, std::string pattern) {
    uint64_t bits = 0;
    for (unsigned i = 0; build_.flags[i] != nullptr; ++i)
      bits |= question.query.flags.has(build_.flags[i]) ? uint64_t{1} << i : 0;
    calls_.push_back({&question, std::move(pattern), bits});
  }

  void call() {
    for (const auto& [question, pattern, bits] : calls_) {
      if (compile_(handle_, pattern.data(), pattern.size(), bits, &error_) < 0) continue;
      for (const Text& text : question->own_texts) {
        match_(handle_, text.content.data(), text.content.size(), question->query.offset,
               spans_.data(), spans_.size() / 2, &error_);
      }
    }
  }

  void clear() { calls_.clear(); }

 private:
  struct Call {
    const Case* question;
    std::string pattern;
    uint64_t bits;
  };
  decltype(&harness_compile) compile_;
  decltype(&harness_match) match_;
  void* handle_;
  harness_build build_{};
  harness_error error_{};
  std::array<ptrdiff_t, 4096> spans_{};
  std::vector<Call> calls_;
};

std::pair<Strings, Strings> spell(const Suite& suite, const Case& question) {
  std::pair<Strings, Strings> spelt;
  suite.dialects().spell_for_engine(question.query, spelt.first);
  suite.dialects().spell_for_reference(question.query, spelt.first, spelt.second);
  return spelt;
}

void time_plugins(const Suite& suite, uint64_t count) {
  std::array engines{BareEngine(suite.sides.engine), BareEngine(suite.sides.reference)};
  std::clock_t spent = 0;
  uint64_t checks = 0;
  for (uint64_t first = 0; first < count; first += kRun) {
    std::vector<Case> cases;
    for (uint64_t number = first; number < std::min(count, first + kRun); ++number)
      cases.push_back(suite.generator->at(kSeed, number));
    for (const Case& question : cases) {
      auto [ours, theirs] = spell(suite, question);
      engines[0].queue(question, ours[0]);
      engines[1].queue(question, theirs[0]);
      checks += question.own_texts.size();
    }
    const std::clock_t started = std::clock();
    for (BareEngine& engine : engines) engine.call();
    spent += std::clock() - started;
    for (BareEngine& engine : engines) engine.clear();
  }
  std::cout << checks << ' ' << static_cast<double>(spent) / CLOCKS_PER_SEC << '\n';
}

void print_requests(const Suite& suite, uint64_t count, bool for_engine) {
  const Engine& probe = for_engine ? suite.sides.engine : suite.sides.reference;
  const ProbeProtocol protocol(probe, probe.build);
  // The first line is the command that runs it.
  std::cout << join(probe.command(probe.description.command).arguments, "\t") << '\n';
  for (uint64_t number = 0; number < count; ++number) {
    const Case question = suite.generator->at(kSeed, number);
    const auto [ours, theirs] = spell(suite, question);
    // Nothing here would stop a probe that backtracks for ever.
    const auto costly = [&](const Text& text) {
      return !is_small(question.query, text, Kind::kHang);
    };
    if (std::ranges::any_of(question.own_texts, costly)) continue;
    std::string line;
    protocol.write_request(number + 1, {&question, for_engine ? ours : theirs}, line);
    std::cout << line;
  }
}

}  // namespace
}  // namespace harness

int main(int argc, char** argv) try {
  using namespace harness;
  const Strings arguments(argv + 1, argv + argc);
  Project project(
      {.engine = arguments.at(0), .reference = arguments.at(1), .sources = {"grammar"}});
  Suite suite(project, project.selected_suites().front());
  suite.load_sources(project);
  const uint64_t count = to_number(arguments.at(2)).value();
  arguments.size() > 3 ? print_requests(suite, count, arguments.at(4) == "engine")
                       : time_plugins(suite, count);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bare_loop: " << error.what() << '\n';
  return 2;
}
