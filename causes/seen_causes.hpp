// The causes that a run already knows of, from the ledger or from earlier cases.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "causes/cause.hpp"

namespace harness {

class SeenCauses {
 public:
  void add(Cause cause);
  // Marks the causes added so far as coming from the ledger.
  void end_ledger() { from_ledger_ = size(); }
  [[nodiscard]] size_t from_ledger() const { return from_ledger_; }
  [[nodiscard]] size_t size() const { return causes_.size(); }
  [[nodiscard]] const Cause& operator[](size_t number) const { return causes_[number]; }
  [[nodiscard]] bool has_any(Kind kind) const {
    return families_[static_cast<size_t>(family(kind))];
  }

  // The causes that a case with these features could hold, in the order added.
  [[nodiscard]] std::vector<size_t> suspects(Kind kind, const Features& features) const;
  // The first cause whose needs are met, with no telling feature that its cover does not allow.
  [[nodiscard]] std::optional<size_t> covering(Kind kind, const Features& features) const;

 private:
  std::vector<Cause> causes_;
  // Indexes each cause by the features of one of its needs, so a large ledger is quick to search.
  std::map<Feature, std::vector<size_t>> by_feature_;
  std::vector<size_t> unfiled_;
  size_t from_ledger_ = 0;
  std::bitset<kKindNames.size()> families_;
};

}  // namespace harness
