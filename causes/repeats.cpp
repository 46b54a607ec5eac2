#include "causes/repeats.hpp"

#include "causes/grouping.hpp"

namespace harness {
namespace {

// A shrink costs about what 50 cases do, so a finding that one case in this many gives slows a run
// by a fifth. A rarer one is not worth the risk that it hides a bug that resembles it.
constexpr uint64_t kCommonOdds = 256;
constexpr uint64_t kLeastCommonCases = 3;

size_t cases_of(std::span<const Form> forms) {
  size_t cases = 0;
  for (const Form& form : forms) cases += form.cases.size();
  return cases;
}

// A search tool has time for few shrinks, and its covers are few and broad. So there a case is a
// repeat if it has all that one of the finding's forms has, whatever else it holds.
bool looks_like(const Form& common, const Form& unshrunk, bool search) {
  if (!search) return resembles(common.cover, unshrunk.features);
  return common.evidence.kind == unshrunk.evidence.kind &&
         Condition(common.features.telling).met_by(unshrunk.features);
}

bool is_repeat_of(const Form& common, const Form& unshrunk, bool search) {
  const Evidence& first = common.evidence;
  const Evidence& again = unshrunk.evidence;
  return first.in_base == again.in_base && family(first.kind) == family(again.kind) &&
         blames_engine(first.wrong) == blames_engine(again.wrong) &&
         std::ranges::includes(again.stored.flags.names(), first.stored.flags.names()) &&
         looks_like(common, unshrunk, search) && fail_alike(first, again) &&
         (!is_refusal(first.kind) ||
          (first.kind == again.kind && reason_for_refusal(first) == reason_for_refusal(again)));
}

}  // namespace

std::vector<Form> forms_before(uint64_t end, const std::map<std::string, Form>& forms) {
  std::vector<Form> early;
  for (const auto& [key, form] : forms) {
    // Crashes and hangs matter too much to be told apart by their looks.
    if (form.cases.empty() || form.cases.front() >= end || !form.shrunk ||
        form.evidence.is_unshrinkable() || is_breakdown(form.cover.family))
      continue;
    Form& copy = early.emplace_back(form);
    std::erase_if(copy.cases, [&](uint64_t number) { return number >= end; });
    copy.fixed.clear();
    copy.hits = 0;
  }
  return early;
}

std::vector<Form> common_forms(std::vector<Form> forms, uint64_t cases, bool old_fails) {
  const uint64_t enough = std::max(kLeastCommonCases, cases / kCommonOdds);
  std::vector<Form> common;
  for (Finding& finding : group_by_cause(std::move(forms), "", "", old_fails)) {
    if (cases_of(finding.forms) * (finding.tolerated ? kSampleOdds : 1) >= enough)
      std::ranges::move(finding.forms, std::back_inserter(common));
  }
  return common;
}

std::optional<size_t> repeated_form(std::span<const Form> common, const Form& unshrunk,
                                    bool search) {
  const auto found = std::ranges::find_if(
      common, [&](const Form& form) { return is_repeat_of(form, unshrunk, search); });
  return found == common.end() ? std::nullopt : std::optional<size_t>(found - common.begin());
}

}  // namespace harness
