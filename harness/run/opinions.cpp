#include "harness/run/opinions.hpp"

#include "oracles/blame.hpp"
#include "shrinkers/shrinker.hpp"

namespace harness {
namespace {

constexpr size_t kMostOpinions = 100;

// A finding, with its case and both answers in parsed form.
struct Question {
  Finding* finding;
  Case single;
  Difference difference;
};

// The same query for another pair; nothing if that pair cannot be asked it.
std::optional<Case> translated(Case single, const DialectPair& from, const DialectPair& to) {
  Query& query = single.query;
  query.law.clear();
  query.reference_patterns.clear();
  for (const std::string& flag : from.constant.names()) {
    if (has(to.flags, flag)) query.flags.add(flag);
  }
  for (const std::string& flag : to.forced.names()) query.flags.add(flag);
  return query.native.empty() && query.globs.empty() && to.admits(query)
             ? std::optional(std::move(single))
             : std::nullopt;
}

// Whether having the flag on could change the answer to a case with these features. The rules on
// the topic of that name say when; with none, it always could.
bool mode_matters(const std::string& flag, const Features& features,
                  const std::vector<Rule>& rules) {
  // Within ASCII, `ucp` changes only POSIX classes such as [[:punct:]].
  if (flag == "ucp") {
    return features.has({"posix"}) || features.has({"not-posix"}) ||
           mode_matters("utf", features, rules);
  }
  return std::ranges::find(rules, flag, &Rule::topic) == rules.end() ||
         std::ranges::any_of(rules, [&](const Rule& rule) {
           return rule.topic == flag && rule.when.met_by(features);
         });
}

// Whether `other` would run `asked` in a mode that neither side used, and that affects the answer.
// An engine that is always in `utf` has nothing to say on `.` against one byte of "é".
bool in_another_mode(const DialectPair& dialects, const Case& original, const Dialect& other,
                     const Query& asked, const std::vector<Rule>& rules) {
  const Features features = dialects.features(original);
  const auto departs = [&](const std::string& flag) {
    const auto is_on = [&](const Dialect& dialect, const Query& query) {
      return has(dialect.always, flag) || (has(dialect.flags, flag) && query.flags.has(flag));
    };
    const bool theirs = is_on(other, asked);
    return theirs != is_on(dialects.engine, original.query) &&
           theirs != is_on(dialects.reference, original.query) &&
           mode_matters(flag, features, rules);
  };
  return std::ranges::any_of(other.always, departs) ||
         std::ranges::any_of(dialects.constant.names(), departs);
}

void ask(Project& project, const Suite& suite, const Engine& other,
         const std::vector<Question>& questions) {
  const Sides sides(other, suite.sides.engine, project.catalog().rules(), suite.dialects().unicode);
  const DialectPair& dialects = sides.dialects;
  Side side(sides.engine, project.workspace());
  for (const auto& [finding, original, difference] : questions) {
    const auto single = translated(original, suite.dialects(), dialects);
    if (!single || in_another_mode(suite.dialects(), original, other.dialect, single->query,
                                   project.catalog().rules()))
      continue;
    Strings patterns;
    dialects.spell_for_engine(single->query, patterns);
    const Answer answer = side.ask(*single, patterns, Patience::kShort).front();
    if (!answer.decided() && !answer.is(Reason::kRefused)) continue;
    const Strictness strictness = strictness_of(other, single->query);
    const auto against_engine = compare(answer, difference.engine, strictness);
    const auto against_reference = compare(answer, difference.reference, strictness);
    // An engine that may differ here by design has no opinion worth hearing.
    const Difference apart{0, against_engine.value_or(against_reference.value_or(Kind::kMiss)),
                           answer, against_engine ? difference.engine : difference.reference};
    if ((!against_engine && !against_reference) ||
        !excuse(dialects, single->query, single->text(), apart).empty())
      continue;
    finding->opinions.push_back({other.name, show(answer),
                                 !against_engine      ? "engine"
                                 : !against_reference ? "reference"
                                                      : "neither"});
  }
}

}  // namespace

void gather_opinions(Project& project, const Suite& suite, std::vector<Finding>& findings) {
  std::vector<Question> questions;
  Pair pair(suite.sides, project.workspace());
  for (Finding& finding : findings) {
    const Evidence& evidence = finding.form().evidence;
    if (finding.status != Status::kNew ||
        !(is_wrong_answer(evidence.kind) || is_refusal(evidence.kind)) ||
        questions.size() == kMostOpinions)
      continue;
    Case single = suite.dialects().restore(evidence.stored);
    const Differences& differences = pair.run(single).differences;
    if (!differences.empty())
      questions.push_back({&finding, std::move(single), differences.front()});
  }
  for (const std::string& other :
       questions.empty() ? Strings() : project.catalog().engine_names()) {
    const Engine described = project.catalog().engine(other);
    const bool taken = other == suite.sides.engine.name || other == suite.sides.reference.name;
    // The user did not ask for these engines, so skip any that needs a build or is a service.
    const bool costly = !described.description.build.empty() || described.description.service;
    if (taken || costly || described.dialect.search != suite.dialects().search()) continue;
    try {
      ask(project, suite, project.engine(other), questions);
    } catch (const Error&) {
      continue;  // not installed
    }
  }
}

}  // namespace harness
