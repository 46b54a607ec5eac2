// The yardstick for speed: the engine calls that a run would make, and nothing else.
//
//   bare_loop SEED ENGINE REFERENCE CASES   times two plugins, and prints checks and CPU seconds
//   ... --operation NAME                    the same for that operation alone
//   ... --requests engine|reference         prints what that probe would be sent
#include <dlfcn.h>
#include <harness/plugin.h>

#include <ctime>
#include <deque>
#include <iostream>

#include "harness/suite.hpp"
#include "model/cost.hpp"
#include "oracles/adapters/probe/probe_protocol.hpp"

namespace harness {
namespace {

// Cases are made in runs short enough to stay in the cache, while the clock is stopped.
constexpr uint64_t kRun = 256;

class BareEngine {
 public:
  explicit BareEngine(const Engine& engine) : dialect_(engine.dialect) {
    const Strings command = engine.command(engine.description.command).arguments;
    void* library = dlopen(command[0].c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw Error("`{}` is not a plugin", engine.label);
    compile_ = reinterpret_cast<decltype(compile_)>(dlsym(library, "harness_compile"));
    match_ = reinterpret_cast<decltype(match_)>(dlsym(library, "harness_match"));
    ask_ = reinterpret_cast<decltype(ask_)>(dlsym(library, "harness_ask"));
    add_pattern_ = reinterpret_cast<decltype(add_pattern_)>(dlsym(library, "harness_add_pattern"));
    std::vector<const char*> arguments;
    for (const std::string& argument : std::span(command).subspan(1))
      arguments.push_back(argument.c_str());
    arguments.push_back(nullptr);
    handle_ = reinterpret_cast<decltype(&harness_open)>(dlsym(library, "harness_open"))(
        arguments.data(), &build_, &error_);
  }

  void queue(const Case& question, Strings patterns) {
    const Query& query = question.query;
    const Flags options = query.options();
    Call& call = calls_.emplace_back(&question, std::move(patterns));
    for (unsigned i = 0; build_.flags[i] != nullptr; ++i) {
      call.bits |= options.has(build_.flags[i]) ? uint64_t{1} << i : 0;
      if (build_.flags[i] == query.operation->name) call.operation = build_.flags[i];
    }
    call.replacement = dialect_.replacement_of(query);
    call.names = names_of(query);
    for (const std::string& name : call.names) call.name_list.push_back(name.c_str());
    call.name_list.push_back(nullptr);
  }

  void call() {
    for (const Call& call : calls_) {
      const std::string& first = call.patterns.front();
      int code = compile_(handle_, first.data(), first.size(), call.bits, &error_);
      for (size_t i = 1; i < call.patterns.size() && code >= 0; ++i)
        code = add_pattern_(handle_, call.patterns[i].data(), call.patterns[i].size(), &error_);
      if (code < 0) continue;
      for (const Text& text : call.question->own_texts) put(call, text.content);
    }
  }

  void clear() { calls_.clear(); }

 private:
  struct Call {
    const Case* question;
    Strings patterns;
    uint64_t bits = 0;
    const char* operation = nullptr;  // null for a search
    std::string replacement{};
    Strings names{};
    std::vector<const char*> name_list{};
  };

  void put(const Call& call, const std::string& subject) {
    const Query& query = call.question->query;
    if (call.operation == nullptr) {
      match_(handle_, subject.data(), subject.size(), query.offset, spans_.data(),
             spans_.size() / 2, &error_);
      return;
    }
    const harness_question question{
        call.operation,
        subject.data(),
        subject.size(),
        query.offset,
        region_end(subject, query, query.flags.has("utf")).value_or(subject.size()),
        query.limit,
        call.replacement.data(),
        call.replacement.size(),
        query.flags.has("all") ? 1 : 0,
        call.name_list.data()};
    harness_answer ignored{[](harness_answer*, const ptrdiff_t*, size_t) {},
                           [](harness_answer*, const char*, size_t) {},
                           [](harness_answer*, size_t) {}};
    ask_(handle_, &question, &ignored, &error_);
  }

  const Dialect& dialect_;
  decltype(&harness_ask) ask_;
  decltype(&harness_add_pattern) add_pattern_;
  decltype(&harness_compile) compile_;
  decltype(&harness_match) match_;
  void* handle_;
  harness_build build_{};
  harness_error error_{};
  std::array<ptrdiff_t, 4096> spans_{};
  std::deque<Call> calls_;
};

std::pair<Strings, Strings> spell(const Suite& suite, const Case& question) {
  std::pair<Strings, Strings> spelt;
  suite.dialects().spell_for_engine(question.query, spelt.first);
  suite.dialects().spell_for_reference(question.query, spelt.first, spelt.second);
  return spelt;
}

void time_plugins(const Suite& suite, uint64_t seed, uint64_t count) {
  std::array engines{BareEngine(suite.sides.engine), BareEngine(suite.sides.reference)};
  std::clock_t spent = 0;
  uint64_t checks = 0;
  for (uint64_t first = 0; first < count; first += kRun) {
    std::vector<Case> cases;
    for (uint64_t number = first; number < std::min(count, first + kRun); ++number)
      cases.push_back(suite.generator->at(seed, number));
    for (const Case& question : cases) {
      auto [ours, theirs] = spell(suite, question);
      engines[0].queue(question, std::move(ours));
      engines[1].queue(question, std::move(theirs));
      checks += question.own_texts.size();
    }
    const std::clock_t started = std::clock();
    for (BareEngine& engine : engines) engine.call();
    spent += std::clock() - started;
    for (BareEngine& engine : engines) engine.clear();
  }
  std::cout << checks << ' ' << static_cast<double>(spent) / CLOCKS_PER_SEC << '\n';
}

void print_requests(const Suite& suite, uint64_t seed, uint64_t count, bool for_engine) {
  const Engine& probe = for_engine ? suite.sides.engine : suite.sides.reference;
  const ProbeProtocol protocol(probe, probe.build);
  // The first line is the command that runs it.
  std::cout << join(probe.command(probe.description.command).arguments, "\t") << '\n';
  for (uint64_t number = 0; number < count; ++number) {
    const Case question = suite.generator->at(seed, number);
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
  Strings arguments(argv + 1, argv + argc);
  const uint64_t seed = to_number(arguments.at(0)).value();
  arguments.erase(arguments.begin());
  Strings operations;
  if (arguments.size() > 4 && arguments[3] == "--operation") {
    operations = {arguments[4]};
    arguments.erase(arguments.begin() + 3, arguments.begin() + 5);
  }
  Project project({.engine = arguments.at(0),
                   .reference = arguments.at(1),
                   .sources = {"grammar"},
                   .operations = operations});
  Suite suite(project, project.selected_suites().front());
  suite.load_sources(project);
  const uint64_t count = to_number(arguments.at(2)).value();
  arguments.size() > 3 ? print_requests(suite, seed, count, arguments.at(4) == "engine")
                       : time_plugins(suite, seed, count);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bare_loop: " << error.what() << '\n';
  return 2;
}
