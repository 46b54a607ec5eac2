// What one side says about one text.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/kind.hpp"
#include "support/process.hpp"

namespace harness {

// A match or a group, in bytes. The default is a group that took no part in the match.
struct Span {
  int64_t start = -1;
  int64_t end = -1;
  bool operator==(const Span&) const = default;
};

// The shapes of an answer. Each has its own way to say "no match", so an adapter keeps to one shape
// and reuses its memory.

// The answer of an engine that does not say where it matched.
struct YesOrNo {
  bool matched = false;
  bool operator==(const YesOrNo&) const = default;
};

// The first match, and then each of its groups.
struct Groups {
  std::vector<Span> items;
  bool operator==(const Groups&) const = default;
};

// Every match, and after each its groups if they were asked for.
struct Matches {
  std::vector<Span> items;
  size_t stride = 1;  // the spans of one match
  bool operator==(const Matches&) const = default;
};

// There is no certain match yet, but more text could give one.
struct Partial {
  bool operator==(const Partial&) const = default;
};

// A subject after a replace.
struct Replaced {
  std::string text;
  bool operator==(const Replaced&) const = default;
};

// The pieces of a split. An unset group is nothing.
struct Pieces {
  std::vector<std::optional<std::string>> items;
  bool operator==(const Pieces&) const = default;
};

// The patterns of a set that match, counting from 1, or the places where matches end. In order.
struct Numbers {
  std::vector<int64_t> items;
  enum Noun : uint8_t { kPatterns, kEnds } noun = kPatterns;
  bool operator==(const Numbers&) const = default;
};

constexpr int64_t kWholeFile = INT64_MAX;

// The numbers of a file's matching lines, in order.
struct Lines {
  std::vector<int64_t> items;
  int64_t through = kWholeFile;  // the last line that it vouches for, if a limit cut off the rest
  bool operator==(const Lines& other) const { return items == other.items; }
};

// What a search tool prints for a file: whole lines, lines of context, or matches.
struct Printed {
  struct Record {
    int64_t line = 0;
    bool is_context = false;
    bool after_separator = false;
    std::optional<int64_t> column{};  // in bytes, from 1
    std::optional<int64_t> offset{};  // in the file
    std::string match{};              // if only the matches are printed
    bool operator==(const Record&) const = default;
  };
  std::vector<Record> records;
  bool operator==(const Printed&) const = default;
};

struct Count {
  int64_t number = 0;
  bool operator==(const Count&) const = default;
};

enum class Reason : uint8_t {
  kRefused,  // the pattern did not compile
  kError,    // matching raised an error
  kInvalid,  // an answer that cannot be right, such as a span outside the subject
  kCrash,
  kHang,
  kLimit,        // the engine gave up
  kUnsupported,  // the question could not be put; the answer's message says why
};

// The engine did not say what matches.
struct Failed {
  Reason reason;
  std::string type{};  // an error's class, or the signal of a crash
  bool operator==(const Failed&) const = default;
};

// The type of an invalid answer for a file that an engine has left out of its index.
constexpr std::string_view kUnindexed = "unindexed";

struct Answer {
  using Value = std::variant<YesOrNo, Groups, Matches, Partial, Replaced, Pieces, Numbers, Lines,
                             Printed, Count, Failed>;

  Answer(Value shape = {}) : value(std::move(shape)) {}  // NOLINT(google-explicit-constructor)
  Answer(Reason reason, std::string_view type = {},
         std::string_view text = {})  // NOLINT(google-explicit-constructor)
      : value(Failed{reason, std::string(type)}), message(text) {}

  // Resets the answer to an empty `List` ("no match") for the caller to fill. Allocates nothing.
  template <typename List>
  List& reset() {
    message.clear();
    pace = Pace::kPrompt;
    List& list =
        std::holds_alternative<List>(value) ? std::get<List>(value) : value.emplace<List>();
    list = {std::move(list.items)};
    list.items.clear();
    return list;
  }
  void fail(Reason reason, std::string_view type = {}, std::string_view text = {}) {
    *this = {reason, type, text};
  }

  template <typename Alternative>
  [[nodiscard]] const Alternative* as() const {
    return std::get_if<Alternative>(&value);
  }
  // These three are empty for the shapes that have no such thing.
  [[nodiscard]] std::span<const Span> spans() const {
    if (const auto* groups = as<Groups>()) return groups->items;
    return as<Matches>() != nullptr ? as<Matches>()->items : std::span<const Span>();
  }
  [[nodiscard]] std::span<const int64_t> lines() const {
    return as<Lines>() != nullptr ? as<Lines>()->items : std::span<const int64_t>();
  }
  [[nodiscard]] std::string_view type() const {
    return decided() ? std::string_view() : as<Failed>()->type;
  }
  [[nodiscard]] int64_t through() const {
    return as<Lines>() != nullptr ? as<Lines>()->through : kWholeFile;
  }

  // Whether the engine ran to the end and said what matches.
  [[nodiscard]] bool decided() const { return as<Failed>() == nullptr; }
  // An answer that is output, as a replace's is, always counts: it need not show what matched.
  [[nodiscard]] bool matched() const {
    return std::visit(
        []<typename Shape>(const Shape& shape) {
          if constexpr (std::same_as<Shape, YesOrNo>) {
            return shape.matched;
          } else if constexpr (!std::same_as<Shape, Pieces> && requires { shape.items; }) {
            return !shape.items.empty();
          } else {
            return !std::same_as<Shape, Failed>;
          }
        },
        value);
  }
  [[nodiscard]] bool is_bare_match() const {
    return as<YesOrNo>() != nullptr && as<YesOrNo>()->matched;
  }
  [[nodiscard]] bool is_no_match() const { return decided() && !matched(); }
  [[nodiscard]] bool is(Reason reason) const {
    return !decided() && as<Failed>()->reason == reason;
  }
  [[nodiscard]] bool gave_up() const { return is(Reason::kHang) || is(Reason::kLimit); }
  // Whether the engine had to be stopped for using too much time or memory. The two count as one,
  // since which runs out first depends on the machine.
  [[nodiscard]] bool ran_away() const {
    return is(Reason::kHang) || (is(Reason::kCrash) && type() == kOutOfMemory);
  }

  bool operator==(const Answer& other) const {
    return value == other.value || (is_no_match() && other.is_no_match());
  }

  Value value;
  std::string message;  // shown, never compared
  Pace pace = Pace::kPrompt;
  // A second right answer, from the specification. A prefilter may say yes where nothing matches,
  // and a partial match may say `partial`.
  std::optional<Value> or_else{};
};

// The answer as a ledger stores it: "(0,2)(-)", "lines 1-3, 7", "refused RegexpError".
std::string show(const Answer& answer);

// Which side departs from the specification, in the order that reports list them.
enum class Wrong : uint8_t { kEngine, kBoth, kUnknown, kReference };
inline constexpr std::array<std::string_view, 4> kWrongNames{"engine", "both", "unknown",
                                                             "reference"};
constexpr std::string_view name(Wrong wrong) { return kWrongNames[static_cast<size_t>(wrong)]; }
constexpr Wrong wrong_named(std::string_view wrong_name) {
  const auto* found = std::ranges::find(kWrongNames, wrong_name);
  return found == kWrongNames.end() ? Wrong::kUnknown
                                    : static_cast<Wrong>(found - kWrongNames.begin());
}
constexpr bool blames_engine(Wrong wrong) {
  return wrong == Wrong::kEngine || wrong == Wrong::kBoth;
}

struct Difference {
  size_t text = 0;  // which of the case's texts
  Kind kind = Kind::kMiss;
  Answer engine;
  Answer reference;
  size_t line = 0;  // in a file, the first line that differs, if that is known
  Wrong wrong = Wrong::kUnknown;
  std::string spec_answer{};     // for the engine's dialect, as shown; empty if it abstains
  bool engine_is_right = false;  // the specification sides with it
  bool in_base = false;          // the base build gives the same answer
  bool fits_rule = false;        // the specification abstains, and a rule of the dialects fits

  [[nodiscard]] bool ran_away() const { return engine.ran_away() || reference.ran_away(); }
};

}  // namespace harness
