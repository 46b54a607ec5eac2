#include "oracles/spec/specification.hpp"

#include "model/find_features.hpp"
#include "model/operations/search.hpp"
#include "oracles/spec/search.hpp"

namespace harness::spec {
namespace {

// Which match is found matters only where it is shown, and whole files only if it can cross lines.
void add_search_flags(const Query& query, const Stances& stances, Flags& flags) {
  if (stances.preference == "longest" &&
      (query.operation == &kSpans || query.operation == &kReplace))
    flags.add("longest");
  if (!may_cross_lines(query)) flags.remove(kAcrossLinesFlag);
  if (!flags.has(kAcrossLinesFlag)) return;
  flags.add("multiline");
  flags.add("alt-circumflex");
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
  if (!query.native.empty() || (!query.globs.empty() && query.operation != &kFiles))
    abstain("globs and native queries are not modelled");

  for (const std::string& flag : setting.flags.names()) {
    if (!knows_flag(flag) && !belongs_to_an_operation(flag))
      abstain("the flag `" + flag + "` is not modelled");
  }
  if (!setting.language.dialect.search &&
      ((query.patterns.size() != 1 && query.operation != &kPatternSet) || setting.whole_word ||
       setting.whole_line))
    abstain("whole words, whole lines and several patterns are modelled only for search tools");
  std::vector<Pattern> patterns;
  for (const Node& pattern : query.patterns) {
    // What is malformed may change how all the rest is read, so it comes before any refusal.
    if (any_node(pattern, [&](const Node& node) {
          return (node.is(Construct::kRaw) && node.text != "-") ||
                 (node.is(Shape::kCharacter) &&
                  ((setting.wide && is_stray(node.value)) ||
                   (holds(setting.language.dialect.forbidden, node.value) &&
                    !(node.value == '\n' && setting.flags.has(kAcrossLinesFlag)))));
        }))
      abstain(kMalformed);
    patterns.push_back(read_pattern(pattern, setting));
    if (setting.longest && setting.language.dialect.search &&
        uses(patterns.back(), Construct::kLazyRepeat))
      abstain("a lazy repeat is not modelled where the longest match is taken");
    // With 101 groups, `\101` is a reference.
    if (patterns.back().groups >= 100 && has_construct(pattern, Construct::kOctalEscape))
      abstain("an octal escape may be a reference");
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

Specification::Recent& Specification::recent(const Query& query) const {
  if (recent_.query != query) recent_ = {query};
  return recent_;
}

void Specification::require_known_stances(const Query& query, const Text& text) const {
  if (unknown_.empty()) return;
  const FeatureContext context{language_.unicode.get(), &always_, language_.dialect.search};
  std::optional<bool>& may_meet = recent(query).may_meet_unknown;
  if (!may_meet) {
    const Features of_query = features_of(query, {}, context);
    may_meet = std::ranges::any_of(unknown_, [&](const Rule& rule) {
      return std::ranges::all_of(rule.when.needs(), [&](const Need& need) {
        return is_met(need, of_query) || !std::ranges::all_of(need, is_of_query);
      });
    });
  }
  if (!*may_meet) return;
  const Features features = features_of(query, text, context);
  for (const Rule& rule : unknown_) {
    if (rule.when.met_by(features))
      abstain("the dialect's stance on `" + rule.topic + "` is not modelled");
  }
}

Setting Specification::setting_for(const Query& query) const {
  Flags flags = query.flags;
  for (const std::string& flag : always_.names()) flags.add(flag);
  const bool whole = query.operation == &kWholeMatch || query.operation == &kPrefilter;
  if (whole || query.operation == &kPrefixMatch || query.operation == &kLastMatch ||
      flags.has(kPrefixMatch.name))
    flags.add("anchored");
  if (whole) flags.add("end-anchored");
  if (language_.dialect.search) add_search_flags(query, language_.stances, flags);
  Setting setting{language_, std::move(flags)};
  if (query.operation == &kRegionMatch && !setting.stances.region_end.empty())
    setting.out_of_reach = query.limit;
  return setting;
}

Result Specification::read(const Query& query, const Text& text) const {
  return result_of([&] {
    require_known_stances(query, text);
    std::optional<Result>& reading = recent(query).reading;
    if (!reading) {
      reading = result_of([&] {
        read_query(query, setting_for(query));
        return Answer();
      });
    }
    return *reading;
  });
}

Result Specification::answer(const Query& query, const Text& text) const {
  constexpr size_t kMostKept = 64;
  for (const auto& [asked, result] : recent(query).results) {
    if (asked == text) return result;
  }
  Result result = std::move(answer(query, {&text, 1}).front());
  if (auto& kept = recent(query).results; kept.size() < kMostKept) kept.emplace_back(text, result);
  return result;
}

std::vector<Result> Specification::answer_formula(const Query& query,
                                                  std::span<const Text> texts) const {
  std::vector<Result> results;
  for (const Text& text : texts) {
    results.push_back(result_of([&]() -> Result {
      std::vector<Answer> of_terms;
      for (size_t term = 0; term < query.patterns.size(); ++term) {
        Result result = answer(term_of(query, term), text);
        if (!std::holds_alternative<Answer>(result)) return result;
        of_terms.push_back(std::get<Answer>(std::move(result)));
      }
      return compose(query, text, of_terms);
    }));
  }
  return results;
}

std::vector<Result> Specification::answer(const Query& query, std::span<const Text> texts) const {
  if (query.operation == &kBoolean) return answer_formula(query, texts);
  const Setting setting = setting_for(query);
  std::vector<Pattern> patterns;
  Result reading = result_of([&] {
    patterns = read_query(query, setting);
    return Answer();
  });
  std::vector<Result> results;
  results.reserve(texts.size());
  for (const Text& text : texts) {
    results.push_back(result_of([&]() -> Result {
      if (!std::holds_alternative<Abstention>(reading)) require_known_stances(query, text);
      if (!std::holds_alternative<Answer>(reading)) return reading;
      return language_.dialect.search ? answer_for_file(patterns, text, query, setting)
                                      : answer_for_subject(patterns, text.content, query, setting);
    }));
  }
  return results;
}

}  // namespace harness::spec
