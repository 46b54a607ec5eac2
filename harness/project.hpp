// What every command starts from: the catalog, harness.toml, and the engines and corpora that its
// suites share, each prepared once.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "generators/enumeration.hpp"
#include "harness/builds/commit_build.hpp"
#include "harness/builds/repository.hpp"
#include "harness/ledger/entry.hpp"
#include "harness/options.hpp"
#include "oracles/adapters/adapter.hpp"
#include "oracles/descriptions/catalog.hpp"

namespace harness {

// A `[[suite]]` table, with the command line's overrides.
struct SuiteSpec {
  std::string name;
  std::string engine;
  std::string reference;
  std::string base;    // as it was named: a label, `none`, or empty for the default
  Strings sources;     // empty for every source that applies
  Strings operations;  // empty for all that both sides have
  Strings corpora;
  Strings seed_files;
  Strings query_files;  // in place of the bundled set
  std::string unicode;  // a table to use in place of the bundled one
  EnumerationSpec exhaustive;
  std::optional<uint64_t> generate;
  std::optional<double> time;
  bool declared = false;  // in harness.toml, so a replay command names it
};

class Project {
 public:
  explicit Project(const Options& options);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  // Empty if the ledger is `none`.
  [[nodiscard]] const Path& ledger_folder() const { return ledger_folder_; }
  // Whether the command line or the configuration names the ledger, which then has to exist.
  [[nodiscard]] bool names_ledger() const { return !ledger_named_by_.empty(); }
  // The ledger's entries. Throws Error if it was named and is missing, unless the run adds to it.
  [[nodiscard]] std::vector<Entry> ledger() const;
  // Both the configured ledger and, if it names another, that of --regressions.
  [[nodiscard]] const std::vector<Path>& ledger_folders() const { return ledger_folders_; }
  // The declared suites, without the command line's overrides.
  [[nodiscard]] const std::vector<SuiteSpec>& suites() const { return suites_; }
  [[nodiscard]] Workspace workspace() const { return {scratch_.path()}; }

  // What the configuration says of engines, dialects and rules, without its comments and layout.
  [[nodiscard]] std::string descriptions() const;

  [[nodiscard]] bool has_own_suites() const {
    return std::ranges::any_of(suites_, &SuiteSpec::declared);
  }
  // The suites that the options ask for.
  [[nodiscard]] std::vector<SuiteSpec> selected_suites() const;
  // The suite of this name, or else a plain one for the pair, with the options applied.
  [[nodiscard]] SuiteSpec suite_for(const std::string& name, const std::string& engine,
                                    const std::string& reference) const;

  // harness.toml, or the file that --config names.
  [[nodiscard]] Path config_file() const {
    return options_.config.empty() ? "harness.toml" : options_.config;
  }
  // Whether that file has a table for the engine.
  [[nodiscard]] bool describes(const Engine& engine) const;
  // The repository around that file. Throws Error if there is none.
  const Repository& repository();
  // The commit that a prepared engine was built from. Empty unless it comes from the repository.
  std::string commit_of(const Engine& engine);

  // Builds and starts the engine. For NAME@git:REV, its label names the full commit.
  const Engine& engine(const std::string& label);
  // What a reader of the report should know about how a prepared engine was built.
  [[nodiscard]] Strings notes_on(const Engine& engine) const;
  // Forgets the build of a commit, so that the cache may remove it.
  void release(const std::string& label) { commits_.erase(label); }

  const Corpus& corpus(const Path& given);
  std::shared_ptr<const Unicode> unicode(const std::string& table);

 private:
  void read_config(const Path& path, bool own);
  void name_ledger(const std::string& name, const Path& relative_to, std::string named_by);
  [[nodiscard]] std::string given_base(const std::string& engine) const;
  [[nodiscard]] SuiteSpec overridden(SuiteSpec spec) const;

  Options options_;
  std::list<toml::table> files_;
  Catalog catalog_;
  Scratch scratch_;
  Path ledger_folder_ = "regressions";
  std::vector<Path> ledger_folders_;
  std::string ledger_named_by_;  // the option or the file; empty for the default
  std::vector<SuiteSpec> suites_;
  std::map<std::string, Engine> engines_;
  std::optional<Repository> repository_;
  std::map<std::string, CommitBuild> commits_;  // by label
  std::map<Path, Corpus> corpora_;
  std::map<std::string, std::shared_ptr<const Unicode>> unicodes_;
};

}  // namespace harness
