#include "harness/run/tally.hpp"

namespace harness {

void Tally::count(const Query& query, const Comparison& comparison) {
  const CaseCounts one{1, comparison.compiled ? 1U : 0U, comparison.matched ? 1U : 0U};
  cases.add(one);
  checks += comparison.checks;
  SourceCount& asked = operations[std::string(query.operation->name)];
  ++asked.cases;
  asked.checks += comparison.checks;
  for (const auto& [reason, number] : comparison.skips) skips[reason] += number;
  ConstructSet seen;
  for (const Node& pattern : query.patterns) {
    walk(pattern, [&](const Node& node) {
      if (seen[index(node.construct)]) return;
      seen[index(node.construct)] = true;
      constructs[index(node.construct)].add(one);
    });
  }
}

void Tally::add(const Tally& other) {
  cases.add(other.cases);
  checks += other.checks;
  queries.insert(other.queries.begin(), other.queries.end());
  for (const auto& [source, counts] : other.sources) {
    sources[source].cases += counts.cases;
    sources[source].checks += counts.checks;
  }
  for (const auto& [operation, counts] : other.operations) {
    operations[operation].cases += counts.cases;
    operations[operation].checks += counts.checks;
  }
  for (const auto& [size, counts] : other.sizes)
    sizes[size] = {sizes[size].run + counts.run, counts.patterns};
  for (const auto& [reason, number] : other.skips) skips[reason] += number;
  for (size_t i = 0; i < constructs.size(); ++i) constructs[i].add(other.constructs[i]);
}

uint64_t Tally::skipped() const {
  uint64_t total = 0;
  for (const auto& [reason, number] : skips) total += number;
  return total;
}

uint64_t Tally::complete_size() const {
  uint64_t complete = 0;
  for (const auto& [size, counts] : sizes) {
    if (size == complete + 1 && counts.run == counts.patterns) complete = size;
  }
  return complete;
}

}  // namespace harness
