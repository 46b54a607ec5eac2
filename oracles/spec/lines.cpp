#include "model/operations/search.hpp"
#include "oracles/spec/search.hpp"

namespace harness::spec {
namespace {

// The leftmost match of any pattern. Of two at one place it is the first pattern's, or the longer.
Captures leftmost(std::span<const Pattern> patterns, const Reading& reading, size_t from,
                  bool not_empty_at_start) {
  Captures best;
  for (const Pattern& pattern : patterns) {
    Captures found = reading.matcher(pattern).search(from, not_empty_at_start);
    if (found.empty()) continue;
    if (best.empty() || found[0]->start < best[0]->start ||
        (reading.setting.longest && found[0]->start == best[0]->start &&
         found[0]->end > best[0]->end))
      best = std::move(found);
  }
  return best;
}

Answer matches_in(std::span<const Pattern> patterns, const Reading& reading, bool only_first) {
  Matches matches;
  for (size_t from = 0; from <= reading.subject.size();) {
    const Captures found = leftmost(patterns, reading, from, false);
    if (found.empty()) break;
    matches.items.push_back(as_groups(found, reading.subject).spans()[0]);
    if (only_first) break;
    from = found[0]->end;
    if (found[0]->start < from) continue;
    const Captures retried = leftmost(patterns, reading, from, true);
    if (!retried.empty() && retried[0]->start == from &&
        reading.setting.stances.iteration != "skips-adjacent")
      abstain("the manual does not say whether a search is tried again after an empty match");
    ++from;
  }
  return {std::move(matches)};
}

class LineSelector {
 public:
  LineSelector(std::span<const Pattern> patterns, const Query& query, const Setting& setting)
      : patterns_(query.flags.has(kNoPatterns) ? patterns.first(0) : patterns),
        query_(query),
        setting_(setting),
        invert_(setting.flags.has("invert")) {}

  std::vector<Selection> line_by_line(std::string_view content) {
    std::vector<Selection> selected;
    std::optional<std::string_view> last;
    std::optional<Selection> found;
    int64_t number = 0;
    for (std::string_view line : lines_of(content)) {
      ++number;
      if (line.ends_with('\n')) line.remove_suffix(1);
      // A large file is mostly one line over and over.
      if (std::exchange(last, line) != line) found = judge(line);
      if (!found) continue;
      selected.push_back({number, number, line, found->matches, found->replaced});
    }
    return selected;
  }

  std::vector<Selection> across_lines(std::string_view content) {
    if (setting_.whole_line || (setting_.flags.has("crlf") && content.contains('\r')))
      abstain("whole lines and CRLF are not modelled for a match across lines");
    const std::vector<std::string_view> lines = lines_of(content);
    const auto start_of = [&](int64_t line) { return lines[line - 1].data() - content.data(); };
    const auto line_of = [&](int64_t byte) {
      return std::ranges::upper_bound(lines, content.data() + byte, {}, &std::string_view::data) -
             lines.begin();
    };
    std::vector<Selection> selected;
    const Answer all = settle(
        content, [&](const Reading& reading) { return matches_in(patterns_, reading, false); });
    for (const auto& [start, end] : all.spans()) {
      // No line follows the last line feed.
      if (start == std::ssize(content) && (content.empty() || content.ends_with('\n'))) continue;
      if (selected.empty() || selected.back().last < line_of(start))
        selected.push_back({line_of(start), 0, {}});
      Selection& block = selected.back();
      block.last = line_of(std::max(start, end - 1));
      const int64_t base = start_of(block.first);
      block.text = content.substr(base, start_of(block.last) - base + lines[block.last - 1].size());
      if (block.text.ends_with('\n')) block.text.remove_suffix(1);
      block.matches.push_back({start - base, end - base});
    }
    if (invert_) return all_but(selected, lines);
    if (query_.operation == &kReplace) replace_across_lines(selected, content);
    return selected;
  }

 private:
  Answer settle(std::string_view text, const std::function<Answer(const Reading&)>& run) const {
    try {
      return in_every_reading(text, setting_, run);
    } catch (Abstention& abstention) {
      // What is allowed for a part of the file says nothing of the whole.
      abstention.allowed.clear();
      throw;
    }
  }

  [[nodiscard]] Answer search(std::string_view line) const {
    const bool every = query_.flags.has(kOnlyMatching) ||
                       (query_.operation == &kCount && setting_.stances.count == "matches");
    return settle(line, [&](const Reading& reading) -> Answer {
      if (every || query_.flags.has(kColumn)) return matches_in(patterns_, reading, !every);
      return {YesOrNo{std::ranges::any_of(patterns_, [&](const Pattern& pattern) {
        return !reading.matcher(pattern).search(0, false).empty();
      })}};
    });
  }

  [[nodiscard]] std::string replace_in(std::string_view text) const {
    if (patterns_.size() != 1) abstain("a template is modelled for one pattern only");
    Query every = query_;
    every.flags.add(kAllMatches.name);
    const auto run = [&](const Reading& reading) { return replaced(patterns_[0], reading, every); };
    return settle(text, run).as<Replaced>()->text;
  }

  [[nodiscard]] std::optional<Selection> judge(std::string_view line) const {
    Answer found = search(line);
    const bool crlf = setting_.flags.has("crlf") && line.ends_with('\r');
    if (Answer without = crlf ? search(line.substr(0, line.size() - 1)) : found; without != found) {
      // `a$` must match "a\r\n". Whether `a.` or `a\s` does is left open.
      if (found.matched())
        abstain("the manual does not say whether the CR of a line end can be matched");
      found = std::move(without);
    }
    if (found.matched() == invert_) return std::nullopt;
    Selection selection{0, 0, line, {found.spans().begin(), found.spans().end()}};
    if (query_.operation != &kReplace) return selection;
    if (setting_.flags.has("crlf"))
      abstain("the manual does not say how a replaced line ends where CRLF ends one");
    selection.replaced = invert_ ? std::string(line) : replace_in(line);
    return selection;
  }

  static std::vector<Selection> all_but(std::span<const Selection> matched,
                                        std::span<const std::string_view> lines) {
    std::vector<Selection> rest;
    for (int64_t number = 1; std::string_view line : lines) {
      if (!matched.empty() && matched[0].last < number) matched = matched.subspan(1);
      if (line.ends_with('\n')) line.remove_suffix(1);
      if (matched.empty() || number < matched[0].first)
        rest.push_back({number, number, line, {}, std::string(line)});
      ++number;
    }
    return rest;
  }

  // A block is replaced by itself, which is right only if it shows the same matches by itself.
  void replace_across_lines(std::span<Selection> selected, std::string_view content) const {
    for (Selection& block : selected) {
      const Answer alone = settle(block.text, [&](const Reading& reading) {
        return matches_in(patterns_, reading, false);
      });
      const bool reaches_end =
          block.text.end() != content.end() && block.matches.back().end > std::ssize(block.text);
      if (reaches_end || !std::ranges::equal(alone.spans(), block.matches))
        abstain("the manual does not say what is printed when a line's own end is replaced");
      block.replaced = replace_in(block.text);
    }
  }

  std::span<const Pattern> patterns_;
  const Query& query_;
  const Setting& setting_;
  bool invert_;
};

}  // namespace

std::vector<Selection> select_lines(std::span<const Pattern> patterns, std::string_view content,
                                    const Query& query, const Setting& setting) {
  LineSelector selector(patterns, query, setting);
  return setting.flags.has(kAcrossLinesFlag) ? selector.across_lines(content)
                                             : selector.line_by_line(content);
}

}  // namespace harness::spec
