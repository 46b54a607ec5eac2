// The known entries of a suite's ledger, and the questions that the verdict puts to them.
#pragma once

#include <unordered_map>

#include "causes/finding.hpp"
#include "causes/proof.hpp"

namespace harness {

// What a known entry of the ledger says of its bug.
struct KnownBug {
  size_t entry = 0;  // its index among the suite's entries
  std::string id;
  std::vector<Evidence> cases;  // those that still differ
  std::vector<Cover> covers;
  // The base build has this bug too, so it accounts for no difference that the base lacks.
  bool in_base = false;

  [[nodiscard]] bool lists_query(const std::string& query_key) const;
};

// Which bugs may be taken as proved. A case of a fixed source needs its own line in the ledger, and
// a written query an entry that lists it.
using Provable = std::function<bool(const KnownBug&)>;

class KnownBugs {
 public:
  KnownBugs(const DialectPair& dialects, Specify specify)
      : dialects_(dialects), specify_(std::move(specify)) {}

  void add(KnownBug bug);
  [[nodiscard]] const std::vector<KnownBug>& all() const { return bugs_; }
  [[nodiscard]] const Specify& specify() const { return specify_; }

  // Each of these gives null if there is no such bug.
  [[nodiscard]] const KnownBug* listing(const DifferingCase& found, const Provable& provable) const;
  [[nodiscard]] const KnownBug* predicting(const DifferingCase& found,
                                           const Provable& provable) const;
  [[nodiscard]] const KnownBug* resembled_by(const DifferingCase& found) const;
  // The bug under whose entry a new form is shown.
  [[nodiscard]] const KnownBug* nearest(const Form& form) const;

 private:
  struct Listed {
    size_t bug;
    size_t number;  // among its cases
  };

  const KnownBug* most_particular(const std::function<bool(const Cover&)>& fits) const;

  const DialectPair& dialects_;
  Specify specify_;
  std::vector<KnownBug> bugs_;
  std::unordered_multimap<std::string, Listed> forms_;  // by form_key
};

}  // namespace harness
