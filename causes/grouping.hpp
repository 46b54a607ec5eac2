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
                                    std::string_view reference);

// The causes that the finding's ledger entry covers, and the cases that it lists under `also`.
std::vector<Cause> causes_of(const Finding& finding);
std::vector<Evidence> cases_to_list(const Finding& finding);

// Whether a form that could not be shrunk meets the needs of a selective cover.
bool covers_unshrunk(const std::vector<Cause>& causes, const Form& form);

// Moves the hits of each form that a failing entry covers to that entry, so that it is not reported
// twice. `failing` has the causes of those entries, by id.
void fold_into_entries(const std::map<std::string, std::vector<Cause>>& failing,
                       std::vector<Form>& forms, std::vector<Finding>& of_entries);

}  // namespace harness
