#include "model/answer.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace harness {
namespace {

std::string show_spans(const std::vector<int64_t>& places) {
  std::string shown;
  for (size_t i = 0; i + 1 < places.size(); i += 2) {
    shown += places[i] == kUnset ? "(-)" : fmt::format("({},{})", places[i], places[i + 1]);
  }
  return shown;
}

std::string show_lines(const std::vector<int64_t>& lines) {
  Strings runs;
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    runs.push_back(first == last ? std::to_string(lines[first])
                                 : fmt::format("{}-{}", lines[first], lines[last]));
  }
  return (lines.size() == 1 ? "line " : "lines ") + join(runs, ", ");
}

}  // namespace

std::string show(const Answer& answer) {
  const std::string type = answer.type.empty() ? "" : " " + answer.type;
  switch (answer.outcome) {
    case Outcome::kSpans: return show_spans(answer.places);
    case Outcome::kMatch: return "match";
    case Outcome::kLines: return show_lines(answer.places);
    case Outcome::kNoMatch: return "nomatch";
    case Outcome::kRefused: return "refused" + type;
    case Outcome::kError: return "error" + type;
    case Outcome::kInvalid: return "invalid" + type;
    case Outcome::kCrash: return "crash" + type;
    case Outcome::kHang: return "hang";
    case Outcome::kLimit: return "limit";
    case Outcome::kUnsupported: return "unsupported";
  }
  return {};
}

std::optional<Kind> kind_named(std::string_view kind_name) {
  const auto* found = std::ranges::find(kKindNames, kind_name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<Kind>(found - kKindNames.begin());
}

}  // namespace harness
