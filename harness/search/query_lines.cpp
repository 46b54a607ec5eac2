#include "harness/search/query_lines.hpp"

#include <map>

#include "shrinkers/shrinker.hpp"

namespace harness {
namespace {

constexpr size_t kMostLines = kIndexedBatch;
constexpr size_t kLongestLine = 1024;
// How many lines of context a line gets if it does not differ alone, as when a match spans lines.
constexpr size_t kNeighbours = 3;

struct Line {
  const Difference* difference;
  size_t number;
  std::string_view content;
};

// Chooses the lines with the least digests. All long lines count as one, which comes last.
std::map<uint64_t, Line> choose_lines(const Case& question,
                                      std::span<const Difference* const> differences) {
  std::map<uint64_t, Line> chosen;
  for (const Difference* difference : differences) {
    // A refusal or a crash has no line.
    if (difference->line == 0) {
      chosen.try_emplace(0, Line{difference, 0, "\n"});
      continue;
    }
    const auto lines = lines_of(question.texts()[difference->text].content);
    for (const int64_t signed_number : differing_lines(difference->engine, difference->reference)) {
      const auto number = static_cast<size_t>(signed_number);
      const std::string_view line = line_at(lines, number).value_or("\n");
      chosen.try_emplace(line.size() > kLongestLine ? UINT64_MAX : digest(line),
                         Line{difference, number, line});
      if (chosen.size() > kMostLines) chosen.erase(std::prev(chosen.end()));
    }
  }
  return chosen;
}

// The line among its neighbours, without those that differ by themselves.
Case with_neighbours(const Case& question, const Line& line,
                     const std::vector<DifferingCase>& alone) {
  const Text& file = question.texts()[line.difference->text];
  const auto lines = lines_of(file.content);
  std::string content;
  for (size_t i = line.number - std::min(line.number, kNeighbours + 1);
       i < std::min(lines.size(), line.number + kNeighbours); ++i) {
    const auto same = [&](const DifferingCase& other) {
      return other.single.text().content == lines[i];
    };
    if (std::ranges::none_of(alone, same)) content += lines[i];
  }
  return {question.query, {{content, file.name}}};
}

}  // namespace

QueryLines lines_that_differ(Pair& pair, const Case& question,
                             std::span<const Difference* const> differences) {
  const Kind kind = differences.front()->kind;
  const std::map<uint64_t, Line> lines = choose_lines(question, differences);
  std::vector<Case> cases;
  cases.reserve(lines.size());
  for (const auto& [key, line] : lines)
    cases.push_back({question.query,
                     {{std::string(line.content), question.texts()[line.difference->text].name}}});
  const auto comparisons = pair.run(cases, Patience::kLong);

  QueryLines found;
  const Line* agreeing = nullptr;
  size_t i = 0;
  for (const auto& [key, line] : lines) {
    if (const Difference* again = find_family(comparisons[i].differences, kind)) {
      found.alone.push_back({cases[i], *again});
    } else if (agreeing == nullptr && comparisons[i].checks > 0) {
      agreeing = &line;  // it really agrees: no rule excused it
    }
    ++i;
  }
  if (agreeing == nullptr) {
    if (found.alone.empty()) found.unexplained = differences.front();
    return found;
  }
  const Case around = with_neighbours(question, *agreeing, found.alone);
  if (const Difference* again = find_family(pair.run(around, Patience::kLong).differences, kind)) {
    found.alone.push_back({around, *again});
  } else {
    found.unexplained = agreeing->difference;
  }
  return found;
}

}  // namespace harness
