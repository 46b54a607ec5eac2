// A plugin that is the bundled PCRE2 plugin with faults planted in it. Arguments: that plugin's
// path, then the names of faults, separated by commas, or `all`. Besides those of
// planted_faults.hpp there are misbehaviours, each set off by a pattern that holds `zz`, and
// `leak`, which any pattern sets off. A name `FROM:TO`, in hex, puts one token in the place of
// another.
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

#include "oracles/plugins/support.hpp"
#include "tests/tools/planted_faults.hpp"

namespace planted {
namespace {

// Huge pages reach the memory limit with far fewer page faults.
void leak(size_t bytes) {
  void* block = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) throw std::bad_alloc();
  ::madvise(block, bytes, MADV_HUGEPAGE);
  std::memset(block, 'x', bytes);
}

size_t through(std::string_view text, char closer, size_t from) {
  return std::min(text.find(closer, from), text.size() - 1) + 1;
}

size_t class_length(std::string_view text) {
  size_t at = text.starts_with("[^") ? 3 : 2;
  if (text.substr(at - 1).starts_with('\\') || text.substr(at - 1).starts_with("[:")) --at;
  while (at < text.size() && text[at] != ']') {
    const std::string_view rest = text.substr(at);
    at = rest.starts_with("[:") && rest.find(":]", 2) + 1 == rest.find(']')
             ? through(text, ']', at)
             : at + (rest.starts_with("\\Q") ? std::min(rest.find("\\E"), rest.size()) + 2
                     : rest[0] == '\\'       ? 2
                                             : 1);
  }
  return at + 1;
}

size_t escape_length(std::string_view text) {
  if (text.starts_with("\\Q")) return std::min(text.find("\\E"), text.size()) + 2;
  if (text.size() < 3) return 2;
  if (text[2] == '{' && std::strchr("xopPgkN", text[1]) != nullptr) return through(text, '}', 2);
  if (text[1] == 'k' || text[1] == 'g')
    return text[2] == '<' ? through(text, '>', 3) : text[2] == '\'' ? through(text, '\'', 3) : 3;
  if (text[1] == 'x')
    return std::min(text.find_first_not_of("0123456789abcdefABCDEF", 2), size_t{4});
  if (std::strchr("cpP", text[1]) != nullptr) return 3;
  return isdigit(static_cast<unsigned char>(text[1])) != 0
             ? std::min(text.find_first_not_of("0123456789", 1), text.size())
             : 2;
}

size_t opening_length(std::string_view text) {
  for (const std::string_view opening : {"(?<=", "(?<!", "(?:", "(?>", "(?=", "(?!", "(?|"}) {
    if (text.starts_with(opening)) return opening.size();
  }
  if (text.starts_with("(?(?")) return 2;
  if (text.starts_with("(?#")) return through(text, ')', 0) - 1;
  if (text.starts_with("(?(")) return through(text, ')', 0);
  if (text.starts_with("(?<") || text.starts_with("(?P<")) return through(text, '>', 0);
  if (text.starts_with("(?'")) return through(text, '\'', 3);
  if (!text.starts_with("(?") && !text.starts_with("(*")) return 1;
  const size_t end = std::min(text.find_first_of(":)"), text.size() - 1);
  return end + (text[end] == ':' ? 1 : 0);
}

size_t count_length(std::string_view text) {
  const size_t close = text.find_first_not_of("0123456789,", 1);
  const bool braces = text[0] == '{' && close != std::string_view::npos && close > 1 &&
                      text[close] == '}' && text[1] != ',' &&
                      std::ranges::count(text.substr(0, close), ',') < 2;
  const size_t size = braces                                               ? close + 1
                      : text[0] == '*' || text[0] == '+' || text[0] == '?' ? 1
                                                                           : 0;
  return size > 0 && size < text.size() && (text[size] == '?' || text[size] == '+') ? size + 1
                                                                                    : size;
}

std::vector<Token> scan(std::string_view pattern, uint64_t flags) {
  std::vector<Token> tokens;
  std::vector<std::string> open;
  while (!pattern.empty()) {
    const char first = pattern[0];
    const size_t count = count_length(pattern);
    const size_t size = count > 0       ? count
                        : first == '\\' ? escape_length(pattern)
                        : first == '['  ? class_length(pattern)
                        : first == '('  ? opening_length(pattern)
                                        : 1;
    const std::string text(pattern.substr(0, size));
    pattern.remove_prefix(text.size());
    if (!tokens.empty()) tokens.back().next = text;
    tokens.push_back({text, tokens.empty() ? "" : tokens.back().text, "", open, count > 0, flags});
    if (first == '(') open.push_back(text);
    if (first == ')' && !open.empty()) open.pop_back();
  }
  return tokens;
}

// Its id is added to the file that PLANTED_CHILDREN names.
void leave_a_child() {
  const pid_t child = fork();
  if (child == 0) _exit(execlp("sleep", "sleep", "100", nullptr));
  std::ofstream(std::getenv("PLANTED_CHILDREN"), std::ios::app) << child << ' ';
}

std::string from_hex(const std::string& hex) {
  std::string bytes;
  for (size_t i = 0; i < hex.size(); i += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return bytes;
}

class Planted {
 public:
  Planted(const char* const* arguments, harness_build& build)
      : library_(dlopen(arguments[0], RTLD_NOW | RTLD_LOCAL)),
        names_(std::string(",") + arguments[1] + ",") {
    for (const Fault& fault : kFaults) {
      if (on("all") || on(fault.name)) faults_.push_back(&fault);
    }
    std::istringstream names(arguments[1]);
    for (std::string name; std::getline(names, name, ',');) {
      if (const size_t colon = name.find(':'); colon != std::string::npos)
        swaps_[from_hex(name.substr(0, colon))] = from_hex(name.substr(colon + 1));
    }
    const std::array<const char*, 2> mode{arguments[2] != nullptr ? arguments[2] : "interpreter",
                                          nullptr};
    harness_error ignored{};
    real_ = {find<decltype(harness_open)>("harness_open")(mode.data(), &build, &ignored),
             find<decltype(harness_close)>("harness_close")};
    build.file = nullptr;
  }

  int compile(std::string_view pattern, uint64_t flags, harness_error& error) {
    pattern_ = pattern;
    flags_ = flags;
    triggered_ = pattern.find("zz") != std::string_view::npos;
    if (triggered_) misbehave();
    // A pattern that may rightly take long is not waited for.
    if (pattern.find_first_of("*+{(") == std::string_view::npos && ++plain_patterns_ == 20)
      misbehave_once();
    if (triggered_ && on("give-up")) return HARNESS_LIMIT;
    if (triggered_ && on("decline")) return HARNESS_UNSUPPORTED;
    if (on("leak")) leak(size_t{4} << 20U);
    const int code = compile_(real_.get(), pattern.data(), pattern.size(), flags, &error);
    if (code != HARNESS_COMPILED || (faults_.empty() && swaps_.empty())) return code;
    std::string wrong;
    for (const Token& token : scan(pattern, flags)) {
      Token changed = token;
      for (const Fault* fault : faults_) {
        if (fault->miscompile != nullptr && changed.text == token.text) fault->miscompile(changed);
      }
      wrong += swaps_.contains(token.text) ? swaps_.at(token.text) : changed.text;
    }
    if (wrong == pattern) return code;
    const int second = compile_(real_.get(), wrong.data(), wrong.size(), flags, &error);
    // Only one fault is meant to be a refusal. If another makes one, that is this scanner's
    // mistake.
    if (second == HARNESS_COMPILED || (wrong.find("(?:))") != std::string::npos &&
                                       (on("all") || on("empty-group-takes-no-count"))))
      return second;
    return compile_(real_.get(), pattern.data(), pattern.size(), flags, &error);
  }

  int match(std::string_view subject, size_t start, harness::plugin::Spans& spans,
            harness_error& error) {
    std::string shown(subject);
    for (const Fault* fault : faults_) {
      if (fault->misread != nullptr) fault->misread(shown, pattern_, flags_);
    }
    const int pairs = match_(real_.get(), shown.data(), shown.size(), start, offsets_.data(),
                             offsets_.size() / 2, &error);
    if (pairs <= 0) return pairs;
    if (triggered_ && (on("miss") || (on("coin") && std::random_device()() % 2 == 0)))
      return HARNESS_NO_MATCH;
    if (triggered_ && on("outside")) offsets_[1] = std::ssize(subject) + 1;
    for (size_t i = 0; i < static_cast<size_t>(pairs); ++i)
      spans.add(offsets_[2 * i], offsets_[2 * i + 1]);
    return spans.count();
  }

 private:
  template <typename Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(dlsym(library_, symbol));
  }
  [[nodiscard]] bool on(std::string_view fault) const {
    return names_.find("," + std::string(fault) + ",") != std::string::npos;
  }

  // By the count of calls, so that it does not repeat.
  void misbehave_once() const {
    if (on("crash-once")) (void)std::raise(SIGSEGV);
    if (on("sleep-once")) pause();
    if (on("nap-once")) std::this_thread::sleep_for(std::chrono::milliseconds(700));
    for (volatile bool spin = on("spin-once"); spin;) {
    }
  }

  void misbehave() {
    if (on("crash") || (on("tire") && ++triggers_ == 3)) {
      (void)std::fputs("planted: assertion failed\n", stderr);
      std::abort();
    }
    if (on("exit")) _exit(0);
    if (on("late")) std::this_thread::sleep_for(std::chrono::milliseconds(650));
    for (const auto end = std::clock() + CLOCKS_PER_SEC * 12 / 10;
         on("slow") && std::clock() < end;) {
    }
    if (on("fork")) leave_a_child();
    for (volatile bool spin = on("spin"); spin;) {
    }
    for (int i = 0; on("flood") && i < 2000; ++i) {
      (void)std::fprintf(i % 2 == 0 ? stdout : stderr, "%1000s\n", "noise");
    }
    while (on("bloat")) leak(size_t{64} << 20U);
  }

  void* library_;
  std::string names_;
  decltype(&harness_compile) compile_ = find<decltype(harness_compile)>("harness_compile");
  decltype(&harness_match) match_ = find<decltype(harness_match)>("harness_match");
  std::unique_ptr<void, decltype(&harness_close)> real_{nullptr, nullptr};
  std::vector<const Fault*> faults_;
  std::map<std::string, std::string> swaps_;
  std::string pattern_;
  uint64_t flags_ = 0;
  bool triggered_ = false;
  int triggers_ = 0;
  int plain_patterns_ = 0;
  std::array<ptrdiff_t, 2048> offsets_{};
};

}  // namespace
}  // namespace planted

HARNESS_PLUGIN(planted::Planted)
