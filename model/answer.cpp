#include "model/answer.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace harness {
namespace {

std::string show_spans(std::span<const Span> spans) {
  std::string shown;
  for (const auto& [start, end] : spans)
    shown += start == Span().start ? "(-)" : fmt::format("({},{})", start, end);
  return shown;
}

std::string show_shape(const YesOrNo& /*matched*/) { return "match"; }
std::string show_shape(const Groups& groups) { return show_spans(groups.items); }
std::string show_shape(const Matches& matches) { return show_spans(matches.items); }

std::string show_shape(const Failed& failed) {
  const std::string type = failed.type.empty() ? "" : " " + failed.type;
  switch (failed.reason) {
    case Reason::kRefused: return "refused" + type;
    case Reason::kError: return "error" + type;
    case Reason::kInvalid: return "invalid" + type;
    case Reason::kCrash: return "crash" + type;
    case Reason::kHang: return "hang";
    case Reason::kLimit: return "limit";
    case Reason::kUnsupported: return "unsupported";
  }
  return {};
}

std::string show_shape(const Lines& shape) {
  const std::vector<int64_t>& lines = shape.items;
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
  if (answer.is_no_match()) return "nomatch";
  return std::visit([](const auto& shape) { return show_shape(shape); }, answer.value);
}

}  // namespace harness
