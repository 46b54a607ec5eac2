// Every engine, dialect and rule that is described: the built-in ones, then the project's own.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "oracles/descriptions/description.hpp"
#include "support/fields.hpp"

namespace harness {

// The folder of the running program, which also holds its engines, plugins, probes and seeds.
Path program_home();

// As a version, this gives a dialect as its latest release has it.
constexpr const char* kNewestVersion = "9999";

class Catalog {
 public:
  explicit Catalog(Path home);

  // Reads a file's `engine`, `dialect` and `rule` tables. The parsed TOML must outlive the catalog.
  void add(Fields& file);

  [[nodiscard]] Strings engine_names() const;
  [[nodiscard]] Strings dialect_names() const;
  [[nodiscard]] const std::vector<Rule>& rules() const { return rules_; }
  [[nodiscard]] const Path& home() const { return home_; }
  // PCRE's syntax, in which sets and the bundled seeds are written.
  [[nodiscard]] const Syntax& notation() const { return notation_; }
  // The same, with what only other built-in dialects have, such as `&&` in a class.
  [[nodiscard]] Syntax wide_notation() const;

  // `label` is NAME or NAME@PATH. Nothing is run, so `build` is not yet filled in. For
  // NAME@git:REV it gives NAME's description, whose paths still lead into the user's checkout.
  [[nodiscard]] Engine engine(const std::string& label, const std::string& version = {}) const;
  [[nodiscard]] Dialect dialect(const std::string& name, const std::string& version = {}) const;

 private:
  using Tables = std::map<std::string, std::vector<const toml::table*>>;
  static std::vector<Fields> layers(const Tables& tables, const std::string& name,
                                    std::string_view kind);
  void apply_dialect(const std::string& name, const std::string& version, Engine& engine) const;

  Path home_;
  std::list<toml::table> built_in_;
  Tables engines_;
  Tables dialects_;
  std::vector<Rule> rules_;
  Syntax notation_;
  Strings built_in_dialects_;
};

// The keys of one `[engine.NAME]` table. Each adds to or replaces what is there.
void read_engine(Fields& fields, const Syntax& notation, const std::string& version,
                 Description& description, Dialect& dialect);
// The keys that `[engine.NAME]` and `[dialect.NAME]` share.
void read_dialect(Fields& fields, const Syntax& notation, const std::string& version,
                  Dialect& dialect, Additions& additions);
Rule read_rule(Fields& fields);
// Fails on a word that is not a feature.
Condition read_condition(Fields& fields, std::string_view key);

}  // namespace harness
