#include "harness/reports/markup.hpp"

#include <fmt/core.h>

#include <vector>

#include "support/text.hpp"

namespace harness {
namespace {

// How many bytes of a long subject are shown on each side of a span's ends.
constexpr size_t kShownAround = 120;

using Stretch = std::pair<size_t, size_t>;

std::vector<Stretch> spans_in(std::string_view answer) {
  std::vector<Stretch> spans;
  for (const std::string_view span : split(answer, ")")) {
    const auto ends = split(span.substr(span.empty() ? 0 : 1), ",");
    const auto start = to_number(ends.front());
    const auto end = to_number(ends.back());
    if (start && end) spans.emplace_back(std::min(*start, *end), std::max(*start, *end));
  }
  return spans;
}

std::vector<Stretch> lines_in(std::string_view subject, std::string_view answer) {
  std::vector<size_t> starts{0};
  for (const std::string_view line : lines_of(subject))
    starts.push_back(starts.back() + line.size());
  std::vector<Stretch> runs;
  for (const std::string_view run : split(answer.substr(answer.find(' ') + 1), ", ")) {
    const uint64_t first = to_number(split(run, "-").front()).value_or(0);
    const uint64_t last = to_number(split(run, "-").back()).value_or(0);
    if (first >= 1 && first <= last && last < starts.size())
      runs.emplace_back(starts[first - 1], starts[last]);
  }
  return runs;
}

std::string character_html(std::string_view bytes) {
  if (bytes == " ") return "<i>·</i>";
  if (visible(bytes) == bytes) return markup_text(bytes);
  return fmt::format("<i>{}</i>{}", visible(bytes), bytes == "\n" ? "\n" : "");
}

// A span that starts or ends inside a character splits it into bytes, which is what should be seen.
std::string stretch_html(std::string_view text) {
  std::string html;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view from = rest;
    take_character(rest);
    if (text.size() - from.size() < kShownAround || rest.size() < kShownAround) {
      html += character_html(from.substr(0, from.size() - rest.size()));
    } else if (!html.ends_with("…</i>")) {
      html += "<i>…</i>";
    }
  }
  return html;
}

}  // namespace

std::string markup_text(std::string_view text) {
  Strings lines;
  for (const std::string_view line : split(text, "\n")) {
    std::string& escaped = lines.emplace_back();
    for (const char32_t character : decode(visible(line))) {
      if (holds("<>&\"'", character)) {
        escaped += fmt::format("&#{};", static_cast<uint32_t>(character));
      } else {
        append(escaped, character);
      }
    }
  }
  return join(lines, "\n");
}

std::string marked_subject(std::string_view subject, std::string_view answer, bool every_span) {
  std::vector<Stretch> marks;
  if (answer.starts_with("line")) marks = lines_in(subject, answer);
  if (answer.starts_with('(')) marks = spans_in(answer);
  if (answer.starts_with('(') && !every_span && !marks.empty()) marks.resize(1);
  std::string html;
  size_t done = 0;
  for (const auto& [start, end] : marks) {
    if (start < done || end > subject.size()) continue;
    html += stretch_html(subject.substr(done, start - done));
    html += "<mark>" + stretch_html(subject.substr(start, end - start)) + "</mark>";
    done = end;
  }
  return html + (subject.empty() ? "<i>empty</i>" : stretch_html(subject.substr(done)));
}

}  // namespace harness
