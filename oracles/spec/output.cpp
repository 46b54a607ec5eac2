#include <ranges>
#include <set>

#include "model/operations/search.hpp"
#include "oracles/spec/search.hpp"

namespace harness::spec {
namespace {

using Selections = std::span<const Selection>;

std::vector<int64_t> numbers_of(Selections selected) {
  std::vector<int64_t> numbers;
  for (const Selection& block : selected)
    numbers.append_range(std::views::iota(block.first, block.last + 1));
  return numbers;
}

Answer count_of(Selections selected, const Setting& setting) {
  const int64_t lines = std::ssize(numbers_of(selected));
  int64_t matches = 0;
  for (const Selection& block : selected) matches += std::ssize(block.matches);
  const bool inverted = setting.flags.has("invert");
  if (setting.stances.count == "matches") {
    const auto has_empty = [](const Selection& block) {
      return std::ranges::any_of(block.matches, [](Span span) { return span.start == span.end; });
    };
    if (inverted || std::ranges::any_of(selected, has_empty))
      abstain("the manual does not say how empty matches, or inverted ones, are counted");
    return {Count{matches}};
  }
  if (setting.flags.has(kAcrossLinesFlag) && (inverted || matches != lines))
    abstain("the manual does not say whether lines or matches are counted across lines");
  return {Count{lines}};
}

// The lines `marked` are printed as matches, and any other that is near a `kept` one as context.
Answer with_context(const std::vector<int64_t>& kept, const std::vector<int64_t>& marked,
                    int64_t lines, const Flags& flags) {
  const auto reach = [&](std::string_view flag) {
    return flags.has(flag) ? static_cast<int64_t>(flags.number(flag)) : 0;
  };
  std::set<int64_t> shown;
  for (const int64_t line : kept)
    shown.insert_range(std::views::iota(std::max<int64_t>(1, line - reach(kBeforeContext)),
                                        std::min(lines, line + reach(kAfterContext)) + 1));
  Printed printed;
  for (const int64_t line : shown)
    printed.records.push_back({line, !std::ranges::binary_search(marked, line),
                               !printed.records.empty() && !shown.contains(line - 1)});
  return {std::move(printed)};
}

void add_spans(const Selection& block, int64_t block_offset, const Flags& flags, Printed& printed) {
  const bool placed = flags.has(kColumn) || flags.has(kByteOffset);
  const auto add = [&](int64_t line, int64_t start, std::string_view match) {
    Printed::Record& record = printed.records.emplace_back(line);
    if (flags.has(kColumn)) record.column = start + 1;
    if (flags.has(kByteOffset)) record.offset = block_offset + (match.empty() ? 0 : start);
    record.match = match;
  };
  if (block.first != block.last && placed)
    abstain("the manual does not say where the later lines of a match are placed");
  if (!flags.has(kOnlyMatching))
    return add(block.first, block.matches.empty() ? 0 : block.matches[0].start, "");
  for (const auto& [start, end] : block.matches) {
    int64_t line = block.first + std::ranges::count(block.text.substr(0, start), '\n');
    for (const std::string_view piece : split(block.text.substr(start, end - start), "\n")) {
      if (!piece.empty()) add(line, start, piece);
      ++line;
    }
  }
}

Answer output_for(Selections selected, std::string_view content, const Query& query,
                  const Setting& setting) {
  const Flags& flags = setting.flags;
  if (lists_files(query)) return {YesOrNo{!selected.empty()}};
  Selections kept = selected;
  if (flags.has(kMaxCount)) {
    if (flags.has(kAcrossLinesFlag) && numbers_of(selected).size() > flags.number(kMaxCount))
      abstain("the manual does not say whether lines or matches are counted across lines");
    kept = selected.first(std::min<size_t>(selected.size(), flags.number(kMaxCount)));
  }
  if (query.operation == &kCount) return count_of(kept, setting);
  if (query.operation == &kContext) {
    const int64_t lines = std::ssize(lines_of(content));
    Answer plain = with_context(numbers_of(kept), numbers_of(kept), lines, flags);
    Answer marked = with_context(numbers_of(kept), numbers_of(selected), lines, flags);
    if (plain == marked) return plain;
    allow_either("the manual does not say how a match past the last that counts is marked",
                 std::move(plain), std::move(marked));
  }
  if (query.operation == &kReplace) {
    std::string out;
    for (const Selection& block : kept) {
      if (block.replaced.ends_with('\n') || (block.replaced.empty() && flags.has(kAcrossLinesFlag)))
        abstain("the manual does not say whether a line end is added to this replacement");
      out += block.replaced + '\n';
    }
    return {Replaced{std::move(out)}};
  }
  if (query.operation != &kSpans) return {Lines{numbers_of(kept)}};
  Printed printed;
  for (const Selection& block : kept)
    add_spans(block, block.text.data() - content.data(), flags, printed);
  return {std::move(printed)};
}

}  // namespace

Answer answer_for_file(std::span<const Pattern> patterns, const Text& file, const Query& query,
                       const Setting& setting) {
  std::string_view content = file.content;
  const Flags& flags = setting.flags;
  if (flags.has("strip-bom") && content.starts_with(kByteOrderMark)) {
    content.remove_prefix(kByteOrderMark.size());
    if (content.empty())
      abstain("the manual does not say whether a byte order mark alone is a line");
  }
  if (flags.has("strip-bom") && has_utf16_mark(content))
    abstain("a file that is stored as UTF-16 is not modelled");
  const std::vector<Selection> selected = select_lines(patterns, content, query, setting);
  if (query.operation == &kFiles)
    return {YesOrNo{!selected.empty() && is_read(file, query, setting)}};
  Answer answer = output_for(selected, content, query, setting);
  const size_t mark = file.content.size() - content.size();
  if (answer.as<Printed>() == nullptr || mark == 0 || !flags.has(kByteOffset)) return answer;
  Printed shifted = *answer.as<Printed>();
  for (Printed::Record& record : shifted.records)
    record.offset = record.offset.value_or(0) + static_cast<int64_t>(mark);
  allow_either("the manual does not say whether an offset counts the byte order mark",
               std::move(answer), {std::move(shifted)});
}

}  // namespace harness::spec
