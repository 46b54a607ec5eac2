#include "model/answer.hpp"

#include <fmt/format.h>

#include <ranges>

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
std::string show_shape(const Partial& /*partial*/) { return "partial"; }

std::string show_shape(const Matches& matches) {
  Strings each;
  for (const auto spans : matches.items | std::views::chunk(matches.stride))
    each.push_back(show_spans(spans));
  return join(each, matches.stride > 1 ? " " : "");
}

// A long text is abridged, so a digest tells it from another.
std::string show_text(const std::string& text) {
  const std::string shown = in_quotes(text);
  return shown.ends_with('"') ? shown : fmt::format("{} {:x}", shown, digest(text));
}

std::string show_shape(const Replaced& replaced) { return show_text(replaced.text); }

std::string show_shape(const Pieces& pieces) {
  Strings each;
  for (const auto& piece : pieces.items) each.push_back(piece ? show_text(*piece) : "-");
  return "[" + join(each, ", ") + "]";
}

std::string show_shape(const Numbers& numbers) {
  return fmt::format("{}{} {}", numbers.noun == Numbers::kEnds ? "end" : "pattern",
                     numbers.items.size() == 1 ? "" : "s", fmt::join(numbers.items, ", "));
}

std::string show_shape(const Count& count) { return fmt::format("count {}", count.number); }

std::string show_shape(const Printed& printed) {
  constexpr size_t kLongest = 400;
  Strings each;
  for (const Printed::Record& record : printed.records) {
    if (record.after_separator) each.emplace_back("--");
    each.push_back(fmt::format("{} {}", record.is_context ? "context" : "line", record.line));
    if (record.column) each.back() += fmt::format(" column {}", *record.column);
    if (record.offset) each.back() += fmt::format(" byte {}", *record.offset);
    if (!record.match.empty()) each.back() += " " + show_text(record.match);
  }
  std::string shown = each.empty() ? "nothing" : join(each, ", ");
  if (shown.size() <= kLongest || each.size() <= 4) return shown;
  return fmt::format("{}, ..., {} ({:x})", join(std::span(each).first(2), ", "),
                     join(std::span(each).last(2), ", "), digest(shown));
}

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
