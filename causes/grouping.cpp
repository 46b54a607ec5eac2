#include "causes/grouping.hpp"

#include <tuple>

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

}  // namespace

std::vector<Alike> group_alike(const DialectPair& dialects, const Case& question,
                               const Differences& differences, bool by_text) {
  std::vector<std::pair<Kind, std::vector<Feature>>> keys;
  std::vector<Alike> groups;
  for (const Difference& difference : differences) {
    std::pair<Kind, std::vector<Feature>> key{family(difference.kind), {}};
    if (by_text && key.first == Kind::kMiss &&
        (question.corpus == nullptr || groups.size() < kMostGroupsPerQuery)) {
      const Text& text = question.texts()[difference.text];
      const std::string_view line =
          line_at(lines_of(text.content), difference.line).value_or(text.content);
      key.second = dialects.features({}, {std::string(line), text.name}).telling;
      // Real text has most ASCII features on most lines, so group lines only by non-ASCII
      // characters, invalid bytes and carriage returns.
      if (question.corpus != nullptr)
        std::erase_if(key.second, [](const Feature& feature) {
          return !has(Strings{"non-ASCII letter", "non-ASCII digit", "non-ASCII blank",
                              "non-ASCII symbol", "invalid byte", "carriage return", "BOM"},
                      feature.name);
        });
    }
    auto place = static_cast<size_t>(std::ranges::find(keys, key) - keys.begin());
    if (place == keys.size() && question.corpus != nullptr &&
        groups.size() >= kMostGroupsPerQuery && key.first == keys[0].first)
      place = 0;
    if (place == keys.size()) {
      keys.push_back(std::move(key));
      groups.emplace_back();
    }
    groups[place].push_back(&difference);
  }
  return groups;
}

std::vector<Finding> group_by_cause(std::vector<Form> forms, std::string_view engine,
                                    std::string_view reference) {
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
    auto home = std::ranges::find_if(findings, [&](const Finding& finding) {
      const Evidence& first = finding.form().evidence;
      if (first.is_unshrinkable() || form.evidence.is_unshrinkable())
        return first.is_unshrinkable() && form.evidence.is_unshrinkable() &&
               fail_alike(first, form.evidence);
      if (finding.form().cause.cover.of_reference != form.cause.cover.of_reference) return false;
      // Which of two forms is the smaller is chance, so either one's cover will do.
      return finding.form().is_covered_by(form.cause.cover) ||
             std::ranges::any_of(finding.forms, [&](const Form& member) {
               return form.is_covered_by(member.cause.cover);
             });
    });
    if (home == findings.end())
      home = findings.insert(home, {finding_id(engine, reference, form.evidence)});
    home->forms.push_back(std::move(form));
  }
  std::ranges::stable_sort(findings, {},
                           [](const Finding& finding) { return finding.form().evidence.wrong; });
  return findings;
}

std::vector<Cause> causes_of(const Finding& finding) {
  std::vector<Cause> causes;
  if (const Evidence& first = finding.form().evidence; first.is_unshrinkable()) {
    // No experiment was made, so the cover needs only what all the cases share.
    const Condition shared = shared_features(finding);
    if (is_selective(shared)) causes.push_back({{family(first.kind), shared, {.anything = true}}});
    return causes;
  }
  for (const Form& form : finding.forms) {
    if (!form.is_covered_by(causes)) causes.push_back(form.cause);
  }
  return causes;
}

std::vector<Evidence> cases_to_list(const Finding& finding) {
  std::vector<Evidence> cases;
  const Evidence& first = finding.form().evidence;
  for (const Form& form : finding.forms) {
    if (!first.is_unshrinkable()) {
      std::ranges::copy_if(form.fixed, std::back_inserter(cases),
                           [&](const Evidence& fixed) { return fixed.stored != first.stored; });
    } else if (&form.evidence != &first && cases.size() + 1 < kMostUnshrunkListed) {
      cases.push_back(form.evidence);
    }
  }
  return cases;
}

bool covers_unshrunk(const std::vector<Cause>& causes, const Form& form) {
  return std::ranges::any_of(causes, [&](const Cause& cause) {
    return is_selective(cause.cover.needs) && cause.cover.needs.met_by(form.features);
  });
}

void fold_into_entries(const std::map<std::string, std::vector<Cause>>& failing,
                       std::vector<Form>& forms, std::vector<Finding>& of_entries) {
  for (Finding& finding : of_entries) {
    const auto causes = failing.find(finding.id);
    if (causes == failing.end()) continue;
    std::erase_if(forms, [&](const Form& form) {
      if (!form.fixed.empty() || form.evidence.is_unshrinkable() ||
          !form.is_covered_by(causes->second))
        return false;
      finding.forms.front().hits += form.hits;
      return true;
    });
  }
}

}  // namespace harness
