#include "causes/finding.hpp"

#include <fmt/core.h>

#include <tuple>

namespace harness {

namespace {

constexpr size_t kMostCases = 1000;

// Returns `answer` if it is a failure such as "hang", and "" for spans, lines and "nomatch".
std::string_view failure_in(std::string_view answer) {
  constexpr std::array<std::string_view, 6> kFailures{"refused", "error", "invalid",
                                                      "crash",   "hang",  "limit"};
  return has(kFailures, answer.substr(0, answer.find(' '))) ? answer : "";
}

}  // namespace

bool is_as_recorded(const std::string& recorded, const std::string& now) {
  // A runaway match may first hit our deadline, our memory limit or the machine's, as chance has
  // it. So these answers count as the same.
  const Strings runaways{show({Reason::kHang}), show({Reason::kCrash, std::string(kOutOfMemory)})};
  return recorded.empty() || recorded == now ||
         (has(runaways, recorded) && (has(runaways, now) || now == show({Reason::kLimit})));
}

bool fail_alike(const Evidence& recorded, const Evidence& seen) {
  if (is_paging_fault(recorded.kind) || is_paging_fault(seen.kind))
    return recorded.kind == seen.kind;
  // A hand-written ledger entry may omit the answers.
  if (recorded.engine_answer.empty() && recorded.kind != Kind::kFlaky)
    return family(recorded.kind) == family(seen.kind);
  return failure_in(recorded.engine_answer) == failure_in(seen.engine_answer) &&
         failure_in(recorded.reference_answer) == failure_in(seen.reference_answer);
}

Evidence evidence_of(const DialectPair& dialects, const Case& single,
                     const Difference& difference) {
  return {dialects.store(single),
          difference.kind,
          show(difference.engine),
          show(difference.reference),
          difference.engine.message,
          difference.reference.message,
          false,
          difference.wrong,
          difference.spec_answer,
          difference.in_base};
}

void Form::absorb(Form other) {
  if (std::tuple(!other.shrunk, other.source, other.number) < std::tuple(!shrunk, source, number))
    std::swap(*this, other);
  hits += other.hits;
  cases.insert(cases.end(), other.cases.begin(), other.cases.end());
  std::ranges::inplace_merge(cases, cases.end() - std::ssize(other.cases));
  cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
  cases.resize(std::min(cases.size(), kMostCases));
  std::ranges::move(other.fixed, std::back_inserter(fixed));
}

void add_form(std::map<std::string, Form>& forms, Form form) {
  const auto [place, fresh] = forms.try_emplace(form.key());
  fresh ? void(place->second = std::move(form)) : place->second.absorb(std::move(form));
}

Form as_flaky(Form form) {
  form.evidence.flaky = true;
  if (is_wrong_answer(form.evidence.kind)) form.evidence.kind = Kind::kFlaky;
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

}  // namespace harness
