// What each commit answers to the findings of one suite. A commit is built when it is first asked
// about, and answers all the findings then, so no finding needs it to be built again.
#pragma once

#include <map>

#include "harness/project.hpp"
#include "harness/reports/report.hpp"

namespace harness {

struct CommitAnswer {
  std::string text;
  bool is_recorded = false;  // it is the answer that the report has
  bool is_right = false;

  [[nodiscard]] bool is_like(const CommitAnswer& other) const;
};

class CommitAnswers {
 public:
  // Throws Error if the reference cannot be run, which would make every commit seem broken.
  CommitAnswers(Project& project, const SuiteReport& suite);

  // The answer to finding `number`. Null if the commit cannot be built, or cannot be asked that.
  const CommitAnswer* find(const std::string& commit, size_t number);
  // Throws Error with the reason if the commit cannot be built.
  void require_build(const std::string& commit);
  [[nodiscard]] bool has_tried(const std::string& commit) const { return tried_.contains(commit); }

 private:
  struct Tried {
    std::vector<std::optional<CommitAnswer>> answers;  // empty after a failure
    std::string failure{};
  };
  const Tried& at(const std::string& commit);
  std::vector<std::optional<CommitAnswer>> ask(const std::string& label);

  Project& project_;
  const SuiteReport& suite_;
  std::map<std::string, Tried> tried_;
};

// Who says what the right answer is: "specification", "reference", or nobody. Another build of the
// same engine is no judge of it.
std::string judge_of(const SuiteReport& suite, const Evidence& evidence);

}  // namespace harness
