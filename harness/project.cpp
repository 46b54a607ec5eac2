#include "harness/project.hpp"

#include <sstream>

#include "harness/builds/engine_files.hpp"
#include "harness/corpus.hpp"
#include "harness/ledger/ledger.hpp"
#include "harness/operations.hpp"
#include "harness/suite.hpp"
#include "oracles/adapters/spec/spec_adapter.hpp"

namespace harness {
namespace {

// In a file, NAME@PATH is relative to that file.
void read_label(Fields& fields, std::string_view key, const Catalog& catalog, std::string& label) {
  if (!fields.read(key, label)) return;
  const std::string engine = name_in(label);
  const Strings names = catalog.engine_names();
  if (!has(names, engine) && (key != "reference" || (label != kSelf && label != kSpec))) {
    throw fields.error(key,
                       fmt::format("there is no engine `{}`; {}", engine, suggest(engine, names)));
  }
  if (!revision_in(label) && label.find('/') != std::string::npos &&
      label.find("://") == std::string::npos)
    label = engine + "@" + (fields.file().parent_path() / label.substr(engine.size() + 1)).string();
}

void read_paths(Fields& fields, std::string_view key, Strings& paths) {
  fields.read(key, paths);
  for (std::string& path : paths) path = fields.file().parent_path() / path;
}

void read_base(Fields& fields, const Catalog& catalog, SuiteSpec& spec) {
  if (!fields.read("base", spec.base) || spec.base == kNoBase) return;
  const std::string engine = name_in(spec.engine);
  if (!spec.base.starts_with(engine + "@")) {
    throw fields.error("base", fmt::format("`base` is another build of the suite's engine, as in "
                                           "\"{0}@git:v1.2\" or \"{0}@PATH\", or else \"none\"",
                                           engine));
  }
  read_label(fields, "base", catalog, spec.base);
}

void read_enumeration(Fields fields, EnumerationSpec& spec) {
  fields.read("atoms", spec.atoms);
  if (std::string letters; fields.read("letters", letters)) spec.letters = letters;
  fields.read("length", spec.length);
  fields.read("flags", spec.flags);
  fields.finish();
}

// What is wrong with the first name that is no source's; empty if all are.
std::string fault_in_sources(const Strings& names) {
  for (const std::string& name : names) {
    if (!has(source_names(), name))
      return fmt::format("there is no source `{}`; {}", name, suggest(name, source_names()));
  }
  return "";
}

SuiteSpec with_defaults(SuiteSpec spec, const Catalog& catalog) {
  if (spec.reference.empty())
    spec.reference = catalog.engine(name_in(spec.engine)).description.reference;
  if (spec.reference.empty()) spec.reference = kSpec;
  if (spec.name.empty()) spec.name = name_in(spec.engine) + "-vs-" + name_in(spec.reference);
  return spec;
}

SuiteSpec read_suite(Fields& fields, const Catalog& catalog) {
  SuiteSpec spec;
  fields.required("engine");
  read_label(fields, "engine", catalog, spec.engine);
  read_label(fields, "reference", catalog, spec.reference);
  read_base(fields, catalog, spec);
  fields.read("name", spec.name);
  fields.read("sources", spec.sources);
  if (const std::string fault = fault_in_sources(spec.sources); !fault.empty())
    throw fields.error("sources", fault);
  fields.read("operations", spec.operations);
  if (const std::string fault = fault_in_operations(spec.operations); !fault.empty())
    throw fields.error("operations", fault);
  read_paths(fields, "corpus", spec.corpora);
  read_paths(fields, "seeds", spec.seed_files);
  read_paths(fields, "queries", spec.query_files);
  if (const auto table = fields.table("exhaustive")) read_enumeration(*table, spec.exhaustive);
  if (fields.read("unicode", spec.unicode))
    spec.unicode = fields.file().parent_path() / spec.unicode;
  if (uint64_t cases = 0; fields.read("generate", cases)) spec.generate = cases;
  if (double seconds = 0; fields.read("time", seconds)) spec.time = seconds;
  fields.finish();
  return with_defaults(std::move(spec), catalog);
}

}  // namespace

Project::Project(const Options& options) : options_(options), catalog_(program_home()) {
  if (!options.config.empty() || std::filesystem::exists("harness.toml")) {
    read_config(config_file(), true);
  } else {
    read_config(catalog_.home() / "suites.toml", false);
  }
  ledger_folders_ = {ledger_folder_};
  if (!options.regressions.empty()) {
    name_ledger(options.regressions, "", "--regressions");
    ledger_folders_.push_back(ledger_folder_);
  }
  std::erase(ledger_folders_, Path());
  if (ledger_folder_.empty() && (options.adds_entries() || options.update)) {
    throw Error(
        "{} is `none`, so there is no ledger to write to: name a folder with --regressions (./none "
        "for one of that name)",
        ledger_named_by_);
  }
  if (const std::string fault = fault_in_operations(options.operations); !fault.empty())
    throw Error("--operation: {}", fault);
  if (const std::string fault = fault_in_sources(options.sources); !fault.empty())
    throw Error("--source: {}", fault);
}

void Project::name_ledger(const std::string& name, const Path& relative_to, std::string named_by) {
  ledger_folder_ = name == "none" ? Path() : relative_to / name;
  ledger_named_by_ = std::move(named_by);
}

std::vector<Entry> Project::ledger() const {
  if (ledger_folder_.empty()) return {};
  std::vector<Entry> entries = read_ledger(ledger_folder_);
  if (names_ledger() && !options_.adds_entries() && !std::filesystem::exists(ledger_folder_)) {
    throw Error(
        "the ledger {}, named by {}, does not exist: correct the name, create the folder, or name "
        "`none` to run without a ledger",
        ledger_folder_.string(), ledger_named_by_);
  }
  return entries;
}

void Project::read_config(const Path& path, bool own) {
  Fields file(files_.emplace_back(read_toml(path)));
  catalog_.add(file);
  if (own) ledger_folder_ = path.parent_path() / ledger_folder_;
  if (std::string name; file.read("regressions", name)) {
    if (name.empty()) throw file.error("regressions", "`regressions` takes a folder, or \"none\"");
    name_ledger(name, path.parent_path(), "`regressions` in " + path.string());
  }
  std::vector<Fields> suites = file.tables("suite");
  file.finish();
  // Load every description now, so that a mistake shows even in one that this run does not use.
  if (auto engines = file.table("engine")) {
    for (const std::string& name : engines->keys()) (void)catalog_.engine(name);
  }
  if (auto dialects = file.table("dialect")) {
    for (const std::string& name : dialects->keys()) (void)catalog_.dialect(name);
  }
  for (Fields& fields : suites) {
    SuiteSpec spec = read_suite(fields, catalog_);
    spec.declared = own;
    if (std::ranges::find(suites_, spec.name, &SuiteSpec::name) != suites_.end()) {
      throw fields.error(
          "name", fmt::format("two suites are called `{}`; give each its own `name`", spec.name));
    }
    suites_.push_back(std::move(spec));
  }
}

std::string Project::descriptions() const {
  std::ostringstream text;
  for (const char* key : {"engine", "dialect", "rule"}) text << files_.back()[key] << '\n';
  return text.str();
}

// What --base says of a suite with this engine; empty if it is about another.
std::string Project::given_base(const std::string& engine) const {
  const std::string& base = options_.base;
  if (base.starts_with(kRevisionMark))
    return describes(catalog_.engine(engine)) ? name_in(engine) + "@" + base : "";
  return base == kNoBase || name_in(base) == name_in(engine) ? base : "";
}

SuiteSpec Project::overridden(SuiteSpec spec) const {
  if (!options_.engine.empty()) spec.engine = options_.engine;
  if (!options_.reference.empty()) spec.reference = options_.reference;
  if (!options_.corpora.empty()) spec.corpora = options_.corpora;
  if (!options_.query_files.empty()) spec.query_files = options_.query_files;
  if (!options_.seed_files.empty()) spec.seed_files = options_.seed_files;
  if (!options_.sources.empty()) spec.sources = options_.sources;
  if (!options_.operations.empty()) spec.operations = options_.operations;
  if (spec.base != kNoBase && name_in(spec.base) != name_in(spec.engine)) spec.base.clear();
  if (const std::string base = given_base(spec.engine); !base.empty()) spec.base = base;
  if (options_.generate || options_.time) {
    spec.generate = options_.generate;
    spec.time = options_.time;
  }
  return with_defaults(std::move(spec), catalog_);
}

std::vector<SuiteSpec> Project::selected_suites() const {
  Strings names;
  for (const SuiteSpec& spec : suites_) names.push_back(spec.name);
  for (const std::string& name : options_.suites) {
    if (!has(names, name))
      throw Error("--suite: there is no suite `{}`; {}", name, suggest(name, names));
  }
  std::vector<SuiteSpec> selected;
  if (options_.suites.empty() && !options_.engine.empty()) {
    selected.push_back(overridden({}));
  } else {
    if (options_.suites.empty() && !options_.reference.empty() && suites_.size() != 1)
      throw Error("--reference needs --engine or --suite");
    for (const SuiteSpec& spec : suites_) {
      if (options_.suites.empty() || has(options_.suites, spec.name))
        selected.push_back(overridden(spec));
    }
  }
  if (selected.empty())
    throw Error("{} has no [[suite]]: add one, or name an engine with --engine",
                files_.back().source().path->c_str());
  const auto takes_base = [&](const SuiteSpec& spec) { return !given_base(spec.engine).empty(); };
  if (!options_.base.empty() && std::ranges::none_of(selected, takes_base)) {
    throw Error(
        "--base must be another build of a suite's engine, as in {0}@PATH, or {0}@git:REV if "
        "harness.toml describes it",
        name_in(selected.front().engine));
  }
  return selected;
}

SuiteSpec Project::suite_for(const std::string& name, const std::string& engine,
                             const std::string& reference) const {
  const auto declared = std::ranges::find(suites_, name, &SuiteSpec::name);
  SuiteSpec spec = declared == suites_.end() ? SuiteSpec() : *declared;
  spec.name = name;
  spec.engine = engine;
  spec.reference = reference;
  return overridden(std::move(spec));
}

bool Project::describes(const Engine& engine) const {
  return std::filesystem::exists(config_file()) && files_.back()["engine"][engine.name].is_table();
}

const Repository& Project::repository() {
  const Path folder = std::filesystem::absolute(config_file()).parent_path();
  try {
    if (!repository_) repository_.emplace(folder);
  } catch (const Error& error) {
    throw Error("to build a commit, {} must be in a git repository\n{}", config_file().string(),
                error.what());
  }
  return *repository_;
}

std::string Project::commit_of(const Engine& engine) {
  if (const auto commit = revision_in(engine.label)) return *commit;
  if (engine.label != engine.name || !describes(engine)) return "";
  try {
    return runs_from(catalog_.engine(engine.name), repository()) ? repository().commit("HEAD") : "";
  } catch (const Error&) {
    return "";  // there is no repository, or no commit yet
  }
}

Strings Project::notes_on(const Engine& engine) const {
  const auto built = commits_.find(engine.label);
  return built == commits_.end() ? Strings() : built->second.notes;
}

const Engine& Project::engine(const std::string& label) {
  if (const auto revision = revision_in(label)) {
    const std::string name = catalog_.engine(label).name;
    const std::string commit = repository().commit(*revision);
    const std::string pinned = label_at(name, commit);
    if (!commits_.contains(pinned)) commits_.emplace(pinned, build_commit(*this, name, commit));
    return commits_.at(pinned).engine;
  }
  if (!engines_.contains(label))
    engines_.emplace(label, prepare_engine(catalog_, label, workspace()));
  return engines_.at(label);
}

const Corpus& Project::corpus(const Path& given) {
  const Path folder = std::filesystem::weakly_canonical(given);
  if (!corpora_.contains(folder)) corpora_.emplace(folder, load_corpus(given));
  return corpora_.at(folder);
}

std::shared_ptr<const Unicode> Project::unicode(const std::string& table) {
  auto& loaded = unicodes_[table];
  if (!loaded)
    loaded = std::make_shared<Unicode>(table.empty() ? catalog_.home() / "seeds/unicode.txt"
                                                     : Path(table));
  return loaded;
}

}  // namespace harness
