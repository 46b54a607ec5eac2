// From differences to findings. Shrinking takes each difference to a form, and the forms that share
// a cause make one finding.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "causes/resemblance.hpp"
#include "shrinkers/order.hpp"

namespace harness {

// An exact case, and what each side said of it.
struct Evidence {
  StoredCase stored;
  Kind kind = Kind::kMiss;
  std::string engine_answer{};
  std::string reference_answer{};
  std::string engine_message{};  // an error's wording, or a crash's stderr
  std::string reference_message{};
  bool flaky = false;  // it was seen, and did not repeat
  Wrong wrong = Wrong::kUnknown;
  std::string spec_answer{};  // empty if the specification abstains
  bool in_base = false;       // the base build gives the same answer

  // An unshrinkable case is stored as it was seen, or with the earlier calls that it needs. No
  // experiments are run to find its cause.
  [[nodiscard]] bool is_unshrinkable() const {
    return flaky || is_paging_fault(kind) || !stored.earlier.empty();
  }
  [[nodiscard]] const std::string& right_answer() const {
    return spec_answer.empty() ? reference_answer : spec_answer;
  }
  bool operator==(const Evidence&) const = default;
};

Evidence evidence_of(const DialectPair& dialects, const Case& single, const Difference& difference);

// Whether an answer matches the recorded one. Always true if none was recorded.
bool is_as_recorded(const std::string& recorded, const std::string& now);

// Whether two cases that cannot be shrunk go wrong in one way: the same paging fault, the same
// signal on the same side, or a wrong answer in both.
bool fail_alike(const Evidence& recorded, const Evidence& seen);

struct Form {
  Evidence evidence;
  Cover cover{};
  Features features{};
  Size size{};
  std::string source{};  // with `number`, the first case that shrank to it
  uint64_t number = 0;
  uint64_t hits = 0;
  uint64_t evaluations = 0;       // how many it took to shrink that case
  bool shrunk = true;             // false if the budget or the time ran out first
  std::vector<Evidence> fixed{};  // the cases of fixed sources that shrank to it
  std::vector<uint64_t> cases{};  // the numbers of the first generated cases among its hits
  std::string like{};             // the id of the known entry that it resembles

  [[nodiscard]] std::string key() const {
    return std::string(name(family(evidence.kind))) + (evidence.flaky ? "?" : "") +
           evidence.stored.key();
  }
  // Merges in another occurrence of the same form. The order of merging does not matter.
  void absorb(Form other);
};

// Inserts the form under its key, or merges it into the form already there.
void add_form(std::map<std::string, Form>& forms, Form form);

// A wrong answer gets the kind `flaky`. Any other difference keeps its kind.
Form as_flaky(Form form);

enum class Status : uint8_t { kNew, kKnown, kChanged, kGone, kOld };
inline constexpr std::array<std::string_view, 5> kStatusNames{"new", "known", "changed", "gone",
                                                              "old"};
constexpr std::string_view name(Status status) { return kStatusNames[static_cast<size_t>(status)]; }

// What another engine says of a finding.
struct Opinion {
  std::string engine;
  std::string answer;
  std::string sides_with;  // "engine", "reference" or "neither"
};

struct Finding {
  std::string id;
  Status status = Status::kNew;
  std::vector<Form> forms{};  // the smallest first, which stands for them all
  std::string entry{};        // "FILE:LINE", if the finding is about a ledger entry
  std::string reason{};       // why it is known
  std::string note{};
  std::vector<Opinion> opinions{};
  std::string replay{};
  bool tolerated = false;  // it is old, and the run fails only on regressions
  bool searched = false;   // --accept has searched around it, and tried its mistakes there
  std::vector<Evidence> agreeing{};  // cases just beside its forms, on which the sides agree

  [[nodiscard]] const Form& form() const { return forms.front(); }
  [[nodiscard]] uint64_t hits() const;
  [[nodiscard]] bool fails() const { return status != Status::kKnown && !tolerated; }
};

// A short id that is the same in every run that finds the case.
std::string finding_id(std::string_view engine, std::string_view reference,
                       const Evidence& evidence);

}  // namespace harness
