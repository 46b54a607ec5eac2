// Which differences, forms and entries count as one cause.
#pragma once

#include <map>

#include "causes/finding.hpp"
#include "shrinkers/shrinker.hpp"

namespace harness {

// Differences of one case that are likely to share a cause, so that only the first is shrunk.
using Alike = std::vector<const Difference*>;

// With `by_text`, wrong answers on different kinds of character are kept apart.
std::vector<Alike> group_alike(const DialectPair& dialects, const Case& question,
                               const Differences& differences, bool by_text);

// One finding for each cause, smallest first. The result does not depend on the order of the forms,
// or on how they were split among workers and shards.
std::vector<Finding> group_by_cause(std::vector<Form> forms, std::string_view engine,
                                    std::string_view reference, bool old_fails);

// The refusing side's message, without the pattern that it quotes and any numbers.
std::string reason_for_refusal(const Evidence& evidence);

// Whether a form is taken for the bug that has this cover.
bool is_form_of(const Cover& cover, const Form& form);
bool belongs_to(const Finding& finding, const Form& form);

// The covers of the finding's ledger entry, and the cases that it lists under `also`.
std::vector<Cover> covers_of(const Finding& finding);
std::vector<Evidence> cases_to_list(const Finding& finding);

// Moves the hits of each form to the entry that covers it, if that entry must agree and does not,
// so that it is not reported twice. `failing` has the covers of those entries, by id.
void fold_into_entries(const std::map<std::string, std::vector<Cover>>& failing,
                       std::vector<Form>& forms, std::vector<Finding>& of_entries);

}  // namespace harness
