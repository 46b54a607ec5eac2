#include "harness/search/query_row.hpp"

#include <fmt/core.h>

namespace harness {
namespace {

constexpr size_t kSamplesOfEach = 3;
constexpr size_t kLongestSample = 120;

void add_samples(const Case& question, const Comparison& comparison, Kind kind, Strings& samples) {
  const size_t most = samples.size() + kSamplesOfEach;
  for (const Difference& difference : comparison.differences) {
    if (samples.size() == most) return;
    if (difference.line == 0) continue;
    const Answer& holder = kind == Kind::kMiss ? difference.reference : difference.engine;
    const Text& text = question.texts()[difference.text];
    const auto lines = lines_of(text.content);
    for (const int64_t signed_number : differing_lines(difference.engine, difference.reference)) {
      // The lines before `difference.line` differ by design.
      const auto number = static_cast<size_t>(signed_number);
      if (number < difference.line || samples.size() == most ||
          !std::ranges::binary_search(holder.lines(), signed_number))
        continue;
      std::string_view line = line_at(lines, number).value_or("(past the end)");
      if (line.ends_with('\n')) line.remove_suffix(1);
      samples.push_back(lossy(fmt::format("{} {}:{}: {}", name(kind), text.name, number,
                                          line.substr(0, kLongestSample))));
    }
  }
}

}  // namespace

QueryRow row_for(const DialectPair& dialects, const Case& question, const Comparison& comparison,
                 const Annotation& annotation) {
  const Query& query = question.query;
  Strings patterns;
  dialects.spell_for_engine(query, patterns);
  QueryRow row{.corpus = question.corpus->root.filename(),
               .query = query.native.empty() ? join(patterns, "\n") : query.native,
               .flags = query.globs,
               .engine_lines = comparison.lines.engine,
               .reference_lines = comparison.lines.reference,
               .unchecked_lines = comparison.lines.unchecked,
               .why = annotation.why,
               .known = annotation.known,
               .place = annotation.place};
  std::ranges::copy_if(query.flags.names(), std::back_inserter(row.flags),
                       [&](const std::string& flag) { return !dialects.constant.has(flag); });
  if (!comparison.differences.empty()) row.difference = name(comparison.differences.front().kind);
  add_samples(question, comparison, Kind::kMiss, row.samples);
  add_samples(question, comparison, Kind::kExtra, row.samples);
  return row;
}

}  // namespace harness
