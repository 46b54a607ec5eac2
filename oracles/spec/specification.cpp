#include "oracles/spec/specification.hpp"

#include "model/find_features.hpp"
#include "oracles/spec/matcher.hpp"

namespace harness::spec {
namespace {

constexpr size_t kBaseSteps = 30'000;
constexpr size_t kStepsPerByte = 30;
constexpr int kMostRuns = 64;

// Calls `run` once for each way of settling the open questions that it meets.
template <typename Run>
Places in_every_reading(std::string_view bytes, const Setting& setting, const Run& run) {
  Doubts doubts;
  Budget budget(kBaseSteps + kStepsPerByte * bytes.size());
  const Subject subject(bytes, setting, doubts);
  Places first = run(subject, doubts, budget);
  Abstention open;
  for (int runs = 1; doubts.next(); ++runs) {
    const std::string_view question = doubts.changed();
    if (runs == kMostRuns) abstain(open.reason.empty() ? std::string(question) : open.reason);
    Places other = run(subject, doubts, budget);
    if (other == first || has(open.allowed, other)) continue;
    if (open.reason.empty()) open = {std::string(question), {first}};
    open.allowed.push_back(std::move(other));
  }
  if (!doubts.complete()) open.allowed.clear();
  if (!open.reason.empty()) throw Abstention(std::move(open));
  return first;
}

void add_span(Places& places, const std::optional<Extent>& span, const Subject& subject) {
  places.push_back(span ? subject.byte_offset(span->start) : kNowhere);
  places.push_back(span ? subject.byte_offset(span->end) : kNowhere);
}

Places all_matches(Matcher& matcher, const Subject& subject, size_t from, const Pattern& pattern,
                   const Setting& setting) {
  const std::string_view stance = setting.stances.iteration;
  const bool moves_start = find_term(pattern.root, [](const Term& term) {
                             return term.is(Construct::kKeep) || term.is(Construct::kSearchStart);
                           }) != nullptr;
  Places places;
  std::optional<Extent> last;
  while (from <= subject.size()) {
    const bool retry = stance == "retries" && last && last->start == last->end;
    const Captures found = matcher.search(from, retry || setting.not_empty_at_start);
    if (found.empty()) break;
    const Extent span = *found[0];
    const bool empty = span.start == span.end;
    if (empty && moves_start)
      abstain("the manual does not say how \\K and \\G step over an empty match");
    if (empty && stance == "by-code-unit" && span.end < subject.size() &&
        subject[span.end] > 0xffff)
      abstain("the search steps into the middle of a character");
    if (!empty || stance != "skips-adjacent" || !last || last->end != span.end)
      add_span(places, span, subject);
    last = span;
    from = empty && stance != "retries" ? span.end + 1 : span.end;
  }
  return places;
}

Places match_subject(const Pattern& pattern, std::string_view bytes, const Query& query,
                     const Setting& setting) {
  return in_every_reading(
      bytes, setting, [&](const Subject& subject, Doubts& doubts, Budget& budget) {
        const std::optional<size_t> from = subject.position_of(query.offset);
        if (!from) abstain("the start offset does not fit the subject");
        Matcher matcher(pattern, subject, setting, doubts, budget);
        if (query.operation == &kAllMatches)
          return all_matches(matcher, subject, *from, pattern, setting);
        Places places;
        for (const auto& span : matcher.search(*from, setting.not_empty_at_start))
          add_span(places, span, subject);
        return places;
      });
}

bool matches_line(std::span<const Pattern> patterns, std::string_view line,
                  const Setting& setting) {
  const auto run = [&](const Subject& subject, Doubts& doubts, Budget& budget) {
    const bool found = std::ranges::any_of(patterns, [&](const Pattern& pattern) {
      return !Matcher(pattern, subject, setting, doubts, budget).search(0, false).empty();
    });
    return Places(found ? 1 : 0);
  };
  try {
    return !in_every_reading(line, setting, run).empty();
  } catch (Abstention& abstention) {
    // What is allowed for one line says nothing of the file.
    abstention.allowed.clear();
    throw;
  }
}

Places match_file(std::span<const Pattern> patterns, std::string_view content,
                  const Setting& setting) {
  const Flags& flags = setting.flags;
  if (flags.has("strip-bom") && content.starts_with(kByteOrderMark)) {
    content.remove_prefix(kByteOrderMark.size());
    if (content.empty())
      abstain("the manual does not say whether a byte order mark alone is a line");
  }
  if (flags.has("strip-bom") &&
      (content.starts_with("\xff\xfe") || content.starts_with("\xfe\xff")))
    abstain("files in UTF-16 are not modelled");
  Places numbers;
  int64_t number = 0;
  for (std::string_view line : lines_of(content)) {
    ++number;
    if (line.ends_with('\n')) line.remove_suffix(1);
    const bool found = matches_line(patterns, line, setting);
    if (flags.has("crlf") && line.ends_with('\r') &&
        found != matches_line(patterns, line.substr(0, line.size() - 1), setting)) {
      // `a$` must match "a\r\n". Whether `a.` or `a\s` does is left open.
      if (found) abstain("the manual does not say whether the CR of a line end can be matched");
      if (!flags.has("invert")) numbers.push_back(number);
    } else if (found != flags.has("invert")) {
      numbers.push_back(number);
    }
  }
  return numbers;
}

template <typename Work>
Result result_of(const Work& work) {
  try {
    return work();
  } catch (Refusal& refusal) {
    return std::move(refusal);
  } catch (Abstention& abstention) {
    return std::move(abstention);
  }
}

std::vector<Pattern> read_query(const Query& query, const Setting& setting) {
  if (!query.native.empty() || !query.globs.empty())
    abstain("globs and native queries are not modelled");
  if (query.operation != &kFirstMatch && query.operation != &kAllMatches)
    abstain("the operation is not modelled");
  for (const std::string& flag : setting.flags.names()) {
    if (!knows_flag(flag)) abstain("the flag `" + flag + "` is not modelled");
  }
  if (!setting.language.dialect.search &&
      (query.patterns.size() != 1 || setting.whole_word || setting.whole_line))
    abstain("whole words, whole lines and several patterns are modelled only for search tools");
  std::vector<Pattern> patterns;
  for (const Node& pattern : query.patterns) {
    // What is malformed may change how all the rest is read, so it comes before any refusal.
    if (any_node(pattern, [&](const Node& node) {
          return (node.is(Construct::kRaw) && node.text != "-") ||
                 (node.is(Shape::kCharacter) &&
                  ((setting.wide && is_stray(node.value)) ||
                   holds(setting.language.dialect.forbidden, node.value)));
        }))
      abstain(kMalformed);
    patterns.push_back(read_pattern(pattern, setting));
  }
  return patterns;
}

}  // namespace

Specification::Specification(Language language, const std::vector<Rule>& rules)
    : language_(std::move(language)), always_(language_.dialect.always) {
  for (const auto& [character, expansion] : language_.unicode->expansions())
    language_.long_folds.emplace(fully_folded(*language_.unicode, character), character);
  for (const Rule& rule : rules) {
    if (has(language_.stances.unknown, rule.topic) &&
        (rule.stances.empty() || has(rule.stances, language_.dialect.topics.at(rule.topic))))
      unknown_.push_back(rule);
  }
}

void Specification::require_known_stances(const Query& query, const Text& text) const {
  if (unknown_.empty()) return;
  const Features features =
      features_of(query, text, {language_.unicode.get(), &always_, language_.dialect.search});
  for (const Rule& rule : unknown_) {
    if (rule.when.met_by(features))
      abstain("the dialect's stance on `" + rule.topic + "` is not modelled");
  }
}

Setting Specification::setting_for(const Query& query) const {
  Flags flags = query.flags;
  for (const std::string& flag : always_.names()) flags.add(flag);
  return {language_, std::move(flags)};
}

Result Specification::read(const Query& query, const Text& text) const {
  return result_of([&] {
    require_known_stances(query, text);
    read_query(query, setting_for(query));
    return Places();
  });
}

std::vector<Result> Specification::answer(const Query& query, std::span<const Text> texts) const {
  const Setting setting = setting_for(query);
  std::vector<Pattern> patterns;
  Result reading = result_of([&] {
    patterns = read_query(query, setting);
    return Places();
  });
  std::vector<Result> results;
  results.reserve(texts.size());
  for (const Text& text : texts) {
    results.push_back(result_of([&]() -> Result {
      if (!std::holds_alternative<Abstention>(reading)) require_known_stances(query, text);
      if (!std::holds_alternative<Places>(reading)) return reading;
      return language_.dialect.search ? match_file(patterns, text.content, setting)
                                      : match_subject(patterns[0], text.content, query, setting);
    }));
  }
  return results;
}

}  // namespace harness::spec
