// What the specification says of one query on one text: an answer, a refusal, or that it abstains.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "model/answer.hpp"

namespace harness::spec {

struct Refusal {
  std::string reason;
};

struct Abstention {
  std::string reason;
  // If the manual allows a few answers and no other, those answers.
  std::vector<Answer> allowed{};
  // Unless this is kNone, `allowed` holds two answers: the exact one, and then one that an engine
  // may
  // give in its place, as a prefilter may say yes where nothing matches.
  enum Leeway : uint8_t {
    kNone,
    kAssumed,  // the second is allowed, and no reason was found why it must be given
    kCertain,  // either answer is right
  } leeway = kNone;
};

using Result = std::variant<Answer, Refusal, Abstention>;

constexpr const char* kMalformed = "the pattern is malformed, or in syntax that is not modelled";

// These unwind the reader and the matcher, and never leave the specification.
[[noreturn]] inline void refuse(std::string reason) { throw Refusal{std::move(reason)}; }
[[noreturn]] inline void abstain(std::string reason) { throw Abstention{std::move(reason)}; }

}  // namespace harness::spec
