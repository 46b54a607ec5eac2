#include "harness/finding.hpp"

#include <fmt/core.h>

#include <map>
#include <tuple>

namespace harness {

namespace {

// An answer as it is shown, if it is a failure. Empty for spans, lines and "nomatch".
std::string_view failure_in(std::string_view answer) {
  constexpr std::array<std::string_view, 6> kFailures{"refused", "error", "invalid",
                                                      "crash",   "hang",  "limit"};
  return has(kFailures, answer.substr(0, answer.find(' '))) ? answer : "";
}

}  // namespace

bool fail_alike(const Evidence& recorded, const Evidence& seen) {
  if (is_paging_fault(recorded.kind) || is_paging_fault(seen.kind))
    return recorded.kind == seen.kind;
  // A person may have left the answers out.
  if (recorded.engine_answer.empty() && recorded.kind != Kind::kFlaky)
    return family(recorded.kind) == family(seen.kind);
  return failure_in(recorded.engine_answer) == failure_in(seen.engine_answer) &&
         failure_in(recorded.reference_answer) == failure_in(seen.reference_answer);
}

Evidence evidence_of(const Grammar& grammar, const Case& single, const Difference& difference) {
  return {grammar.store(single),      difference.kind,           show(difference.engine),
          show(difference.reference), difference.engine.message, difference.reference.message};
}

bool Form::is_covered_by(const Cover& cover) const {
  return cover.covers(cause.cover.family, features,
                      [&](const std::string& cure) { return has(cause.cures, cure); });
}

void Form::absorb(Form other) {
  if (std::tuple(!other.shrunk, other.source, other.number) < std::tuple(!shrunk, source, number))
    std::swap(*this, other);
  hits += other.hits;
  std::ranges::move(other.fixed, std::back_inserter(fixed));
}

void add_form(std::map<std::string, Form>& forms, Form form) {
  const auto [place, fresh] = forms.try_emplace(form.key());
  fresh ? void(place->second = std::move(form)) : place->second.absorb(std::move(form));
}

Form as_flaky(Form form) {
  form.evidence.flaky = true;
  if (family(form.evidence.kind) == Kind::kMiss) form.evidence.kind = Kind::kFlaky;
  form.shrunk = true;
  return form;
}

uint64_t Finding::hits() const {
  uint64_t total = 0;
  for (const Form& each : forms) total += each.hits;
  return total;
}

std::string finding_id(std::string_view engine, std::string_view reference,
                       const Evidence& evidence) {
  // One query can have several paging faults, and one case can be flaky in several ways.
  const std::string how =
      evidence.is_unshrinkable() ? fmt::format(" {} {}", name(evidence.kind), evidence.flaky) : "";
  const uint64_t whole =
      digest(fmt::format("{} {} {}{}", engine, reference, evidence.stored.key(), how));
  return fmt::format("{:08x}", static_cast<uint32_t>(whole ^ (whole >> 32U)));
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
  return findings;
}

}  // namespace harness
