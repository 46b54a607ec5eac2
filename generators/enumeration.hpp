// The source `exhaustive`: every pattern over a few atoms, in order of size, each on every short
// text. A pattern's size is the number of its atoms and operators, where joining two parts counts
// as an operator, so `a*b` has size 4. Case i is computed from i alone, without the cases before
// it.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "model/dialect/dialect_pair.hpp"

namespace harness {

// What a suite may choose. Whatever it leaves out has a default that suits the dialects.
struct EnumerationSpec {
  Strings atoms;                       // in the engine's spelling
  std::optional<std::string> letters;  // of the texts
  uint64_t length = 4;                 // of the longest text
  Strings flags;                       // on for every pattern
};

// The dialects must outlive it.
class Enumeration {
 public:
  // Throws Error if a side cannot express the spec, or if it makes too many texts.
  Enumeration(const DialectPair& dialects, const EnumerationSpec& spec, const Operation& operation);

  [[nodiscard]] Case at(uint64_t number) const;
  // The size of that case's pattern.
  [[nodiscard]] size_t size_at(uint64_t number) const { return place_of(number).size; }
  [[nodiscard]] uint64_t patterns_of_size(size_t size) const { return count(kAnyRoot, size); }
  // A sentence that names the atoms, the operators and the texts.
  [[nodiscard]] std::string describe() const;

 private:
  // What stands at the top of a pattern. An item is an atom, or an operator around one part.
  enum Root : uint8_t { kEmpty, kItem, kSequence, kAlternation };
  using Roots = uint8_t;  // a bit for each
  static constexpr Roots kAnyRoot = 0b1111;
  struct Place {
    size_t size;
    uint64_t rank;  // among the patterns of that size
  };
  struct Operands {
    Roots left;
    Roots right;
  };

  static Operands operands_of(Root list);
  void count_patterns();
  [[nodiscard]] uint64_t count(Roots roots, size_t size) const;
  [[nodiscard]] Place place_of(uint64_t number) const;
  [[nodiscard]] Node pattern_at(Roots roots, Place place) const;
  [[nodiscard]] Node item_at(Place place) const;
  [[nodiscard]] Node list_at(Root list, Place place) const;

  const DialectPair* dialects_;
  Query query_;  // with no pattern yet
  std::vector<Node> atoms_;
  std::vector<Node> operators_;  // each with an empty body
  std::string letters_;
  uint64_t length_;
  std::vector<Text> texts_;
  std::vector<std::array<uint64_t, 4>> counts_;  // by size, and then by root
  uint64_t total_ = 0;
};

}  // namespace harness
