#include "causes/grouping.hpp"

#include <set>
#include <tuple>

#include "causes/history_triage.hpp"
#include "model/history.hpp"

namespace harness {
namespace {

// A query over a corpus can differ in thousands of files.
constexpr size_t kMostGroupsPerQuery = 3;
constexpr size_t kMostUnshrunkListed = 200;

// The telling features that all the forms of a finding have.
Condition shared_features(const Finding& finding) {
  std::vector<Feature> shared = finding.form().features.telling;
  for (const Form& form : finding.forms)
    std::erase_if(shared, [&](const Feature& feature) { return !form.features.has(feature); });
  return Condition(shared);
}

// An engine that accepts what the reference refuses lacks the check that the message names. An
// engine's own message may stand for many bugs, but a malformed pattern has no better features.
bool are_refused_alike(const Form& first, const Form& form) {
  const Kind kind = form.evidence.kind;
  const bool malformed = form.features.has({"raw"}) || form.features.has({"comment"});
  if (kind != first.evidence.kind || !(kind == Kind::kAccepted || (is_refusal(kind) && malformed)))
    return false;
  const std::string reason = reason_for_refusal(form.evidence);
  return !reason.empty() && reason == reason_for_refusal(first.evidence);
}

}  // namespace

std::string reason_for_refusal(const Evidence& evidence) {
  std::string message =
      evidence.kind == Kind::kRefused ? evidence.engine_message : evidence.reference_message;
  const std::string& pattern = evidence.stored.patterns.front();
  if (const size_t at = message.rfind(pattern); at != std::string::npos)
    message.erase(at, pattern.size());
  std::erase_if(message, [](unsigned char byte) { return isalpha(byte) == 0; });
  return message;
}

std::vector<Alike> group_alike(const DialectPair& dialects, const Case& question,
                               const Differences& differences, bool by_text) {
  using Key = std::tuple<Kind, bool, std::vector<Feature>>;
  std::vector<Key> keys;
  std::vector<Alike> groups;
  for (const Difference& difference : differences) {
    std::vector<Feature> characters;
    if (by_text && is_wrong_answer(difference.kind) &&
        (question.corpus == nullptr || groups.size() < kMostGroupsPerQuery)) {
      const Text& text = question.texts()[difference.text];
      const std::string_view line =
          line_at(lines_of(text.content), difference.line).value_or(text.content);
      characters = dialects.features({}, {std::string(line), text.name}).telling;
      // Real text has most ASCII features on most lines, so group lines only by non-ASCII
      // characters, invalid bytes and carriage returns.
      if (question.corpus != nullptr)
        std::erase_if(characters, [](const Feature& feature) {
          return !has(Strings{"non-ASCII letter", "non-ASCII digit", "non-ASCII blank",
                              "non-ASCII symbol", "invalid byte", "carriage return", "BOM"},
                      feature.name);
        });
    }
    Key key{family(difference.kind), difference.in_base, std::move(characters)};
    const auto place = static_cast<size_t>(std::ranges::find(keys, key) - keys.begin());
    if (place == keys.size()) {
      keys.push_back(std::move(key));
      groups.emplace_back();
    }
    groups[place].push_back(&difference);
  }
  return groups;
}

std::vector<Finding> group_by_cause(std::vector<Form> forms, std::string_view engine,
                                    std::string_view reference, bool old_fails) {
  std::map<std::string, Form> distinct;
  for (Form& form : forms) add_form(distinct, std::move(form));
  forms.clear();
  for (auto& [key, form] : distinct) {
    std::ranges::sort(form.fixed, {},
                      [](const Evidence& evidence) { return evidence.stored.key(); });
    forms.push_back(std::move(form));
  }
  std::ranges::stable_sort(forms, [](const Form& left, const Form& right) {
    return std::tie(right.shrunk, left.size) < std::tie(left.shrunk, right.size);
  });

  std::vector<Finding> findings;
  for (Form& form : forms) {
    auto home = std::ranges::find_if(
        findings, [&](const Finding& finding) { return belongs_to(finding, form); });
    if (home == findings.end())
      home = findings.insert(home, {finding_id(engine, reference, form.evidence),
                                    form.evidence.in_base ? Status::kOld : Status::kNew});
    home->tolerated = form.evidence.in_base && !old_fails;
    home->forms.push_back(std::move(form));
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::pair(finding.status, finding.form().evidence.wrong);
  });
  return findings;
}

bool is_form_of(const Cover& cover, const Form& form) {
  if (cover.of_reference != form.cover.of_reference) return false;
  if (!cover.acts_as.empty() && cover.acts_as == form.cover.acts_as) return true;
  return may_show_as(cover, form.evidence.kind) && resembles(cover, form.features);
}

bool belongs_to(const Finding& finding, const Form& form) {
  const Evidence& first = finding.form().evidence;
  if (first.in_base != form.evidence.in_base || finding.form().like != form.like) return false;
  if (is_history(first.stored) || is_history(form.evidence.stored))
    return are_stale_alike(first, form.evidence);
  if (first.is_unshrinkable() || form.evidence.is_unshrinkable())
    return first.is_unshrinkable() && form.evidence.is_unshrinkable() &&
           fail_alike(first, form.evidence);
  // A case that was given to `harness shrink` must not vanish under a bug that was met on the way.
  if (form.source == "given" && family(first.kind) != family(form.evidence.kind)) return false;
  return !form.like.empty() || std::ranges::any_of(finding.forms, [&](const Form& member) {
    return is_form_of(member.cover, form) || are_refused_alike(member, form);
  });
}

std::vector<Cover> covers_of(const Finding& finding) {
  std::vector<Cover> covers;
  if (const Evidence& first = finding.form().evidence; first.is_unshrinkable()) {
    // No experiment was made, so the cover needs only what all the cases share.
    const Condition shared = shared_features(finding);
    if (is_selective(shared) && !is_history(first.stored))
      covers.push_back({family(first.kind), shared, {"*"}});
    return covers;
  }
  for (Form form : finding.forms) {
    if (!finding.searched) drop_mistake(form.cover);
    const auto stands_for_it = [&](const Cover& cover) {
      return cover.family == form.cover.family && resembles(cover, form.features) &&
             (form.cover.acts_as.empty() || form.cover.acts_as == cover.acts_as);
    };
    if (std::ranges::none_of(covers, stands_for_it)) covers.push_back(form.cover);
  }
  return covers;
}

std::vector<Evidence> cases_to_list(const Finding& finding) {
  std::vector<Evidence> cases;
  const Evidence& first = finding.form().evidence;
  std::set<std::string> listed{first.stored.key()};
  const auto list = [&](const Evidence& evidence) {
    if (listed.insert(evidence.stored.key()).second) cases.push_back(evidence);
  };
  for (const Form& form : finding.forms) {
    if (first.is_unshrinkable() && listed.size() == kMostUnshrunkListed) break;
    list(form.evidence);
    std::ranges::for_each(form.fixed, list);
  }
  return cases;
}

void fold_into_entries(const std::map<std::string, std::vector<Cover>>& failing,
                       std::vector<Form>& forms, std::vector<Finding>& of_entries) {
  for (Finding& finding : of_entries) {
    const auto covers = failing.find(finding.id);
    if (covers == failing.end()) continue;
    std::erase_if(forms, [&](const Form& form) {
      const auto fits = [&](const Cover& cover) {
        return cover.family == form.cover.family && is_form_of(cover, form);
      };
      // An entry that passes as old must not take in a regression.
      if (!form.fixed.empty() || form.evidence.is_unshrinkable() ||
          (finding.tolerated && !form.evidence.in_base) ||
          std::ranges::none_of(covers->second, fits))
        return false;
      finding.forms.front().hits += form.hits;
      return true;
    });
  }
}

}  // namespace harness
