// What a pair of dialects has in common: the queries that can be put to both, the bytes that each
// side gets, and the differences between them that are by design.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/answer.hpp"
#include "model/case.hpp"
#include "model/dialect/dialect.hpp"

namespace harness {

struct DialectPair {
  // With `self`, the two sides are one engine and the reference gets equivalent patterns.
  DialectPair(Dialect engine_dialect, Dialect reference_dialect, const std::vector<Rule>& all_rules,
              std::shared_ptr<const Unicode> table, Version oldest_unicode,
              bool with_itself = false);

  Dialect engine;
  Dialect reference;
  std::shared_ptr<const Unicode> unicode;
  Version unicode_limit;  // characters newer than this are held back
  bool self;
  bool same_dialect;
  bool same_spelling;

  ConstructSet constructs;
  Construct wrapper;      // the plainest group
  Strings flags;          // the options that a query may have or not, operations among them
  Operations operations;  // those that both sides have
  Flags forced;           // flags that one side always has, so every query has them
  Flags constant;         // `forced`, and the flags that both sides always have
  Strings properties;
  std::string inline_flags;  // by PCRE's letters
  bool offsets;
  bool several_patterns;
  std::vector<Rule> rules;  // only those that apply to this pair

  [[nodiscard]] bool has(Construct construct) const { return constructs[index(construct)]; }
  [[nodiscard]] bool search() const { return engine.search; }
  [[nodiscard]] bool on(const Query& query, std::string_view flag) const {
    return query.flags.has(flag) || constant.has(flag);
  }
  // Whether characters stand for code points, and not for bytes.
  [[nodiscard]] bool wide(const Query& query) const { return search() || on(query, "utf"); }

  // Whether both dialects can express the query. Generators and the shrinker keep to such queries.
  [[nodiscard]] bool admits(const Query& query) const;
  [[nodiscard]] bool admits(const Node& pattern, bool across_lines = false) const;
  // Whether both sides read its template alike, if it has one.
  [[nodiscard]] bool admits_template(const Query& query) const;
  [[nodiscard]] bool can_respell_template(const Query& query) const {
    return print(query.replacement, reference.replacement_for(query.flags)).has_value();
  }
  // The first of its flags that a side or its operation lacks; empty if there is none.
  [[nodiscard]] std::string_view missing_flag(const Query& query) const;

  // Adds the flag, and those that it means nothing without.
  void add_flag(Query& query, const std::string& flag) const;

  // These reuse the strings in `out`.
  void spell_for_engine(const Query& query, Strings& out) const;
  void spell_for_reference(const Query& query, const Strings& for_engine, Strings& out) const;

  [[nodiscard]] StoredCase store(const Case& single) const;
  [[nodiscard]] StoredCase store_query(const Query& query) const {
    return store({query, {Text()}});
  }
  [[nodiscard]] Case restore(const StoredCase& stored) const;

  [[nodiscard]] Features features(const Query& query, const Text& text) const {
    return features_of(query, text, {unicode.get(), &constant, search()});
  }
  [[nodiscard]] Features features(const Case& single) const {
    return features(single.query, single.text());
  }
};

// The query's patterns in one dialect's spelling.
Strings spelt_in(const Dialect& dialect, const Query& query);

// The reason why this difference is by design; empty if it is not.
std::string_view excuse(const DialectPair& dialects, const Query& query, const Text& text,
                        const Difference& difference);

}  // namespace harness
