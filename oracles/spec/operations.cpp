#include "oracles/spec/operations.hpp"

namespace harness::spec {
namespace {

constexpr size_t kBaseSteps = 30'000;
constexpr size_t kStepsPerByte = 30;
constexpr int kMostRuns = 64;

Answer every_match(const Pattern& pattern, const Reading& reading, size_t from, bool with_groups) {
  Matches matches;
  for (Captures& found : all_matches(pattern, reading, from, reading.setting.stances.iteration)) {
    if (!with_groups) found.resize(1);
    matches.stride = found.size();
    matches.items.append_range(as_groups(found, reading.subject).as<Groups>()->items);
  }
  return {std::move(matches)};
}

Captures by_name(const Captures& found, const Pattern& pattern, const Query& query) {
  if (found.empty()) return found;
  Captures named{found[0]};
  for (const std::string& name : names_of(query)) {
    const auto group = group_named(pattern, name);
    if (!group) abstain("a name is not that of a group");
    named.push_back(found[*group]);
  }
  return named;
}

// Its setting is anchored.
Answer last_match(const Pattern& pattern, const Reading& reading) {
  if (uses(pattern, Construct::kSearchStart))
    abstain("the manual does not say what \\G is in a backward search");
  Captures found;
  for (size_t start = reading.subject.size() + 1; start-- > 0 && found.empty();)
    found = reading.matcher(pattern).search(start, false);
  return as_groups(found, reading.subject);
}

Answer matching_patterns(std::span<const Pattern> patterns, const Reading& reading) {
  Numbers found{.noun = Numbers::kPatterns};
  for (size_t i = 0; i < patterns.size(); ++i) {
    if (!reading.matcher(patterns[i]).search(0, false).empty())
      found.items.push_back(static_cast<int64_t>(i + 1));
  }
  return {std::move(found)};
}

Answer match_ends(const Pattern& pattern, const Reading& reading) {
  Numbers found{.noun = Numbers::kEnds};
  for (const size_t end : reading.matcher(pattern).ends())
    found.items.push_back(reading.subject.byte_offset(end));
  return {std::move(found)};
}

// The part of the subject that a search in a region can see.
std::string_view visible_part(std::string_view bytes, const Pattern& pattern, const Query& query,
                              const Setting& setting) {
  const auto end = region_end(bytes, query, setting.wide);
  if (!end) abstain("the region does not fit the subject");
  if (setting.stances.region_end.empty()) return bytes.substr(0, *end);
  if (uses(pattern, Construct::kAtomic, Construct::kGrapheme, Construct::kLineBreak))
    abstain("an atomic part that could cross the end of a region is not modelled");
  return bytes;
}

Answer in_one_reading(std::span<const Pattern> patterns, const Query& query,
                      const Reading& reading) {
  const Operation* operation = query.operation;
  const Pattern& pattern = patterns.front();
  const std::optional<size_t> from = reading.subject.position_of(query.offset);
  if (!from) abstain("the start offset does not fit the subject");
  if (operation == &kAllMatches)
    return every_match(pattern, reading, *from, query.flags.has(kWithGroups));
  if (operation == &kReplace) return replaced(pattern, reading, query);
  if (operation == &kSplit) return split_up(pattern, reading, query.limit);
  if (operation == &kLastMatch) return last_match(pattern, reading);
  if (operation == &kPatternSet) return matching_patterns(patterns, reading);
  if (operation == &kMatchEnds) return match_ends(pattern, reading);
  const Captures found = reading.matcher(pattern).search(*from, reading.setting.not_empty_at_start);
  if (operation == &kTest || operation == &kPrefilter) return {YesOrNo{!found.empty()}};
  return as_groups(operation == &kNamedGroups ? by_name(found, pattern, query) : found,
                   reading.subject);
}

}  // namespace

std::string Reading::text(size_t start, size_t end) const {
  if (setting.code_units) {
    std::string units;
    for (; start < end; ++start) append(units, subject[start]);
    return with_pairs_joined(units);
  }
  const auto first = static_cast<size_t>(subject.byte_offset(start));
  return std::string(
      subject.bytes().substr(first, static_cast<size_t>(subject.byte_offset(end)) - first));
}

Answer in_every_reading(std::string_view bytes, const Setting& setting,
                        const std::function<Answer(const Reading&)>& run) {
  Doubts doubts;
  Budget budget(kBaseSteps + kStepsPerByte * bytes.size());
  const Subject subject(bytes, setting, doubts);
  const Reading reading{subject, setting, doubts, budget};
  Answer first = run(reading);
  Abstention open;
  for (int runs = 1; doubts.next(); ++runs) {
    const std::string_view question = doubts.changed();
    if (runs == kMostRuns) abstain(open.reason.empty() ? std::string(question) : open.reason);
    Answer other = run(reading);
    if (other == first || has(open.allowed, other)) continue;
    if (open.reason.empty()) open = {std::string(question), {first}};
    open.allowed.push_back(std::move(other));
  }
  if (!doubts.complete()) open.allowed.clear();
  if (!open.reason.empty()) throw Abstention(std::move(open));
  return first;
}

Answer answer_for_subject(std::span<const Pattern> patterns, std::string_view bytes,
                          const Query& query, const Setting& setting) {
  if (query.operation == &kPartialMatch) return partial_match(patterns[0], bytes, query, setting);
  if (query.operation == &kRegionMatch) bytes = visible_part(bytes, patterns[0], query, setting);
  Answer answer = in_every_reading(bytes, setting, [&](const Reading& reading) {
    return in_one_reading(patterns, query, reading);
  });
  if (query.operation == &kPrefilter && !answer.matched())
    throw Abstention{"a prefilter may let through what does not match",
                     {answer, {YesOrNo{true}}},
                     Abstention::kCertain};
  return answer;
}

Answer as_groups(const Captures& captures, const Subject& subject) {
  Groups groups;
  groups.items.reserve(captures.size());
  for (const auto& span : captures) {
    groups.items.push_back(
        span ? Span{subject.byte_offset(span->start), subject.byte_offset(span->end)} : Span());
  }
  return {std::move(groups)};
}

std::optional<uint32_t> group_named(const Pattern& pattern, const std::string& name) {
  std::optional<uint32_t> number;
  find_term(pattern.root, [&](const Term& term) {
    if (!term.is(Construct::kCapture) || term.node->text != name) return false;
    if (number) abstain("a name that several groups share is not modelled outside the pattern");
    number = term.value;
    return false;
  });
  return number;
}

std::vector<Captures> all_matches(const Pattern& pattern, const Reading& reading, size_t from,
                                  std::string_view stance) {
  const Subject& subject = reading.subject;
  // These depend on where each search starts, and an iterator may retry with one that is anchored.
  const bool from_last_end =
      uses(pattern, Construct::kSearchStart, Construct::kVerb) ||
      (stance == "retries" ? reading.setting.anchored || reading.setting.first_line
                           : reading.setting.not_empty_at_start);
  Matcher matcher = reading.matcher(pattern);
  std::vector<Captures> matches;
  std::optional<Extent> last;
  while (from <= subject.size()) {
    const bool retry = stance == "retries" && last && last->start == last->end;
    Captures found = matcher.search(from, retry || reading.setting.not_empty_at_start);
    if (found.empty()) break;
    const Extent span = *found[0];
    // A match that \K makes empty has still moved the search on.
    const bool stood_still = span.end == matcher.attempt_start();
    if ((stood_still && from_last_end) || span == last)
      abstain("the manual does not say where the search starts after an empty match");
    if (span.start > span.end || span.start < from)
      abstain("the manual does not say what follows a match that \\K has moved out of its place");
    if (stood_still && stance == "by-code-unit" && span.end < subject.size() &&
        subject[span.end] > 0xffff)
      abstain("the search steps into the middle of a character");
    if (!stood_still || stance != "skips-adjacent" || !last || last->end != span.end)
      matches.push_back(std::move(found));
    last = span;
    from = stood_still && stance != "retries" ? span.end + 1 : span.end;
  }
  return matches;
}

}  // namespace harness::spec
