// What `harness bisect` found out about each finding, and how it is written.
#pragma once

#include "harness/builds/history_search.hpp"
#include "model/case.hpp"

namespace harness {

struct Bisection {
  std::string suite;
  std::string id;
  StoredCase stored;
  std::optional<Change> change{};
  std::string why_not{};  // if there is no change to name

  std::string effect{};     // "broke", "fixed", or "changed" if neither answer is known to be right
  std::string judged_by{};  // "specification" or "reference"; empty if it only changed
  std::string answer_before{};
  std::string answer_after{};
};

// Both show the findings of one commit together.
std::string bisections_as_text(const std::vector<Bisection>& all, const Repository& repository);
std::string bisections_as_json(const std::vector<Bisection>& all, const Repository& repository);
// How the JSON starts.
constexpr std::string_view kBisectionOpening = "{\n \"changes\": ";

}  // namespace harness
