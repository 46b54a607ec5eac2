// What the specification says of one query on one text: an answer, a refusal, or that it abstains.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace harness::spec {

constexpr int64_t kNowhere = -1;

// Empty if nothing matches. For a subject, a start and an end in bytes for the match and each
// group, or for every match. For a file, the numbers of the matching lines.
using Places = std::vector<int64_t>;

struct Refusal {
  std::string reason;
};

struct Abstention {
  std::string reason;
  // If the manual allows a few answers and no other, those answers.
  std::vector<Places> allowed{};
};

using Result = std::variant<Places, Refusal, Abstention>;

constexpr const char* kMalformed = "the pattern is malformed, or in syntax that is not modelled";

// These unwind the reader and the matcher, and never leave the specification.
[[noreturn]] inline void refuse(std::string reason) { throw Refusal{std::move(reason)}; }
[[noreturn]] inline void abstain(std::string reason) { throw Abstention{std::move(reason)}; }

}  // namespace harness::spec
